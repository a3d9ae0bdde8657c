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


def _words(name: str) -> list[str]:
    """A plus or a comparison is a word, and 1.1 is not 11."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.findall(r"\d+(?:[.,\-–/]\d+)*|[^\W\d_]+|[+<>≤≥]", re.sub("['’]", "", letters.casefold()))


def bare(name: str) -> str:
    """What is left of a name when case, spacing, accents and punctuation do not count."""
    return "".join(_words(name)).replace("–", "-") or fold(name)


def are_alike(one: str, other: str) -> bool:
    """One only adds words to the other. Close spelling is no guide: think of preoperative and postoperative."""
    fewer, more = sorted((set(_words(name)) - _GENERIC for name in (one, other)), key=len)
    return bare(one) == bare(other) or (
        bool(fewer) and fewer <= more and not any(map(_VARIANT.fullmatch, more - fewer))
    )
