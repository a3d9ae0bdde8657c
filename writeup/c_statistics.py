"""The reported C-statistics with their intervals, as a table and as a plot. Nothing is pooled."""

from collections.abc import Iterator
from decimal import Decimal
from math import floor
from typing import Literal, NamedTuple

from consensus.agreed_types import AgreedReview
from consensus.values import Source
from exports.drawing import Line, Mark, Text
from exports.small_print import SIZE, width_of
from exports.table import Cell, Note, Row, Table
from exports.text import as_text, counted
from extraction.charms import CHARMS
from extraction.facts import USUAL_LEVEL, Facts, Performance
from extraction.measures import Aspect
from probast.definition import Rating
from probast.overall_risk import Risk, overall_risk
from probast.tools import TOOLS
from writeup import chart_parts as parts
from writeup.chart_parts import LOOKS, Chart, Listed, Panel
from writeup.naming import KEY, TYPES, Named, named_evaluations
from writeup.provenance import provenance
from writeup.rating_cells import UNDER_CORRECTION

TITLE = "Reported C-statistics"
MEASURES = ("c_statistic", "harrell_c")
PLOT, PADDING, TOP = 130, 8, 18
NOT_RATED = "No agreed rating"


class Stage(NamedTuple):
    label: str
    shape: Literal["circle", "square", "diamond"]


STAGES = {
    "apparent": Stage("Apparent", "circle"),
    "internal": Stage("Internal validation", "diamond"),
    "external": Stage("External validation", "square"),
}
_NO_STAGE = Stage("Type of validation unanswered", "circle")


class Reported(NamedTuple):
    named: Named
    result: Performance
    value: Decimal
    rating: Rating | None
    remarks: list[str]

    @property
    def stage(self) -> Stage:
        return STAGES.get(self.result.stage, _NO_STAGE)

    @property
    def has_interval(self) -> bool:
        return (self.result.estimate.lower, self.result.estimate.upper) != (None, None)

    @property
    def label(self) -> str:
        result = self.result
        details = [
            result.subgroup,
            result.horizon,
            result.measure.label if result.measure.code != MEASURES[0] else "",
            "combined sample" if result.sample_role == "combined" else "",
        ]
        return ", ".join(filter(None, [self.named.short_name, *details])) + "".join(
            f" ({remark})" for remark in self.remarks
        )

    @property
    def printed(self) -> str:
        estimate = self.result.estimate
        if not self.has_interval:
            return as_text(self.value)
        level = "" if estimate.level == USUAL_LEVEL else f"{as_text(estimate.level)}%: "
        return f"{as_text(self.value)} ({level}{as_text(estimate.lower) or '…'} to {as_text(estimate.upper) or '…'})"


def reported(data: AgreedReview) -> list[Reported]:
    order = [*STAGES.values(), _NO_STAGE]
    evaluations = named_evaluations(data, CHARMS.key)
    found = [each for named in evaluations for each in _of_evaluation(named, overall_risk(data, named.evaluation))]
    return sorted(found, key=lambda each: order.index(each.stage))


def _of_evaluation(named: Named, risk: Risk | None) -> Iterator[Reported]:
    rating = risk.rating if risk else None
    for result in Facts(named.part.values).measures_of(Aspect.DISCRIMINATION):
        if result.measure.code not in MEASURES or result.estimate.value is None:
            continue
        cells = named.part.values[result.row]
        source = cells["measure_value"].source
        is_from_authors = any(each.answered and each.source is Source.AUTHORS for each in cells.values())
        remarks = {
            source.label.lower(): source in (Source.INFERRED, Source.CALCULATED),
            Source.AUTHORS.label.lower(): is_from_authors,
            "disputed": named.evaluation.disputed,
            UNDER_CORRECTION.strip(" ()"): not named.part.reopened.isdisjoint(cells),
            "rating under correction": risk and risk.is_reopened,
        }
        yield Reported(named, result, result.estimate.value, rating, [text for text, holds in remarks.items() if holds])


def _without(data: AgreedReview, found: list[Reported]) -> str:
    count = len(named_evaluations(data, CHARMS.key)) - len({each.named.evaluation.id for each in found})
    return f"Agreed, with no C-statistic: {counted(count, 'evaluation')}." if count else ""


def table(data: AgreedReview) -> Table:
    head = ["Study", "Model", "Type", "Validation", "Measure", "Subgroup", "Horizon", "C-statistic", "Lower limit"]
    head += ["Upper limit", "Level, %", "Standard error", "Overall risk of bias", "Remarks"]
    found = reported(data)
    rows: list[Row] = []
    for each in found:
        named, result, estimate = each.named, each.result, each.result.estimate
        stage = "" if each.stage is _NO_STAGE else each.stage.label
        what = [TYPES[named.evaluation.kind], stage, result.measure.label, result.subgroup, result.horizon]
        numbers = [each.value, estimate.lower, estimate.upper, estimate.level if each.has_interval else None]
        rating = Cell(each.rating.label, each.rating) if each.rating else None
        rows.append([named.study.label, named.model, *what, *numbers, estimate.se, rating, "; ".join(each.remarks)])
    forms = [CHARMS.key, *(key for key in TOOLS if key in data.forms)]
    notes = [*map(Note, filter(None, [_without(data, found)])), *provenance(data, forms)]
    return Table("c-statistics", f"{TITLE}: {data.title}", [[*map(Cell, head)]], rows, KEY, notes)


def chart(data: AgreedReview) -> Chart:
    drawn, found = Chart(TITLE), reported(data)
    numbers = [n for each in found for n in (each.value, each.result.estimate.lower) if n is not None]
    lowest = max(0, floor(10 * min([Decimal("0.5"), *numbers])))  # In tenths.
    printed = max([70, *(width_of(each.printed) for each in found)])
    plot = PLOT if len(found) * parts.ROW <= parts.ONE_PANEL else PLOT * 0.7
    rows = [(Listed(each.stage.label, each.label), each) for each in found]
    for panel in parts.panels(drawn, rows, top=TOP - 12, body=plot + 2 * PADDING + printed):
        _plot(drawn, panel, lowest, plot)
    drawn.height += 24 * bool(found)
    shapes = ", ".join(f"{stage.shape}: {stage.label.lower()}" for stage in STAGES.values())
    notes = [
        f"{shapes.capitalize()}." * bool(found),
        "Intervals are 95% unless stated, and are shown wherever one was extracted." * bool(found),
        "A value outside 0 to 1 is printed, and not plotted." * any(not 0 <= each.value <= 1 for each in found),
        _without(data, found),
        parts.left_out(data, CHARMS.key),
    ]
    return parts.finish(drawn, parts.rating_key(" risk of bias", NOT_RATED), notes)


def _plot(drawn: Chart, panel: Panel[Reported], lowest: int, width: float) -> None:
    left, bottom = panel.x + PADDING, panel.bottom

    def place(value: Decimal) -> float:
        return left + width * (min(10, max(lowest, float(value) * 10)) - lowest) / (10 - lowest)

    drawn.texts.append(Text(left + width + PADDING, TOP - 1, "C (interval)", size=SIZE, is_bold=True))
    drawn.lines.append(Line((left, bottom), (left + width, bottom)))
    for tenths in range(10, lowest - 1, -1 if width / (10 - lowest) > 16 else -2):
        x = place(Decimal(tenths) / 10)
        drawn.lines += [Line((x, TOP + 2), (x, bottom), is_faint=True), Line((x, bottom), (x, bottom + 3))]
        drawn.texts.append(Text(x, bottom + 11, f"{tenths / 10:.1f}", size=SIZE, align="center"))
    drawn.texts.append(Text(left + width / 2, bottom + 21, "C-statistic", size=SIZE, align="center"))
    for y, each in panel.rows:
        parts.write_lines(drawn, left + width + PADDING, y, [each.printed])
        if not 0 <= each.value <= 1:
            continue
        middle = place(each.value)
        drawn.marks.append(Mark(middle, y, LOOKS[each.rating], each.stage.shape))
        for limit in (each.result.estimate.lower, each.result.estimate.upper):
            if limit is not None:
                x = place(limit)
                drawn.lines += [Line((middle, y), (x, y)), Line((x, y - 2), (x, y + 2))]
