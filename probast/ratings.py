"""Reading a rating, and what the domains' ratings give overall."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from consensus.definition import Item
from consensus.values import BLANK, Value, is_outdated
from probast.definition import Rating, rationale_of

_RATINGS = {rating.value: rating for rating in Rating}


class Overall(NamedTuple):
    derived: Rating | None
    override: Rating | None = None  # Only while the domains are as they were when it was given.
    reason: str = ""

    @property
    def rating(self) -> Rating | None:
        return self.override or self.derived


def worst(ratings: Iterable[Rating | None]) -> Rating | None:
    """High if any is. Otherwise nothing until all are known, since the missing one may be High."""
    found = set(ratings)
    return next((each for each in (Rating.HIGH, None, Rating.UNCLEAR, Rating.LOW) if each in found), None)


def rating_of(key: str, cells: Mapping[str, Value]) -> Rating | None:
    return _RATINGS.get(cells.get(key, BLANK).text)


def overridden(derived: Rating | None, item: Item, cells: Mapping[str, Value]) -> Overall:
    override = None if is_outdated(item, cells) else rating_of(item.key, cells)
    return Overall(derived, override, cells.get(rationale_of(item.key), BLANK).text if override else "")
