"""Plots in ROC space, and of predictive values against prevalence."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt

from exports.drawing import FAINT, Disc, Line, Point, Shape, Text, curve, square
from exports.small_print import MARGIN, SIZE, lines_of, width_of
from synthesis.accuracy.forest_plots import NO_TABLES
from synthesis.accuracy.results import Result
from synthesis.accuracy.rows import Entry, Sample
from synthesis.accuracy.tables import at_chosen
from synthesis.axes import Axis, draw_across, draw_upright, ticks
from synthesis.forest import INK, PREDICTED
from synthesis.plots_notes import Plot, finish, nothing
from synthesis.statistics.roc import confidence_region, prediction_region, predictive_values

SIDE, LEFT, TOP = 230, MARGIN + 40, MARGIN + 4
STUDY = "#7f8db8"
# Closer together near 0 and 1, where the curves bend most.
_PREVALENCES = (0.0005, 0.002, 0.005, *(each / 100 for each in range(1, 100)), 0.995, 0.998, 0.9995)


class _Square:
    """Both axes run from 0 to 1."""

    def __init__(self, title: str, across: str, upright: str) -> None:
        self.plot = Plot(title, LEFT + SIDE + 2 * MARGIN, TOP + SIDE + 26)
        self.x, self.y = Axis(ticks(0, 1, 5), LEFT, LEFT + SIDE), Axis(ticks(0, 1, 5), TOP + SIDE, TOP)
        for tick in self.x.ticks[1:]:
            for start, end in (((tick, 0), (tick, 1)), ((0, tick), (1, tick))):
                self.plot.lines.append(Line(self.place(start), self.place(end), is_faint=True))
        draw_across(self.plot, self.x, TOP + SIDE, across)
        draw_upright(self.plot, self.y, LEFT, upright)

    def place(self, point: Point) -> Point:
        return self.x.place(point[0]), self.y.place(point[1])

    def places(self, points: Iterable[Point]) -> list[Point]:
        return [self.place(each) for each in points]


def _roc(title: str) -> _Square:
    space = _Square(title, "1 − specificity", "Sensitivity")
    space.plot.lines.append(Line(space.place((0, 0)), space.place((1, 1)), is_faint=True))
    return space


def _own_point(entry: Entry) -> Point | None:
    sensitivity, specificity = entry.table.sensitivity, entry.table.specificity
    return (1 - float(specificity.value), float(sensitivity.value)) if sensitivity and specificity else None


def _unplotted(entries: Iterable[Entry]) -> str:
    names = "; ".join(dict.fromkeys(each.sample.label for each in entries if not _own_point(each)))
    return f"Not plotted, with only one of the two measures: {names}." if names else ""


def roc_space(result: Result) -> Plot:
    title, chosen = f"ROC space: {at_chosen(result)}", result.chosen
    if not chosen or not chosen.entries:
        return nothing(title, NO_TABLES)
    space, notes = _roc(title), [f"{title}.", "Circles: studies, with area by size."]
    shapes, largest = space.plot.shapes, max(sum(each.counts) for each in chosen.entries)
    for entry in sorted(chosen.entries, key=lambda each: -sum(each.counts)):
        if point := _own_point(entry):
            shapes.append(Disc(*space.place(point), max(1.5, 7 * sqrt(sum(entry.counts) / largest)), STUDY, 0.35))
    if chosen.fit and chosen.point:
        notes.append("Square: the summary point.")
        if region := confidence_region(chosen.fit):
            shapes.append(Shape(space.places(region), INK, INK, opacity=0.12, weight=1))
            shapes.append(curve(space.places(prediction_region(chosen.fit)), PREDICTED, is_dashed=True, weight=1))
            notes.append("Solid line: its 95% confidence region. Dashed line: the 95% prediction region.")
        shapes.append(square(*space.place((1 - chosen.point[1], chosen.point[0])), 5.5, INK))
    return finish(space.plot, [" ".join(notes), _unplotted(chosen.entries), *chosen.remarks])


def roc_across_cutoffs(result: Result) -> Plot:
    title = f"ROC space: {result.test} across cut-offs"
    if not result.rows.whole:
        return nothing(title, NO_TABLES)
    space = _roc(title)
    shapes, curves = space.plot.shapes, defaultdict[Sample, list[Point]](list)
    dots = []
    for group in result.cutoffs:
        for entry in group.entries:
            if point := _own_point(entry):
                dots.append(Disc(*space.place(point), 1.2, STUDY))
                curves[entry.sample] += [space.place(point)] * (entry.table.score is not None)
    shapes += [*(curve(points, FAINT) for points in curves.values() if points[1:]), *dots]
    summaries = {each: space.place((1 - each.point[1], each.point[0])) for each in result.cutoffs if each.point}
    if len(joined := [summaries[each] for each in result.scores if each in summaries]) > 1:
        shapes.append(curve(joined, INK, weight=1.4))
    shapes += [square(x, y, 5.5, INK) for x, y in summaries.values()]
    first = sorted(summaries, key=lambda each: each is not result.chosen)
    is_crowded = not _label_points(space.plot, [(each.name, summaries[each]) for each in first])
    notes = [
        f"{title}.",
        "Dots: studies, each joined across its own cut-offs.",
        "Squares: the summary point at each cut-off." if summaries else "No cut-off has enough studies to pool.",
        "Labels that would overlap are left off." * is_crowded,
    ]
    return finish(space.plot, [" ".join(filter(None, notes)), _unplotted(result.rows.whole)])


def _label_points(plot: Plot, labels: Iterable[tuple[str, Point]]) -> bool:
    """Whether there was room for all."""
    taken: list[tuple[float, float, float]] = []
    has_room = True
    for name, (x, y) in labels:
        words = lines_of(name, 90, 1)[0]
        width = width_of(words)
        left, baseline = min(x + 4, plot.width - width), y + 9
        if any(left < end + 1 and start < left + width + 1 and abs(baseline - at) < SIZE for start, end, at in taken):
            has_room = False
        else:
            taken.append((left, left + width, baseline))
            plot.texts.append(Text(left, baseline, words, size=SIZE, is_bold=True))
    return has_room


def predictive_plot(result: Result) -> Plot:
    title, chosen = f"Predictive values of {at_chosen(result)}", result.chosen
    if not chosen or not chosen.fit or not chosen.point:
        return nothing(title, "Predictive values need a summary sensitivity and specificity.")
    space = _Square(title, "Prevalence", "Predictive value")
    shapes, every = space.plot.shapes, [predictive_values(chosen.fit, each) for each in _PREVALENCES]
    asked = [predictive_values(chosen.fit, float(each / 100)) for each in result.spec.prevalences]
    for name, colour in (("positive", INK), ("negative", PREDICTED)):
        if found := [(each.prevalence, value) for each in every if (value := getattr(each, name))]:
            band = [*((x, each.lower) for x, each in found), *((x, each.upper) for x, each in reversed(found))]
            shapes.append(Shape(space.places(band), colour, "", opacity=0.14))
            line = space.places((x, each.estimate) for x, each in found)
            shapes.append(curve(line, colour, is_dashed=name == "negative", weight=1.3))
        marked = ((each.prevalence, value.estimate) for each in asked if (value := getattr(each, name)))
        shapes += [Disc(x, y, 2) for x, y in space.places(marked)]
    key = "Solid line: positive predictive value. Dashed line: negative predictive value. Bands: 95% confidence limits."
    return finish(space.plot, [f"{title}. {key}" + " Circles: the prevalences in the table." * bool(asked)])
