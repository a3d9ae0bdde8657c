"""Which record of a group to keep, and what it takes from the others."""

import re
from collections.abc import Sequence

from references.entry import FIELDS, Entry
from references.matching.authors import names_in
from references.matching.folding import words_of

_TAKEN = tuple(field for field in FIELDS if field not in ("record_id", "notes"))
_CUT = re.compile(r"(?:\.\.\.|…|[(\[]abstract truncated[^()\[\]]*[)\]]|\bet al|\band others)\W*$", re.I)


def best_of(entries: Sequence[Entry]) -> int:
    """The position of the record that is most use in screening and citing. The first, among equals."""
    return max(range(len(entries)), key=lambda position: _worth(entries[position]))


def _worth(entry: Entry) -> tuple[bool, bool, int, int]:
    # The final citation comes before an abstract, since an abstract can be taken over but an early year would stay.
    filled = sum(bool(getattr(entry, field)) for field in _TAKEN)
    return bool(entry.title), bool(entry.volume), filled, len(entry.abstract)


def completion(kept: Entry, others: Sequence[Entry]) -> dict[str, str | int]:
    """The fields that `kept` lacks or has cut off, each from the best record that has it."""
    donors = sorted(others, key=_worth, reverse=True)
    taken: dict[str, str | int] = {}
    for field in _TAKEN:
        if not getattr(kept, field) and (values := [value for each in donors if (value := getattr(each, field))]):
            taken[field] = values[0]
    for field, continues in (("abstract", _continues_abstract), ("authors", _continues_authors)):
        own = str(taken.get(field, getattr(kept, field)))
        if fuller := [value for each in donors if continues(own, value := getattr(each, field))]:
            taken[field] = max(fuller, key=len)
    return taken


def _continues_abstract(own: str, other: str) -> bool:
    start, whole = ("".join(words_of(_CUT.sub("", text))) for text in (own, other))
    if len(whole) <= len(start):
        return False
    # An abstract that ends a sentence may be whole, and what the other adds a copyright line.
    cut = bool(_CUT.search(own)) or not own.endswith(".") or len(whole) > 1.25 * len(start)
    return cut and (whole.startswith(start) or (len(start) >= 60 and start[-60:] in whole[:-1]))


def _continues_authors(own: str, other: str) -> bool:
    def count(authors: str) -> int:
        return len([name for name in _CUT.sub("", authors).split(";") if name.strip()])

    return count(other) > count(own) and set(names_in(own)[:1]) <= set(names_in(other)[:3])
