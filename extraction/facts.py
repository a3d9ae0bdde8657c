"""One evaluation's CHARMS answers as typed values. A number is None, and text is empty, unless it was given."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from functools import cached_property

from consensus.values import BLANK, Cells, Part, RowId, State, plain, rows_of
from exports.text import counted
from extraction.measures import MEASURES, Aspect, Measure

USUAL_LEVEL = Decimal(95)


def number(cells: Cells, key: str) -> Decimal | None:
    return cells.get(key, BLANK).number


def count(cells: Cells, key: str) -> int | None:
    value = number(cells, key)
    return None if value is None else int(value)


def text(cells: Cells, key: str) -> str:
    """Free text, or the code of a single choice."""
    value = cells.get(key, BLANK)
    return value.text if value.given else ""


@dataclass(frozen=True)
class Estimate:
    value: Decimal | None
    lower: Decimal | None
    upper: Decimal | None
    level: Decimal  # Of the interval, as a percentage.
    se: Decimal | None


def _estimate(cells: Cells, value_key: str, prefix: str) -> Estimate:
    lower, upper, level, se = (number(cells, f"{prefix}_{end}") for end in ("lower", "upper", "level", "se"))
    return Estimate(number(cells, value_key), lower, upper, USUAL_LEVEL if level is None else level, se)


@dataclass(frozen=True)
class Sample:
    row: RowId
    role: str  # development, internal, external or combined
    subgroup: str
    cohort: str
    participants: int | None
    events: int | None

    @property
    def non_events(self) -> int | None:
        return None if self.participants is None or self.events is None else self.participants - self.events


@dataclass(frozen=True)
class Performance:
    row: RowId
    measure: Measure  # "Other" while none is chosen, and for one that a review has added to its own form.
    name: str  # Of an "Other" measure.
    stage: str  # apparent, internal or external
    sample_role: str
    subgroup: str
    horizon: str
    threshold: str
    algorithm: str  # Empty for the model itself.
    estimate: Estimate


@dataclass(frozen=True)
class Term:
    """A predictor row: a predictor, one of its levels, or an interaction."""

    row: RowId
    predictor: str
    partner: str
    level: str
    final: bool
    scale: str  # coefficient, odds_ratio, hazard_ratio or points
    ci_scale: str  # The estimate's own scale, unless the interval was printed on another.
    estimate: Estimate


@dataclass(frozen=True)
class Epp:
    """Events per candidate parameter."""

    value: Decimal
    working: str  # "104 events ÷ 8 parameters", or the reason for an override.

    def __str__(self) -> str:
        return f"EPP {self.value:f} ({self.working})" if self.working else f"EPP {self.value:f}"


class Facts:
    """Reads any part, however incomplete. `answers` holds the plain items, with their states and notes."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.answers = plain(part)
        self.outcome_type = text(self.answers, "outcome_type")  # binary, time_to_event or continuous
        self.parameters = count(self.answers, "candidate_parameters")

    def codes(self, key: str) -> list[str]:
        """The options chosen for a plain item."""
        return text(self.answers, key).split()

    @cached_property
    def samples(self) -> list[Sample]:
        return [
            Sample(
                row,
                role=text(cells, "sample_role"),
                subgroup=text(cells, "sample_subgroup"),
                cohort=text(cells, "sample_cohort"),
                participants=count(cells, "sample_participants"),
                events=count(cells, "sample_events"),
            )
            for row, cells in rows_of(self.part, "samples").items()
        ]

    @cached_property
    def performance(self) -> list[Performance]:
        return [
            Performance(
                row,
                measure=MEASURES.get(text(cells, "measure"), MEASURES["other"]),
                name=text(cells, "measure_name"),
                stage=text(cells, "measure_stage"),
                sample_role=text(cells, "measure_sample"),
                subgroup=text(cells, "measure_subgroup"),
                horizon=text(cells, "measure_horizon"),
                threshold=text(cells, "measure_threshold"),
                algorithm=text(cells, "measure_algorithm"),
                estimate=_estimate(cells, "measure_value", "measure"),
            )
            for row, cells in rows_of(self.part, "performance").items()
        ]

    @cached_property
    def terms(self) -> list[Term]:
        return [
            Term(
                row,
                predictor=text(cells, "predictor"),
                partner=text(cells, "predictor_partner"),
                level=text(cells, "predictor_level"),
                final=text(cells, "predictor_status") == "final",
                scale=text(cells, "effect_scale"),
                ci_scale=text(cells, "effect_ci_scale") or text(cells, "effect_scale"),
                estimate=_estimate(cells, "effect", "effect"),
            )
            for row, cells in rows_of(self.part, "predictors").items()
        ]

    def sample(self, role: str) -> Sample | None:
        """The whole sample in this role, or its only subgroup. None where that leaves a choice."""
        in_role = [sample for sample in self.samples if sample.role == role]
        found = [sample for sample in in_role if not sample.subgroup] or in_role
        return found[0] if len(found) == 1 else None

    def measures_of(self, aspect: Aspect) -> list[Performance]:
        """The model's own results of one kind, without those of algorithms tried for comparison."""
        return [row for row in self.performance if row.measure.aspect is aspect and not row.algorithm]

    @property
    def computed_epp(self) -> Epp | None:
        sample = self.sample("development")
        if self.outcome_type == "continuous" or not self.parameters or sample is None or sample.events is None:
            return None
        if sample.non_events is not None and sample.non_events < 0:
            return None
        # Rounded down, so that 9.996 never passes for the 10 at which guidance changes.
        value = (Decimal(sample.events) / self.parameters).quantize(Decimal("0.01"), ROUND_DOWN).normalize()
        return Epp(value, f"{counted(sample.events, 'event')} ÷ {counted(self.parameters, 'parameter')}")

    @property
    def epp(self) -> Epp | None:
        """The override, else the computed EPP. An override of Unclear or Not applicable leaves none."""
        override = self.answers.get("epp_override", BLANK)
        if self.outcome_type == "continuous" or override.state in (State.UNCLEAR, State.NOT_APPLICABLE):
            return None
        if override.number is None:
            return self.computed_epp
        return Epp(override.number, text(self.answers, "epp_reason"))
