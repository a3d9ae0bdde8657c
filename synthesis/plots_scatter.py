"""The funnel plot and the bubble plot, which set each estimate against another of its figures."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from exports.drawing import Disc, Point, Shape, curve
from exports.small_print import MARGIN
from synthesis.axes import Axis, axis_over, draw_across, draw_upright
from synthesis.forest import INK
from synthesis.plots_notes import Plot, finish
from synthesis.statistics.measures import Measure, Z

LEFT, WIDTH, HEIGHT, STEPS = 52, 280, 190, 40
TOP = MARGIN + 10
BOTTOM = TOP + HEIGHT
_SCALES = {"log": "Natural logarithm", "logit": "Logit"}


class Study(NamedTuple):
    y: float  # With `se`, on the scale of pooling.
    se: float
    x: float = 0  # Its moderator.


def _frame(title: str, across: Axis, across_title: str, up: Axis, up_title: str) -> Plot:
    plot = Plot(title, LEFT + WIDTH + 24, BOTTOM + 34)
    draw_across(plot, across, BOTTOM + 6, across_title)
    draw_upright(plot, up, LEFT - 6, up_title)
    return plot


def funnel(title: str, measure: Measure, studies: Sequence[Study], centre: float, notes: Sequence[str]) -> Plot:
    """On the scale of pooling, where a funnel with no bias is symmetrical."""
    up = axis_over([0, *(each.se for each in studies)], TOP, BOTTOM, most=5)
    edges = [centre + side * Z * up.ticks[-1] for side in (-1, 1)]
    across = axis_over([*edges, *(each.y for each in studies)], LEFT, LEFT + WIDTH, most=8)
    name = measure.label if measure.scale == "original" else f"{_SCALES[measure.scale]} of the {measure.noun}"
    plot = _frame(title, across, name, up, "Standard error")
    tip = (across.place(centre), TOP)
    corners = [tip, *((across.place(each), BOTTOM) for each in edges)]
    plot.shapes += [Shape(corners, "#f1f2f7", "#999999", weight=0.4), curve([tip, (tip[0], BOTTOM)], is_dashed=True)]
    plot.shapes += [Disc(across.place(each.y), up.place(each.se), 2.4, INK, 0.7) for each in studies]
    key = "The dashed line is the pooled estimate. With no heterogeneity or bias, 95% would lie in the triangle."
    return finish(plot, [key, *notes])


def bubbles(
    title: str,
    measure: Measure,
    moderator: str,
    studies: Sequence[Study],
    *,
    line: tuple[float, float],
    tau2: float,
    notes: Sequence[str],
) -> Plot:
    """`line` is the regression's intercept and slope."""
    low, high = min(each.x for each in studies), max(each.x for each in studies)
    xs = [low + (high - low) * step / STEPS for step in range(STEPS + 1)]
    fitted: list[Point] = [(x, measure.back_transform(line[0] + line[1] * x)) for x in xs]
    values = [measure.back_transform(each.y) for each in studies]
    is_log = measure.scale == "log"
    across = axis_over(xs, LEFT, LEFT + WIDTH)
    if all(each.x % 1 == 0 for each in studies) and any(each % 1 for each in across.ticks):
        across = Axis(range(int(low), int(high) + 1), LEFT, LEFT + WIDTH)
    up = axis_over([*values, *(y for _, y in fitted)], BOTTOM, TOP, is_log=is_log)
    plot = _frame(title, across, moderator, up, measure.label + " (log scale)" * is_log)
    weights = [1 / (each.se**2 + tau2) for each in studies]
    heaviest, largest = max(weights), 9 if len(studies) <= 30 else 6
    for weight, each, value in sorted(zip(weights, studies, values, strict=True), reverse=True):
        radius = max(1.2, largest * sqrt(weight / heaviest))
        plot.shapes.append(Disc(across.place(each.x), up.place(value), radius, INK, 0.25))
    plot.shapes.append(curve([(across.place(x), up.place(y)) for x, y in fitted], weight=1.2))
    return finish(plot, ["A circle’s area follows its weight. The line is the meta-regression.", *notes])
