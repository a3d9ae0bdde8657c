"""What the signalling questions suggest for a domain, and what the domains give overall."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from consensus.definition import Item, Section
from consensus.values import BLANK, Value, is_outdated
from probast.definition import OVERALL, Rating, Signal, rationale_of
from studies.kinds import EvaluationKind

OVERRIDES = tuple(item for item in OVERALL.items if item.rests_on)

_POINTS_TO: dict[str, Rating] = {
    Signal.YES: Rating.LOW,
    Signal.PROBABLY_YES: Rating.LOW,
    Signal.PROBABLY_NO: Rating.HIGH,
    Signal.NO: Rating.HIGH,
    Signal.NO_INFORMATION: Rating.UNCLEAR,
}
_RATINGS = {rating.value: rating for rating in Rating}


class Overall(NamedTuple):
    derived: Rating | None
    override: Rating | None  # Only while the domains are as they were when it was given.
    reason: str

    @property
    def rating(self) -> Rating | None:
        return self.override or self.derived


def worst(ratings: Iterable[Rating | None]) -> Rating | None:
    """High if any is. Otherwise nothing until all are known, since the missing one may be High."""
    found = set(ratings)
    return next((each for each in (Rating.HIGH, None, Rating.UNCLEAR, Rating.LOW) if each in found), None)


def rating_of(key: str, cells: Mapping[str, Value]) -> Rating | None:
    return _RATINGS.get(cells.get(key, BLANK).text)


def signals(domain: Section, cells: Mapping[str, Value], kind: EvaluationKind) -> dict[str, Rating | None]:
    """Where each question that is asked points, by its number."""
    questions = (item for item in domain.items_for(kind) if item.number)
    return {item.number: _POINTS_TO.get(cells.get(item.key, BLANK).text) for item in questions}


def suggestion(domain: Section, cells: Mapping[str, Value], kind: EvaluationKind) -> Rating | None:
    return worst(signals(domain, cells, kind).values())


def overall(item: Item, cells: Mapping[str, Value]) -> Overall:
    """The overall rating behind one of `OVERRIDES`. `cells` is an evaluation's plain answers."""
    derived = worst(rating_of(key, cells) for key in item.rests_on)
    override = None if is_outdated(item, cells) else rating_of(item.key, cells)
    return Overall(derived, override, cells.get(rationale_of(item.key), BLANK).text if override else "")
