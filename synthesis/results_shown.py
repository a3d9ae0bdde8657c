"""An analysis of performance as the lines and cells of its page."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from exports.text import counted
from studies.names import fold
from synthesis import wording
from synthesis.horizons import horizon_key
from synthesis.results_types import Explained, Result, Row
from synthesis.rows import STAGES
from synthesis.spec import Spec
from synthesis.statistics.measures import Measure
from synthesis.statistics.results import NotEstimable, Pooled


class Line(NamedTuple):
    row: Row
    about: str
    participants: str
    events: str
    estimate: str
    weight: str


class Fit(NamedTuple):
    label: str
    rows: int
    estimate: str = ""
    prediction: str = ""
    tau2: str = ""
    i2: str = ""
    why_not: str = ""


class Explanation(NamedTuple):
    groups: list[Fit]
    coefficients: list[tuple[str, str, str]]
    sentences: list[str]


def scope(spec: Spec, model: str) -> str:
    whose = "across models" if spec.model is None else f"of {model or 'one model'}"
    stages = ", ".join(label for stage, label in STAGES.items() if stage in spec.stages).capitalize()
    parts = [f"{spec.measure.label} {whose}", stages, " or ".join(spec.outcomes), " or ".join(spec.horizons)]
    return " · ".join(filter(None, [*parts, spec.rule.label]))


def sentence(result: Result) -> str:
    measure, pooled = result.spec.measure, result.pooled
    if not pooled:
        return result.too_little
    studies = counted(len({row.study_id for row in result.used}), "study", "studies")
    estimate = wording.with_limits(pooled.estimate, pooled.ci, measure, "95% CI ")
    text = f"The pooled {measure.noun} is {estimate}, from {pooled.k} estimates in {studies}."
    if pooled.prediction:
        text += f" In a new study, expect {wording.span(pooled.prediction, measure)} (95% prediction interval)."
    return text


def lines(rows: Sequence[Row], measure: Measure) -> list[Line]:
    """The model, outcome and horizon are given only where they differ between rows."""
    about = [(row.model, row.outcome, row.horizon) for row in rows]
    keys = [(model, fold(outcome), horizon_key(horizon)) for model, outcome, horizon in about]
    differs = [len(rows) == 1 or len(set(column)) > 1 for column in zip(*keys, strict=True)]
    return [_line(row, [*compress(words, differs)], measure) for row, words in zip(rows, about, strict=True)]


def _line(row: Row, about: list[str], measure: Measure) -> Line:
    counts = (row.reported.n_participants, row.reported.n_events)
    participants, events = ("" if each is None else f"{each:,.10g}" for each in counts)
    return Line(
        row,
        " · ".join(filter(None, [*about, row.cohort])),
        participants,
        events,
        wording.with_limits(row.estimate.value, row.estimate.ci, measure) if row.estimate else "",
        "" if row.weight is None else f"{row.weight:.1f}%",
    )


def _fit(label: str, count: int, pooled: Pooled | NotEstimable) -> Fit:
    if isinstance(pooled, NotEstimable):
        return Fit(label, count, why_not=pooled.reason)
    estimate = wording.with_limits(pooled.estimate, pooled.ci, pooled.measure)
    prediction = wording.span(pooled.prediction, pooled.measure) if pooled.prediction else "Needs three"
    spread = (wording.significant(pooled.tau2), f"{pooled.i2:.0f}%") if count > 1 else ("", "")
    return Fit(label, count, estimate, prediction, *spread)


def sensitivity(result: Result, pooled: Pooled) -> list[Fit]:
    restricted = (_fit(each.label, len(each.rows), each.pooled) for each in result.restricted)
    return [_fit("All rows", pooled.k, pooled), *restricted]


def influence(result: Result) -> str:
    if not result.leave_one_out:
        return "Leaving one out needs at least three estimates."
    places, ordered = wording.places_of(result.spec.measure), sorted(result.leave_one_out, key=lambda each: each[1].y)
    low, high = (
        f"{wording.number(fit.estimate, places)} without {row.label}" for row, fit in (ordered[0], ordered[-1])
    )
    return f"With each row left out in turn, the pooled estimate runs from {low}, to {high}."


def asymmetry(result: Result) -> str:
    found = result.funnel
    return found.reason if isinstance(found, NotEstimable) else f"Egger’s test: {wording.tested(found.test)}."


def explanation(explained: Explained, measure: Measure) -> Explanation:
    if all(each is None for each in explained.values):
        return Explanation([], [], ["This is not known for any of the rows, in the agreed answers or the vocabulary."])
    groups, sentences = [], []
    if found := explained.subgroups:
        too_few = NotEstimable("Too few to pool.")
        groups = [_fit(each.level, len(each.members), each.pooled or too_few) for each in found.groups]
        if found.between:
            sentences.append(f"Difference between subgroups: {wording.tested(found.between)}.")
        sentences += found.remarks
    fit = explained.regression
    if isinstance(fit, NotEstimable):
        return Explanation(groups, [], [*sentences, fit.reason])
    coefficients = [
        (
            f"{each.level} against {each.reference}" if each.level else each.label,
            f"{wording.significant(each.estimate)} ({' to '.join(map(wording.significant, each.ci))})",
            wording.tested(each.test),
        )
        for each in fit.coefficients
    ]
    sentences.append(
        f"Meta-regression{wording.on_scale(measure)}, of {fit.k} estimates: {wording.tested(fit.omnibus)}. It explains "
        f"{fit.r2:.0f}% of the variance between studies, and leaves τ² = {wording.significant(fit.tau2)}."
    )
    # The subgroups have said which rows have no value. Here that count would take in the small categories too.
    sentences += fit.remarks[1:] if explained.subgroups and fit.missing else fit.remarks
    return Explanation(groups, coefficients, sentences)
