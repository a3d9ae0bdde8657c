"""Headers and values reduced to the words that matter."""

import re
from functools import lru_cache

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=Of)(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_SPELT = str.maketrans({"%": " percent ", "#": " number ", "²": "2", "&": " and ", "’": "", "'": ""})
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\be\.g\..*", re.DOTALL)
_NUMBERING = re.compile(r"^\s*(?:\d{1,2}(?:\.\d{1,2})*[.):]?|[A-Z][.)])\s+")
_SMALL = {"a", "an", "the", "of", "in", "for", "to", "was", "were", "is", "are", "and", "or", "on", "by", "used", "all"}
_COUNTING = {"n", "no", "nr", "num"}


@lru_cache(maxsize=16_384)
def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _CAMEL.sub(" ", text[:400]).translate(_SPELT).casefold()))


@lru_cache(maxsize=16_384)
def gist(text: str) -> str:
    """A header's words in any order and either number, without its numbering and small words."""
    words = plain_words(_NUMBERING.sub("", text)).split()
    return " ".join(sorted({"number" if w in _COUNTING else w.removesuffix("s") for w in words if w not in _SMALL}))


def without_asides(text: str) -> str:
    return _ASIDE.sub(" ", text[:400])
