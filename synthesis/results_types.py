"""What an analysis of performance finds, as plain values that can be read without loading numpy."""

from dataclasses import dataclass

from probast.definition import Rating
from synthesis.spec import Choice, Spec
from synthesis.statistics.estimates import Estimate, Reported
from synthesis.statistics.results import Asymmetry, NotEstimable, Pooled, Regression, Subgroups, Summary


@dataclass(frozen=True, kw_only=True)
class Row:
    key: str
    label: str
    study: str
    study_id: int
    model: str
    outcome: str
    horizon: str
    cohort: str
    reported: Reported
    printed: str  # What was reported, with every digit.
    estimate: Estimate | None  # None unless it is used.
    left_out: str  # Why, as a sentence. Empty if it is used.
    is_chosen: bool  # By the rule or by hand. It may still be left out, for want of a standard error.
    value: float | None  # To plot, even without a standard error.
    weight: float | None  # Percent. None unless it is pooled.
    rating: Rating | None
    is_stand_in: bool
    flags: tuple[str, ...]  # Phrases, such as "under correction".
    cautions: tuple[str, ...]  # Sentences about how it was derived.
    choice: Choice | None


@dataclass(frozen=True)
class Explained:
    """One moderator on its own. Positions in its results are those in `Result.used`."""

    key: str
    label: str
    is_number: bool
    values: tuple[str | float | None, ...]
    subgroups: Subgroups | None  # Of a category.
    regression: Regression | NotEstimable
    regressed: tuple[str | float | None, ...]  # The values, without the categories that have too few studies.


@dataclass(frozen=True)
class Restricted:
    """The analysis again, on some of its rows."""

    label: str
    rows: tuple[Row, ...]
    pooled: Pooled | NotEstimable


@dataclass(frozen=True, kw_only=True)
class Result:
    spec: Spec
    model: str  # Empty across models.
    rows: tuple[Row, ...]  # Those of the model, validation, outcome and horizon asked for, and any put in by hand.
    others: tuple[Row, ...]  # The review's other results for this measure.
    pooled: Pooled | None
    too_little: str  # Why nothing is pooled, as a sentence.
    explained: tuple[Explained, ...]
    leave_one_out: tuple[tuple[Row, Summary], ...]
    low_risk: Restricted | None  # None if nothing is pooled, or the review rates no risk of bias.
    without_stand_ins: Restricted | None
    funnel: Asymmetry | NotEstimable
    risk_label: str  # Empty if the review rates no risk of bias.
    overlaps: tuple[str, ...]  # Sentences on rows that may share people, whose counts then have no total.
    warnings: tuple[str, ...]  # Sentences about the rows taken together.
    not_agreed: tuple[str, ...]  # Studies and evaluations that may yet add a row.
    without_result: tuple[str, ...]  # Agreed evaluations that match, and report no such measure.

    @property
    def used(self) -> list[Row]:
        """Those with an estimate, in the order in which they were pooled."""
        return [row for row in self.rows if row.estimate]

    @property
    def plotted(self) -> list[Row]:
        return [row for row in self.rows if row.is_chosen and row.value is not None]

    @property
    def left_out(self) -> list[Row]:
        return [row for row in self.rows if not row.estimate]

    @property
    def restricted(self) -> list[Restricted]:
        return [each for each in (self.low_risk, self.without_stand_ins) if each]
