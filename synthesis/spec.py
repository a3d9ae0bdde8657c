"""What a saved analysis of performance asks for. It is stored as JSON, so field names and codes are permanent."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from synthesis.statistics.measures import Measure, Method

LONGEST_TITLE = 200


class Rule(StrEnum):
    """Which of the results that match are pooled, before any choice by hand."""

    EACH = "each"  # One for each evaluation.
    BEST = "best"  # The highest C-statistic for each study and outcome.
    BY_HAND = "by_hand"  # None.

    @property
    def label(self) -> str:
        return _RULES[self]


_RULES = {
    Rule.EACH: "One result for each evaluation",
    Rule.BEST: "The best model for each study and outcome",
    Rule.BY_HAND: "Only those chosen by hand",
}


class Choice(Struct, frozen=True):
    """One row, put in or left out by hand."""

    row: str  # See `rows.Candidate.key`.
    is_included: bool
    reason: str
    label: str = ""  # As it was then, to name a row that has since gone.


class Spec(Struct, frozen=True):
    measure: Measure = Measure.C_STATISTIC
    rule: Rule = Rule.EACH
    model: int | None = None  # None pools across models.
    stages: tuple[str, ...] = ("external",)  # Of apparent, internal and external.
    outcomes: tuple[str, ...] = ()  # As they were extracted. With none, any.
    horizons: tuple[str, ...] = ()  # Likewise.
    accuracy_stands_in: bool = False  # For a missing C-statistic.
    method: Method = Method.HARTUNG_KNAPP
    choices: tuple[Choice, ...] = ()
    moderators: tuple[str, ...] = ()  # See `moderators.Moderator.key`.
    least_to_pool: int = 2  # Studies, below which they are only plotted.
    least_in_group: int = 5  # Studies in each category that is compared.
    least_for_trend: int = 10  # Studies in a regression on a number.
    least_for_funnel: int = 10  # Studies in the test of funnel asymmetry.


def spec_from_json(text: str) -> Spec:
    return msgspec.json.decode(text, type=Spec)
