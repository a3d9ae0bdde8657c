"""The layout of a forest plot, for any estimates. It knows nothing of how they were pooled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import exp, isfinite, log, sqrt
from statistics import median
from typing import Literal, NamedTuple

from exports.drawing import Disc, Line, Mark, Shape, Text, curve, diamond, square
from exports.small_print import BASELINE, LINE, MARGIN, SIZE, lines_of, width_of
from probast.definition import Rating
from synthesis.axes import Axis, axis_over, draw_across
from synthesis.plots_notes import RISK_LOOKS, Plot, add_risk_key, finish

ROW, PLOT, GAP, WIDEST_LABEL = 11.5, 160, 9, 200
LONG_LIST = 30  # Beyond this, the axis is too far from the first rows, and is repeated above them.
INK, PREDICTED = "#2f3e6b", "#a23b2a"
Limits = tuple[float, float]


class Entry(NamedTuple):
    label: str
    value: float
    limits: Limits | None
    before: Sequence[str] = ()  # Its cells to the left of the plot.
    after: Sequence[str] = ()
    weight: float | None = None
    rating: Rating | None = None


class Summary(NamedTuple):
    entry: Entry
    prediction: Entry | None = None
    note: str = ""


class Section(NamedTuple):
    entries: Sequence[Entry]
    summary: Summary | None = None
    heading: str = ""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Forest:
    title: str
    measure: str
    sections: Sequence[Section]
    label: str = "Study"
    before: Sequence[str] = ()  # The headings of the entries' cells.
    after: Sequence[str] = ()
    is_log: bool = False
    ideal: float | None = None  # Marked with a line.
    overall: float | None = None  # Marked with a dashed line.
    shows_risk: bool = False
    notes: Sequence[str] = ()

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.entries]

    @property
    def summaries(self) -> list[Entry]:
        found = [section.summary for section in self.sections if section.summary]
        return [entry for each in found for entry in (each.entry, each.prediction) if entry]


def _span(forest: Forest) -> Iterator[float]:
    """Every estimate, and every limit that would not squeeze the estimates into a corner."""
    forth: Callable[[float], float] = log if forest.is_log else float
    back: Callable[[float], float] = exp if forest.is_log else float

    def scaled(values: Sequence[float]) -> list[float]:
        return [forth(each) for each in values if isfinite(each) and (each > 0 or not forest.is_log)]

    every = [*forest.entries, *forest.summaries]
    points = scaled([*(each.value for each in every), *([] if forest.ideal is None else [forest.ideal])]) or [0]
    limits = [scaled(each.limits) for each in every if each.limits]
    widths = [each[1] - each[0] for each in limits if len(each) == 2]
    room = max(max(points) - min(points), 1.5 * median(widths or [0]))
    yield from map(back, points)
    yield from (back(each) for pair in limits for each in pair if min(points) - room <= each <= max(points) + room)


class _Layout:
    def __init__(self, forest: Forest) -> None:
        self.forest, self.plot = forest, Plot(forest.title)
        self.is_clipped = False
        self.gaps: list[Limits] = []  # Where text runs across the plot, which upright lines then skip.
        every = [*forest.entries, *forest.summaries]
        self.labels = min(WIDEST_LABEL, max([100, *(width_of(each.label) for each in every)]))
        self.before = _edges(MARGIN + self.labels, forest.before, [each.before for each in every])
        left = max([MARGIN + self.labels, *self.before]) + GAP + 4
        self.axis: Axis = axis_over(_span(forest), left, left + PLOT, is_log=forest.is_log)
        self.after = _edges(left + PLOT, forest.after, [each.after for each in every])
        self.plot.width = max([left + PLOT, *self.after]) + 26 * forest.shows_risk + MARGIN
        self.risk = self.plot.width - MARGIN - 9
        self.heaviest = max((each.weight or 0 for each in forest.entries), default=0)
        self.y = float(MARGIN)

    def write(self, x: float, y: float, words: str, is_bold: bool, align: Literal["left", "right"] = "left") -> None:
        if words:
            self.plot.texts.append(Text(x, y + BASELINE, words, size=SIZE, is_bold=is_bold, align=align))

    def row(self, entry: Entry, *, is_bold: bool = False) -> float:
        """Writes its text, and gives its middle."""
        lines = lines_of(entry.label, self.labels, 3)
        height = ROW + LINE * (len(lines) - 1)
        middle = self.y + height / 2
        for place, line in enumerate(lines):
            self.write(MARGIN, self.y + ROW / 2 + LINE * place, line, is_bold)
        for edges, cells in ((self.before, entry.before), (self.after, entry.after)):
            for x, words in zip(edges, cells, strict=False):
                self.write(x, middle, words, is_bold, "right")
        self.y += height
        return middle

    def across(self, words: str, *, is_bold: bool = False) -> None:
        for line in lines_of(words, self.plot.width - 2 * MARGIN, 3) if words else []:
            self.write(MARGIN, self.y + ROW / 2, line, is_bold)
            if MARGIN + width_of(line) > self.axis.start:
                self.gaps.append((self.y, self.y + ROW))
            self.y += ROW

    def interval(self, limits: Limits, y: float, colour: str = "black", weight: float = 0.7) -> None:
        ends = [self.axis.place(each) for each in limits]
        self.plot.shapes.append(curve([(x, y) for x in ends], colour, weight=weight))
        for limit, x, outwards in zip(limits, ends, (-1, 1), strict=True):
            if not self.axis.holds(limit):
                self.is_clipped = True
                head = [(x + 3 * outwards, y), (x - 2 * outwards, y - 2.6), (x - 2 * outwards, y + 2.6)]
                self.plot.shapes.append(Shape(head, colour, ""))

    def entry(self, entry: Entry) -> None:
        y, x = self.row(entry), self.axis.place(entry.value)
        if entry.limits:
            # Its area follows its weight, down to the least that can be seen.
            side = 4 if entry.weight is None else max(1.8, 8.5 * sqrt(entry.weight / self.heaviest))
            self.plot.shapes.append(square(x, y, side, "#7f8db8" if entry.weight else INK))
            self.interval(entry.limits, y)
            self.plot.shapes.append(curve([(x, y - 1.3), (x, y + 1.3)]))
        else:
            self.plot.shapes.append(Disc(x, y, 2.2))
        if self.forest.shows_risk:
            self.plot.marks.append(Mark(self.risk, y, RISK_LOOKS[entry.rating]))

    def summary(self, summary: Summary) -> None:
        self.y += 3
        entry, y = summary.entry, self.row(summary.entry, is_bold=True)
        lower, upper = entry.limits or (entry.value, entry.value)
        self.interval((lower, upper), y)
        place = self.axis.place
        self.plot.shapes.append(diamond(place(lower), place(entry.value), place(upper), y, fill=INK))
        if summary.prediction and summary.prediction.limits:
            self.interval(summary.prediction.limits, self.row(summary.prediction), PREDICTED, 2)
        self.across(summary.note)

    def upright(self, value: float | None, top: float, *, is_dashed: bool) -> None:
        if value is not None and self.axis.holds(value):
            x, ends = self.axis.place(value), [top, *(y for gap in self.gaps for y in gap), self.y]
            for start, end in zip(ends[::2], ends[1::2], strict=True):
                self.plot.shapes.insert(0, curve([(x, start), (x, end)], "#777777", is_dashed=is_dashed, weight=0.5))


def _edges(start: float, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """The right edge of each column."""
    edges = []
    for place, heading in enumerate(headings):
        start += GAP + max(map(width_of, [heading, *(row[place] for row in rows if row[place:])]))
        edges.append(start)
    return edges


def draw_forest(forest: Forest) -> Plot:
    layout = _Layout(forest)
    plot = layout.plot
    y = layout.row(Entry(forest.label, 0, None, forest.before, forest.after), is_bold=True)
    if forest.shows_risk:
        layout.write(plot.width - MARGIN, y, "Bias", True, "right")
    top = layout.y + 1
    if len(forest.entries) > LONG_LIST:
        plot.texts += [Text(x, y + BASELINE, label, size=SIZE, align="center") for x, label in layout.axis.labelled]
        plot.lines += [Line((x, top), (x, top + 3)) for x, _ in layout.axis.labelled]
    plot.lines.append(Line((MARGIN, top), (plot.width - MARGIN, top)))
    for section in forest.sections:
        layout.y += 4
        layout.across(section.heading, is_bold=True)
        for entry in section.entries:
            layout.entry(entry)
        if section.summary:
            layout.summary(section.summary)
        layout.across(section.note)
    layout.y += 3
    layout.upright(forest.ideal, top, is_dashed=False)
    layout.upright(forest.overall, top, is_dashed=True)
    draw_across(plot, layout.axis, layout.y, forest.measure + " (log scale)" * forest.is_log)
    plot.height = layout.y + 26
    if forest.shows_risk:
        add_risk_key(plot, (each.rating for each in forest.entries))
    has_points = any(not each.limits for each in forest.entries)
    return finish(
        plot,
        [
            *forest.notes,
            "A point with no interval has no usable standard error, and is not pooled." * has_points,
            "An arrow marks an interval that runs past the axis." * layout.is_clipped,
        ],
    )
