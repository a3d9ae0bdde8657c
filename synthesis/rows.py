"""Every agreed result that could be a row of an analysis, joined to the sample that it came from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.values import Cells, Source
from extraction.charms import CHARMS, PERFORMANCE, SAMPLES
from extraction.facts import Estimate, Facts, Performance, Sample, text
from studies.kinds import EvaluationKind
from studies.names import fold, tidy
from synthesis.horizons import horizon_key
from synthesis.statistics.measures import Measure

STAGES = {"external": "External validation", "internal": "Internal validation", "apparent": "Apparent"}
STAND_IN = "accuracy"
CODES = {
    Measure.C_STATISTIC: ("c_statistic", "harrell_c", STAND_IN),
    Measure.OE_RATIO: ("oe_ratio", "observed_events", "expected_events", "observed_risk", "expected_risk"),
    Measure.SLOPE: ("calibration_slope",),
    Measure.CALIBRATION_IN_THE_LARGE: ("calibration_in_the_large",),
}
_POOLABLE = frozenset(code for codes in CODES.values() for code in codes)
_OBSERVED = frozenset({"observed_events", "observed_risk"})
_OF_THE_OUTCOME = ("outcome_name", "outcome_type", "horizon")
ITEMS = frozenset([*_OF_THE_OUTCOME, *(item.key for item in (*SAMPLES.items, *PERFORMANCE.items))]) - {
    "measure_detail",
    "measure_corrected",
}
_ROLES_AT = {"external": ("external",), "internal": ("internal", "development"), "apparent": ("development",)}
_NO_ESTIMATE = Estimate(None, None, None, Decimal(95), None)


@dataclass(eq=False)
class Evaluated:
    """An evaluation whose extraction is agreed."""

    study: AgreedStudy
    evaluation: AgreedEvaluation
    part: AgreedPart
    distinction: str  # What tells it from its study's other evaluations of its kind.

    @cached_property
    def facts(self) -> Facts:
        """Without the measures that cannot be pooled, which are most of them and take time to read."""
        rows = self.part.values.items()
        return Facts(
            {row: cells for row, cells in rows if "measure" not in cells or cells["measure"].text in _POOLABLE}
        )

    @property
    def name(self) -> str:
        return f"{self.study.label} ({self.distinction})" if self.distinction else self.study.label

    @cached_property
    def outcome(self) -> str:
        return tidy(text(self.facts.answers, "outcome_name"))

    @cached_property
    def horizon(self) -> str:
        return tidy(text(self.facts.answers, "horizon"))


@dataclass(eq=False)
class Candidate:
    """One result. An O:E ratio may be put together from several rows of the form."""

    source: Evaluated
    results: list[Performance]
    stage: str  # Empty where nothing tells it.
    role: str
    sample: Sample | None
    estimate: Estimate = _NO_ESTIMATE
    events: Decimal | None = None
    expected: Decimal | None = None
    observed_risk: Decimal | None = None
    expected_risk: Decimal | None = None
    cautions: list[str] = field(default_factory=list)  # About the join, where its counts are used.
    fault: str = ""  # Why it cannot be used, whatever its numbers.

    @property
    def keys(self) -> list[str]:
        """A row of the form keeps its slot through corrections, so a choice by hand is stored under one of these."""
        return [f"{self.source.evaluation.id}:{each.row.slot}" for each in self.results]

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def participants(self) -> int | None:
        return self.sample.participants if self.sample else None

    @property
    def subgroup(self) -> str:
        return self.results[0].subgroup

    @property
    def algorithm(self) -> str:
        return self.results[0].algorithm

    @property
    def is_stand_in(self) -> bool:
        return self.results[0].measure.code == STAND_IN

    @cached_property
    def horizon(self) -> str:
        return _horizon(self.source, self.results[0])

    @property
    def cohort(self) -> str:
        return tidy((self.sample.cohort if self.sample else "") or self.source.evaluation.cohort)

    @cached_property
    def label(self) -> str:
        first = self.results[0]
        details = [
            self.source.distinction,
            first.subgroup,
            first.horizon,
            first.algorithm,
            "combined sample" if self.role == "combined" else "",
            self.stage if self.stage != "external" else "",
            first.measure.label if first.measure.code == "harrell_c" else "",
            f"accuracy{f' at {first.threshold}' * bool(first.threshold)}" if self.is_stand_in else "",
        ]
        label, detail = self.source.study.label, ", ".join(filter(None, details))
        return f"{label} ({detail})" if detail else label

    @property
    def cells(self) -> list[Cells]:
        """The answers in its rows of the form, and then in its sample's."""
        rows = [*(each.row for each in self.results), *([self.sample.row] if self.sample else [])]
        return [self.source.part.values[row] for row in rows]

    @property
    def is_reopened(self) -> bool:
        return not self.source.part.reopened.isdisjoint(ITEMS)

    @property
    def flags(self) -> list[str]:
        sources = {value.source for cells in self.cells for value in cells.values() if value.given}
        flags = {
            "accuracy stands in for C": self.is_stand_in,
            **{each.label.lower(): each in sources for each in Source if each is not Source.REPORTED},
            "disputed": self.source.evaluation.disputed,
            "under correction": self.is_reopened,
        }
        return [flag for flag, holds in flags.items() if holds]


def grouped(rows: Iterable[Candidate], key: Callable[[Candidate], Hashable]) -> list[list[Candidate]]:
    groups = defaultdict(list)
    for each in rows:
        groups[key(each)].append(each)
    return list(groups.values())


def evaluated_in(data: AgreedReview) -> list[Evaluated]:
    return [each for study in data.studies for each in _of_study(study)]


def _of_study(study: AgreedStudy) -> Iterator[Evaluated]:
    for each in study.evaluations:
        if CHARMS.key in each.forms:
            siblings = [other for other in study.evaluations if other.kind is each.kind]
            twins = [other.id for other in siblings if other.model == each.model]
            model = each.model if len(twins) < len(siblings) else ""
            cohort = each.cohort or f"sample {twins.index(each.id) + 1}" if len(twins) > 1 else ""
            yield Evaluated(study, each, each.forms[CHARMS.key], ", ".join(filter(None, [model, cohort])))


def candidates_of(source: Evaluated, measure: Measure) -> list[Candidate]:
    results = [each for each in source.facts.performance if each.measure.code in CODES[measure]]
    if measure is not Measure.OE_RATIO:
        return [_single(source, each) for each in results]
    together = defaultdict(list)
    for each in sorted(results, key=lambda each: CODES[measure].index(each.measure.code)):
        together[_population(source, each), fold(each.algorithm)].append(each)
    found = []
    for (population, algorithm), group in together.items():
        # What was observed is the same whichever algorithm predicted it.
        shared = together.get((population, ""), []) if algorithm else []
        observed = {each.measure.code for each in group}
        borrowed = [each for each in shared if each.measure.code in _OBSERVED - observed]
        found.append(_ratio(source, group, borrowed))
    return found


def _horizon(source: Evaluated, result: Performance) -> str:
    return tidy(result.horizon) or source.horizon


def _stage(source: Evaluated, result: Performance) -> str:
    if result.stage:
        return result.stage
    if source.evaluation.kind is EvaluationKind.VALIDATION:
        return "external"
    return result.sample_role if result.sample_role in STAGES else ""


def _role(source: Evaluated, result: Performance) -> str:
    """As it was answered, or else the only one that the type of validation allows."""
    if result.sample_role:
        return result.sample_role
    allowed = _ROLES_AT.get(_stage(source, result), ())
    roles = {each.role for each in source.facts.samples}.intersection(allowed) or set(allowed)
    return roles.pop() if len(roles) == 1 else ""


def _population(source: Evaluated, result: Performance) -> tuple[str, ...]:
    horizon = horizon_key(_horizon(source, result))
    return _stage(source, result), _role(source, result), fold(result.subgroup), horizon


def _joined(source: Evaluated, results: list[Performance]) -> Candidate:
    first = results[0]
    role = _role(source, first)
    same = [each for each in source.facts.samples if each.role == role and fold(each.subgroup) == fold(first.subgroup)]
    sample = same[0] if len(same) == 1 else None if first.subgroup else source.facts.sample(role)
    found = Candidate(source, results, _stage(source, first), role, sample)
    if sample and sample.subgroup and not first.subgroup:
        found.cautions.append(f"The counts are those of the only sample, “{sample.subgroup}”.")
    return found


def _is_at_main_horizon(found: Candidate) -> bool:
    """Whether a sample's events are those of this result: a paper with several horizons has several counts."""
    source = found.source
    if found.horizon:
        return horizon_key(found.horizon) == horizon_key(source.horizon)
    return len({horizon_key(each.horizon) for each in source.facts.performance} - {""}) <= 1


def _values(results: Collection[Performance], code: str) -> Decimal | None:
    return next((each.estimate.value for each in results if each.measure.code == code), None)


def _single(source: Evaluated, result: Performance) -> Candidate:
    found = _joined(source, [result])
    found.estimate = result.estimate
    counts = [each for each in source.facts.performance if each.measure.code in _OBSERVED]
    alike = [each for each in counts if _population(source, each) == _population(source, result)]
    found.events = _values(alike, "observed_events")
    is_off_horizon = not (found.is_stand_in or _is_at_main_horizon(found))
    if found.events is None and is_off_horizon and result.measure.code in CODES[Measure.C_STATISTIC]:
        found.observed_risk = _values(alike, "observed_risk")
    if found.events is None and found.observed_risk is None and found.sample and found.sample.events is not None:
        # Here the count can move only the standard error, never the estimate.
        found.events = Decimal(found.sample.events)
        if is_off_horizon:
            found.cautions.append("The events are the sample’s, and may be for another horizon.")
    return found


def _ratio(source: Evaluated, own: list[Performance], borrowed: list[Performance]) -> Candidate:
    found, results = _joined(source, own), [*own, *borrowed]
    if twice := [label for label, times in Counter(each.measure.label for each in own).items() if times > 1]:
        found.fault = f"Two rows give “{twice[0]}” for the same people and horizon."
    if own[0].measure.code == "oe_ratio":
        found.estimate = own[0].estimate
    found.events, found.expected = _values(results, "observed_events"), _values(results, "expected_events")
    found.observed_risk, found.expected_risk = _values(results, "observed_risk"), _values(results, "expected_risk")
    is_censored = source.facts.outcome_type == "time_to_event"
    sample_events = found.sample.events if found.sample and _is_at_main_horizon(found) else None
    # An observed risk is for this very horizon, and allows for censoring, which the sample's count does not.
    if found.events is None and sample_events is not None and found.observed_risk is None:
        found.events = Decimal(sample_events)
    if is_censored and found.events is not None:
        found.cautions.append("The count of events makes no allowance for censoring.")
    return found
