"""What can be voted at each stage, and what a record's votes come to."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple


class Choice(StrEnum):
    INCLUDE = "include"
    MAYBE = "maybe"
    EXCLUDE = "exclude"
    NOT_RETRIEVED = "not_retrieved"
    ONGOING = "ongoing"
    AWAITING = "awaiting"

    @property
    def label(self) -> str:
        return "Awaiting classification" if self is Choice.AWAITING else self.replace("_", " ").capitalize()


class Stage(StrEnum):
    ABSTRACTS = "abstracts"
    FULL_TEXTS = "full-texts"

    @property
    def label(self) -> str:
        return "Titles and abstracts" if self is Stage.ABSTRACTS else "Full texts"

    @property
    def choices(self) -> list[Choice]:
        return list(Choice)[:3] if self is Stage.ABSTRACTS else self.outcomes

    @property
    def outcomes(self) -> list[Choice]:
        if self is Stage.ABSTRACTS:
            return [Choice.INCLUDE, Choice.EXCLUDE]
        return [each for each in Choice if each is not Choice.MAYBE]


class Ballot(NamedTuple):
    choice: Choice
    reason: int | None = None  # The id of a full text's reason for exclusion.

    @property
    def as_outcome(self) -> "Ballot":
        """A maybe can be settled only by reading the full text, so it goes forward."""
        return Ballot(Choice.INCLUDE) if self.choice is Choice.MAYBE else self


def verdict(ballots: Collection[Ballot], *, either_includes: bool) -> Ballot | None:
    """The outcome of all of a record's planned votes, or None for a conflict."""
    outcomes = {each.as_outcome for each in ballots}
    if len(outcomes) == 1:
        return outcomes.pop()
    return Ballot(Choice.INCLUDE) if either_includes and Ballot(Choice.INCLUDE) in outcomes else None
