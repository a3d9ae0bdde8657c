"""Comparing the names of journals and conferences, which every database shortens or pads in its own way."""

import re
from functools import lru_cache
from typing import NamedTuple

from references.matching.folding import without_markup, words_of
from references.matching.titles import SMALL_WORDS

_UNSAID = SMALL_WORDS | {"de", "la", "le", "des", "du", "d", "l", "der", "fur", "und", "et", "y", "e", "di"}
_SUPPLEMENT = frozenset({"suppl", "supplement", "supplements"})
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SUBTITLE = re.compile(r"\. ?conference\b.*|[:=/].*", re.I)
_MEETING = frozenset({"conference", "conf", "congress", "symposium", "workshop", "convention", "meeting"})
_PADDING = _MEETING | {"proceedings", "proc", "annual"}

Words = tuple[str, ...]


class _Name(NamedTuple):
    forms: frozenset[Words]  # With and without the place, subtitle or conference that some databases add.
    meeting: Words  # If it names a meeting, the words that say which.


@lru_cache(maxsize=8192)
def same_journal(first: str, second: str) -> bool | None:
    """None if either is missing."""
    one, other = _read(first), _read(second)
    if not one.forms or not other.forms:
        return None
    if any(_abbreviates(a, b) or _abbreviates(b, a) for a in one.forms for b in other.forms):
        return True
    return _same_meeting(one.meeting, other) or _same_meeting(other.meeting, one)


def is_meeting(journal: str) -> bool:
    return bool(_read(journal).meeting)


@lru_cache(maxsize=8192)
def _read(journal: str) -> _Name:
    whole = without_markup(journal[:300])
    bare = _ASIDE.sub(" ", whole)
    words = _words(whole)
    forms = frozenset(filter(None, (words, _words(bare), _words(_SUBTITLE.sub("", bare)))))
    meeting = () if _MEETING.isdisjoint(words) else tuple(word for word in words if not word[0].isdigit())
    return _Name(forms, meeting)


def _words(text: str) -> Words:
    return tuple(word for word in words_of(text) if word not in _UNSAID and word not in _SUPPLEMENT)


def _same_meeting(meeting: Words, other: _Name) -> bool:
    """Proceedings go by the meeting's name or its initials, with a number, a theme or a place added at will."""
    telling = set(meeting) - _PADDING
    if len(telling) >= 2 and other.meeting and telling <= set(other.meeting):
        return True
    initials = _initials(meeting)
    return any(len(form[0]) >= 4 and form[0] in initials for form in other.forms)


def _abbreviates(short: Words, full: Words) -> bool:
    if len(short) == len(full) and all(_shortens(a, b) or _shortens(b, a) for a, b in zip(short, full, strict=True)):
        return True
    if "".join(short) == "".join(full):
        return True
    # "BMJ" for "British Medical Journal", and for "BMJ British Medical Journal".
    return len(short) == 1 and len(full) > 2 and short[0] in (_initials(full), _initials(full[1:]))


def _initials(words: Words) -> str:
    return "".join(word[0] for word in words)


def _shortens(short: str, full: str) -> bool:
    """An abbreviation cuts a word short, or drops letters from it: "Natl"."""
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)
