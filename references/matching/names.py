"""Comparing authors and journals, in whatever style they are written. None means that it cannot be told."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from references.matching.folding import without_markup, words_of
from references.matching.titles import SMALL_WORDS

_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
_NOT_NAMES = frozenset(
    {"and", "et", "al", "others", "jr", "sr", "2nd", "3rd", "the", "anonymous", "anon", "unknown", "no", "not"}
    | {"author", "authors", "listed", "name", "available", "van", "von", "de", "der", "den", "del", "da", "la", "le"}
)
_UMLAUT = re.compile(r"(?<=[aou])e")
_NOT_JOURNAL = SMALL_WORDS | {"de", "la", "le", "des", "du", "d", "l", "der", "fur", "und", "et", "y", "e", "di"}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SUBTITLE = re.compile(r"\. conference\b.*|\s*[:=/].*", re.I)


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


@lru_cache(maxsize=8192)
def same_journal(first: str, second: str) -> bool | None:
    ones, others = _journal_forms(first), _journal_forms(second)
    if not ones or not others:
        return None
    return any(_abbreviates(one, other) or _abbreviates(other, one) for one in ones for other in others)


@lru_cache(maxsize=8192)
def _journal_forms(journal: str) -> frozenset[tuple[str, ...]]:
    """With and without the place, subtitle or conference that some databases add."""
    whole = without_markup(journal[:300])
    bare = _ASIDE.sub(" ", whole)
    forms = (whole, bare, _SUBTITLE.sub("", bare))
    return frozenset(filter(None, (tuple(w for w in words_of(form) if w not in _NOT_JOURNAL) for form in forms)))


def _abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if len(short) == len(full) and all(_shortens(a, b) or _shortens(b, a) for a, b in zip(short, full, strict=True)):
        return True
    if "".join(short) == "".join(full):
        return True
    # "BMJ", and "BMJ British Medical Journal".
    return len(short) == 1 and len(full) > 2 and short[0] in (_initials(full), _initials(full[1:]))


def _initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)


def _shortens(short: str, full: str) -> bool:
    """ISO 4 cuts a word short, or drops letters from it: "Natl"."""
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)
