"""A plot's axes: round ticks, and where a value lies on the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, isfinite, log, log10
from typing import Any

from exports.drawing import Drawing, Line, Text
from exports.small_print import SIZE

_LOG_STEPS = ((1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Round numbers, evenly spaced, from at or below `low` to at or above `high`."""
    if high - low < 1e-6 * max(1e-3, abs(high)):
        room = abs(high) / 20 if abs(high) > 1e-6 else 0.1
        low, high = low - room, high + room
    power = 10.0 ** floor(log10((high - low) / most))
    for step in (power * each for each in (1, 2, 5, 10, 20, 50, 100)):
        first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
        if last - first <= most:
            break
    return [float(f"{count * step:.12g}") for count in range(first, last + 1)]


def log_ticks(low: float, high: float, most: int = 6) -> list[float]:
    """As `ticks`, for positive numbers on a log axis."""
    if high / low < 2:
        unit = 10.0 ** floor(log10(low))
        return [float(f"{each * unit:.12g}") for each in ticks(low / unit, high / unit, most)]
    powers = range(floor(log10(low)) - 1, ceil(log10(high)) + 2)
    for steps in _LOG_STEPS:
        every = [float(f"{step}e{power}") for power in powers for step in steps]
        first, last = max(each for each in every if each <= low), min(each for each in every if each >= high)
        if len(found := [each for each in every if first <= each <= last]) <= most + 1:
            return found
    return [*found[: -1 : ceil(len(found) / most)], found[-1]]


def tick_labels(values: Sequence[float]) -> list[str]:
    """With as many decimals each as the finest needs."""
    if any(value and not 1e-6 <= abs(value) < 1e9 for value in values):
        return [f"{value:.4g}".replace("-", "−") for value in values]
    decimals = max(len(f"{value:.9f}".rstrip("0").partition(".")[2]) for value in values)
    return [f"{value:,.{decimals}f}".replace("-", "−") for value in values]


@dataclass(frozen=True)
class Axis:
    """Its first tick is at `start` and its last at `end`. An axis that rises up the page has `end` below `start`."""

    ticks: Sequence[float]
    start: float
    end: float
    is_log: bool = False

    def holds(self, value: float) -> bool:
        return self.ticks[0] - 1e-12 <= value <= self.ticks[-1] + 1e-12

    def place(self, value: float) -> float:
        """A value beyond an end is put at that end."""
        low, high = self.ticks[0], self.ticks[-1]
        value = min(high, max(low, value))
        share = log(value / low) / log(high / low) if self.is_log else (value - low) / (high - low)
        return self.start + share * (self.end - self.start)

    @property
    def labelled(self) -> list[tuple[float, str]]:
        labels = [f"{each:g}" for each in self.ticks] if self.is_log else tick_labels(self.ticks)
        return list(zip(map(self.place, self.ticks), labels, strict=True))


def axis_over(values: Iterable[float], start: float, end: float, *, is_log: bool = False, most: int = 6) -> Axis:
    """It holds every value that such an axis can."""
    shown = [each for each in values if isfinite(each) and each > (0 if is_log else -inf)] or [1]
    return Axis((log_ticks if is_log else ticks)(min(shown), max(shown), most), start, end, is_log)


def draw_across(drawing: Drawing[Any], axis: Axis, y: float, title: str = "") -> None:
    """It takes 24 points below `y`."""
    drawing.lines.append(Line((axis.start, y), (axis.end, y)))
    for x, label in axis.labelled:
        drawing.lines.append(Line((x, y), (x, y + 3)))
        drawing.texts.append(Text(x, y + 11, label, size=SIZE, align="center"))
    if title:
        drawing.texts.append(Text((axis.start + axis.end) / 2, y + 22, title, size=SIZE, align="center"))


def draw_upright(drawing: Drawing[Any], axis: Axis, x: float, title: str = "") -> None:
    """It takes 40 points to the left of `x`."""
    drawing.lines.append(Line((x, axis.start), (x, axis.end)))
    for y, label in axis.labelled:
        drawing.lines.append(Line((x - 3, y), (x, y)))
        drawing.texts.append(Text(x - 5, y + 2.6, label, size=SIZE, align="right"))
    if title:
        drawing.texts.append(
            Text(x - 32, (axis.start + axis.end) / 2, title, is_upright=True, size=SIZE, align="center")
        )
