"""Comparing authors, in whatever style they are written. None means that it cannot be told."""

import re

from rapidfuzz.distance import Indel

from references.matching.folding import words_of

_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
_NOT_NAMES = frozenset(
    {"and", "et", "al", "others", "jr", "sr", "2nd", "3rd", "the", "anonymous", "anon", "unknown", "no", "not"}
    | {"author", "authors", "listed", "name", "available", "van", "von", "de", "der", "den", "del", "da", "la", "le"}
)
_UMLAUT = re.compile(r"(?<=[aou])e")


def names_in(authors: str) -> list[str]:
    """The words of the first several names, without initials and particles. The order of a name's parts is unsure."""
    text = authors[:200]
    if not text.isupper():
        text = _INITIALS.sub("", text)
    return [word for word in words_of(text) if (len(word) > 1 or not word.isascii()) and word not in _NOT_NAMES]


def same_authors(first: str, second: str) -> bool | None:
    """Each is the words of `names_in`, between spaces."""
    if not first or not second:
        return None
    if first == second:
        return True
    if first.isascii() != second.isascii():
        return None
    one, other = _UMLAUT.sub("", first).split(), _UMLAUT.sub("", second).split()
    shared = len(set(one) & set(other)) / min(len(set(one)), len(set(other)))
    same_lead = one[0] in other[:3] or other[0] in one[:3] or Indel.normalized_similarity(one[0], other[0]) >= 0.8
    if shared >= (0.3 if same_lead else 0.6):
        return True
    return Indel.normalized_similarity("".join(one), "".join(other)) >= 0.85
