"""An analysis of model performance as a table: its rows, then its results, then what it leaves out."""

from collections.abc import Iterator, Sequence

from consensus.agreed_types import AgreedReview
from exports.table import Cell, Heading, Note, Plain, Row, Table
from extraction.charms import CHARMS
from synthesis import results_types, wording
from synthesis.results_types import Explained, Result
from synthesis.statistics.measures import Measure
from synthesis.statistics.results import Asymmetry, NotEstimable, Summary
from writeup.analyses_saved import Saved
from writeup.phrasing import counted, rounded
from writeup.provenance import provenance

KEY = "CI: confidence interval. REML: restricted maximum likelihood. SE: standard error."
_FIGURES = ["Estimate", "Lower 95% limit", "Upper 95% limit"]
_HEAD = ["Row", "Participants", "Events", "Reported", *_FIGURES, "Weight, %", "Risk of bias", "Details"]


def _figures(values: Sequence[float], measure: Measure) -> list[Plain]:
    places = wording.places_of(measure)
    return [rounded(each, places) if abs(each) < 1e6 else f"{each:.1e}" for each in values]


def _count(count: float | None) -> Plain:
    return None if count is None else int(count) if count.is_integer() else rounded(count, 1)


def _row(row: results_types.Row, measure: Measure) -> Row:
    estimate, reported = row.estimate, row.reported
    figures = _figures([estimate.value, *estimate.ci], measure) if estimate else [None] * 3
    details = [f"SE: {estimate.derivation[0].lower()}{estimate.derivation[1:]}." if estimate else row.left_out]
    details += [*row.cautions, *(f"Flag: {flag}." for flag in row.flags)]
    if row.choice and row.choice.is_included:
        details.append(f"Put in by hand: {row.choice.reason}")
    weight = None if row.weight is None else rounded(row.weight, 1)
    rating = Cell(row.rating.label, row.rating) if row.rating else None
    counts = map(_count, (reported.n_participants, reported.n_events))
    return [row.label, *counts, row.printed, *figures, weight, rating, " ".join(details)]


def _line(label: str, figures: Sequence[Plain] = (None,) * 3, *details: str, strong: bool = False) -> Row:
    words = wording.with_hyphens(" ".join(filter(None, details)))
    return [Cell(label, strong=strong), None, None, None, *figures, None, None, words]


def _remark(label: str, *details: str) -> Row:
    return _line(label, (None,) * 3, *details)


def _pooled(label: str, found: Summary | NotEstimable) -> Iterator[Row]:
    if isinstance(found, NotEstimable):
        yield _remark(label, found.reason)
        return
    figures, about = _figures([found.estimate, *found.ci], found.measure), counted(found.k, "estimate")
    spread = f"{wording.heterogeneity(found)}." * (found.k > 1)
    yield _line(label, figures, f"{about}.", spread, *found.remarks, strong=True)
    if found.prediction:
        yield _line(f"{label}: prediction interval", [None, *_figures(found.prediction, found.measure)])


def _explained(explained: Explained, measure: Measure) -> Iterator[Row | Heading]:
    yield Heading(f"By {explained.label}")
    if groups := explained.subgroups:
        for group in groups.groups:
            too_few = NotEstimable(f"Too few to pool: {counted(len(group.members), 'estimate')}.")
            yield from _pooled(group.level, group.pooled or too_few)
        yield _remark(
            "Between subgroups", f"{wording.tested(groups.between)}." if groups.between else "", *groups.remarks
        )
    if isinstance(fit := explained.regression, NotEstimable):
        yield _remark("Meta-regression", fit.reason)
        return
    left = f"Left unexplained: τ² = {wording.significant(fit.tau2)}, I² = {fit.i2:.0f}%. R² = {fit.r2:.0f}%."
    yield _remark("Meta-regression", f"{fit.k} estimates; {wording.tested(fit.omnibus)}.", left, *fit.remarks)
    for each in fit.coefficients:
        figures = [wording.as_decimal(value) for value in (each.estimate, *each.ci)]
        yield _line(each.label, figures, f"Coefficient{wording.on_scale(measure)}; {wording.tested(each.test)}.")


def _rows(result: Result) -> Iterator[Row | Heading]:
    measure, funnel = result.spec.measure, result.funnel
    yield from (_row(row, measure) for row in result.used)
    yield Heading("Results")
    yield from _pooled("Pooled", result.pooled or NotEstimable(result.too_little))
    for each in result.restricted:
        yield from _pooled(each.label, each.pooled)
    if isinstance(funnel, Asymmetry):
        yield _remark("Funnel asymmetry", f"Egger’s test: {wording.tested(funnel.test)}.", *funnel.remarks)
    elif result.pooled:
        yield _remark("Funnel asymmetry", funnel.reason)
    for explained in result.explained:
        yield from _explained(explained, measure)
    if result.left_out or result.without_result or result.not_agreed:
        yield Heading("Left out")
    yield from (_row(row, measure) for row in result.left_out)
    yield from (_remark(name, f"No {measure.noun} that matches was extracted.") for name in result.without_result)
    yield from (_remark(name, "Its extraction is not agreed yet.") for name in result.not_agreed)


def rows_and_results(saved: Saved, result: Result, data: AgreedReview) -> Table:
    spec = result.spec
    method = f"Random effects by REML{wording.on_scale(spec.measure)}, with {spec.method.label} intervals."
    sentences = [method * bool(result.pooled), "A row’s limits are those that its SE implies.", *result.warnings]
    notes = [*map(Note, filter(None, sentences)), *provenance(data, [CHARMS.key])]
    title = f"{saved.title}: {data.title}"
    return Table(saved.name(), title, [[*map(Cell, _HEAD)]], [*_rows(result)], KEY, notes, prose=True)


def leave_one_out(saved: Saved, result: Result) -> Table:
    measure = result.spec.measure
    head = ["Left out", *_FIGURES, f"τ²{wording.on_scale(measure)}", "I², %"]
    rows: list[Row] = [
        [row.label, *_figures([each.estimate, *each.ci], measure), wording.as_decimal(each.tau2), rounded(each.i2, 0)]
        for row, each in result.leave_one_out
    ]
    return Table("leave-one-out", f"{saved.title}: leaving out each row in turn", [[*map(Cell, head)]], rows)
