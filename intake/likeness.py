"""Whether two people's names for a model or a cohort could mean the same one."""

import re
import unicodedata

from studies.names import fold

_GENERIC = frozenset({"the", "model", "score", "rule", "index", "tool", "test", "risk", "prediction", "cohort"})
# Words by which papers tell a model from its variants.
_VARIANT = re.compile(
    r"\d.*|.|[ivx]+|no|non|not|with|without|plus|and|new|pre|post|full|short|simple"
    r"|modified|updated|extended|revised|simplified|reduced|recalibrated|refitted|adjusted"
)
# Words that say what sort of model it is, or which of a paper's models, but not whose.
_COMMON = re.compile(
    r"(?:model|nomogram|m)?\d+|[a-z]|[ivx]{2,4}|(?:model|nomogram|score|rule|tool|equation|signature|tree|forest)s?"
    r"|the|our|of|and|with|without|plus|only|based|no|nr|na|not|reported|unnamed|one|two|three|first|second|third"
    r"|final|full|main|base|basic|baseline|original|new|novel|proposed|best|simple|simplified|reduced|extended|updated"
    r"|modified|combined|clinical|laboratory|radiomics?|preoperative|postoperative|risk|prediction|predictive"
    r"|prognostic|diagnostic|index|calculator|algorithm|scoring|system|chart|multivariable|multivariate|logistic|linear"
    r"|cox|regression|lasso|random|decision|neural|network|machine|deep|learning|gradient|boosting|xgboost|support"
    r"|vector|svm|ann|lr|rf|ml"
)


def _words(name: str) -> list[str]:
    """A plus or a comparison is a word, and 1.1 is not 11."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.findall(r"\d+(?:[.,\-–/]\d+)*|[^\W\d_]+|[+<>≤≥]", re.sub("['’]", "", letters.casefold()))


def bare(name: str) -> str:
    """What is left of a name when case, spacing, accents and punctuation do not count."""
    return "".join(_words(name)).replace("–", "-") or fold(name)


def is_generic(name: str) -> bool:
    """Whether unrelated papers could each call a model this. SCORE, alone, is a published model's name."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return words != ["score"] and all(map(_COMMON.fullmatch, words))


def are_alike(one: str, other: str) -> bool:
    """One only adds words to the other. Close spelling is no guide: think of preoperative and postoperative."""
    fewer, more = sorted((set(_words(name)) - _GENERIC for name in (one, other)), key=len)
    return bare(one) == bare(other) or (
        bool(fewer) and fewer <= more and not any(map(_VARIANT.fullmatch, more - fewer))
    )
