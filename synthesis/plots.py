"""The plots of an analysis of performance. Where one cannot be drawn, it is a sentence that says why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from exports.text import counted
from synthesis import plots_scatter as scatter
from synthesis import wording
from synthesis.forest import Entry, Forest, Section, Summary, draw_forest
from synthesis.plots_notes import Plot, nothing
from synthesis.results_types import Explained, Result, Row
from synthesis.statistics.measures import Limits, Measure
from synthesis.statistics.results import NotEstimable, Pooled, Regression, Subgroups

_SYMBOLS = "*†‡§¶#"
_ESTIMATE = "Estimate (95% CI)"


class _Rows:
    """Turns rows into a forest's entries, with a symbol for each flag."""

    def __init__(self, result: Result, rows: Sequence[Row]) -> None:
        self.result, self.measure = result, result.spec.measure
        flags = dict.fromkeys(flag for row in rows for flag in row.flags)
        self.symbols = {flag: _SYMBOLS[at % len(_SYMBOLS)] * (1 + at // len(_SYMBOLS)) for at, flag in enumerate(flags)}

    def entry(self, row: Row, weight: float | None) -> Entry:
        value, limits = (row.estimate.value, row.estimate.ci) if row.estimate else (row.value or 0, None)
        label = " ".join([row.label, *map(self.symbols.__getitem__, row.flags)])
        after = [wording.with_limits(value, limits, self.measure), "" if weight is None else f"{weight:.1f}%"]
        return Entry(label, value, limits, _counts([row]), after, weight, row.rating)

    def summary(self, label: str, pooled: Pooled, rows: Sequence[Row]) -> Summary:
        after = [wording.with_limits(pooled.estimate, pooled.ci, self.measure), "100%"]
        prediction = pooled.prediction and Entry(
            "95% prediction interval",
            pooled.estimate,
            pooled.prediction,
            after=[f"({wording.span(pooled.prediction, self.measure)})"],
        )
        totals = [] if self.result.overlaps else _counts(rows)
        entry = Entry(f"{label} ({counted(pooled.k, 'estimate')})", pooled.estimate, pooled.ci, totals, after)
        return Summary(entry, prediction, wording.heterogeneity(pooled))

    def draw(self, title: str, sections: Sequence[Section], notes: Sequence[str]) -> Plot:
        result, pooled = self.result, self.result.pooled
        method = f"Random effects by REML, with {result.spec.method.label} intervals." if pooled else ""
        flags = " ".join(f"{symbol} {flag[0].upper()}{flag[1:]}." for flag, symbol in self.symbols.items())
        forest = _forest(
            result,
            title,
            sections,
            before=["Participants", "Events"],
            after=[_ESTIMATE, "Weight"] if pooled else [_ESTIMATE],
            shows_risk=bool(result.risk_label),
            notes=[
                f"{method} Each row’s interval is the one that its standard error implies.",
                *notes,
                *_overlaps(result),
                flags,
            ],
        )
        return draw_forest(forest)


def _overlaps(result: Result) -> Sequence[str]:
    """A figure travels without its page, so it carries these warnings itself."""
    return result.overlaps if result.pooled else ()


def _counts(rows: Sequence[Row]) -> list[str]:
    """A total is given only if every row has the count."""
    columns = [[row.reported.n_participants for row in rows], [row.reported.n_events for row in rows]]
    return ["" if None in column else f"{sum(filter(None, column)):,.0f}" for column in columns]


def _forest(result: Result, title: str, sections: Sequence[Section], **fields: Any) -> Forest:
    measure = result.spec.measure
    return Forest(
        title=title,
        measure=measure.label,
        sections=sections,
        is_log=measure.scale == "log",
        ideal=None if measure is Measure.C_STATISTIC else measure.reference,
        overall=result.pooled.estimate if result.pooled else None,
        **fields,
    )


def forest(result: Result) -> Plot:
    title, plotted = f"Forest plot of the {result.spec.measure.noun}", result.plotted
    if not plotted:
        return nothing(title, "There is no estimate to plot.")
    rows = _Rows(result, plotted)
    summary = rows.summary("Pooled", result.pooled, result.used) if result.pooled else None
    unplotted = len(result.rows) - len(plotted)
    notes = [
        result.too_little,
        *map(wording.with_minus_signs, result.pooled.remarks if result.pooled else ()),
        f"Left out, and not plotted: {counted(unplotted, 'row')}." * bool(unplotted),
    ]
    return rows.draw(title, [Section([rows.entry(row, row.weight) for row in plotted], summary)], notes)


def by_moderator(result: Result, explained: Explained) -> Plot:
    title = f"{result.spec.measure.label} by {explained.label}"
    if explained.subgroups:
        rows, groups = _Rows(result, result.used), explained.subgroups
        test = f"Test for differences between subgroups: {wording.tested(groups.between)}." if groups.between else ""
        notes = [f"{explained.label}: each subgroup has its own τ² and weights.", test, *groups.remarks]
        return rows.draw(title, [*_subgroups(rows, groups)], notes)
    if isinstance(explained.regression, NotEstimable):
        return nothing(title, explained.regression.reason)
    return _bubbles(title, result, explained, explained.regression)


def _subgroups(rows: _Rows, groups: Subgroups) -> Iterator[Section]:
    used, overall = rows.result.used, rows.result.pooled
    for group in groups.groups:
        members, pooled = [used[at] for at in group.members], group.pooled
        if pooled and pooled.k > 1:
            entries = [*map(rows.entry, members, pooled.weights)]
            yield Section(entries, rows.summary("Subgroup", pooled, members), group.level)
        else:
            yield Section([rows.entry(row, None) for row in members], heading=group.level, note="Too few to pool.")
    if groups.missing:
        yield Section([rows.entry(used[at], None) for at in groups.missing], heading="Not known")
    if overall:
        yield Section([], rows.summary("All", overall, used))


def _bubbles(title: str, result: Result, explained: Explained, fit: Regression) -> Plot:
    measure, (intercept, slope) = result.spec.measure, fit.coefficients
    pairs = zip((row.estimate for row in result.used), explained.values, strict=True)
    studies = [scatter.Study(each.y, each.se, x) for each, x in pairs if each and isinstance(x, float)]
    change = f"Slope{wording.on_scale(measure)}: {wording.coefficient(slope)}"
    notes = [f"{change}; {wording.p_value(slope.test.p)}.", *fit.remarks, *result.overlaps]
    line = (intercept.estimate, slope.estimate)
    return scatter.bubbles(title, measure, explained.label, studies, line=line, tau2=fit.tau2, notes=notes)


def funnel(result: Result) -> Plot:
    title, test = f"Funnel plot of the {result.spec.measure.noun}", result.funnel
    if not result.pooled:
        return nothing(title, result.too_little)
    studies = [scatter.Study(row.estimate.y, row.estimate.se) for row in result.rows if row.estimate]
    if isinstance(test, NotEstimable):
        notes = [test.reason]
    else:
        notes = [f"Egger’s test: {wording.tested(test.test)}.", *test.remarks]
    return scatter.funnel(title, result.spec.measure, studies, result.pooled.y, [*notes, *result.overlaps])


def leave_one_out(result: Result) -> Plot:
    title, measure, pooled = "Leaving out each row in turn", result.spec.measure, result.pooled
    if not (pooled and result.leave_one_out):
        return nothing(title, result.too_little or "Leaving one out needs at least three estimates.")

    def entry(label: str, value: float, ci: Limits, tau2: float, i2: float) -> Entry:
        after = [wording.with_limits(value, ci, measure), wording.significant(tau2), f"{i2:.0f}%"]
        return Entry(label, value, ci, after=after)

    entries = [entry(row.label, each.estimate, each.ci, each.tau2, each.i2) for row, each in result.leave_one_out]
    section = Section(entries, Summary(entry("None left out", pooled.estimate, pooled.ci, pooled.tau2, pooled.i2)))
    notes = [
        f"Each line is the whole analysis again, without that row. τ² is estimated again{wording.on_scale(measure)}.",
        *result.overlaps,
    ]
    drawn = _forest(result, title, [section], label="Left out", after=[_ESTIMATE, "τ²", "I²"], notes=notes)
    return draw_forest(replace(drawn, ideal=None))
