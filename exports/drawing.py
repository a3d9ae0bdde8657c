"""A diagram or chart of shapes and text, in points from its top left corner. It needs no drawing library."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, Literal, NamedTuple, TypeVar
from unicodedata import east_asian_width

from exports.text import as_text

T = TypeVar("T")
Point = tuple[float, float]

FONT_SIZE, LEADING = 9, 11.5
MARK_SIZE = 9
FAINT = "#c4c4c4"


@dataclass(frozen=True)
class Rectangle:
    x: float
    y: float
    width: float
    height: float
    fill: str = ""  # One with no fill has an outline.
    is_dashed: bool = False

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> float:
        return self.x + self.width / 2

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True)
class Text(Generic[T]):
    x: float
    y: float  # Of its baseline.
    words: str
    is_title: bool = False  # Bold, and centred on its place.
    is_upright: bool = False  # It reads upwards.
    about: T | None = None
    size: float = FONT_SIZE
    is_bold: bool = False
    align: Literal["left", "center", "right"] = "left"


class Look(NamedTuple):
    """A colour, with what stands for it in greyscale."""

    tone: str = ""  # "low", "unclear" or "high". One with no tone is white.
    symbol: str = ""  # For a mark.
    hatch: str = ""  # For a bar, in matplotlib's notation.


class Mark(NamedTuple):
    x: float
    y: float
    look: Look
    shape: Literal["circle", "square", "diamond"] = "circle"


class Bar(NamedTuple):
    box: Rectangle
    look: Look


class Line(NamedTuple):
    start: Point
    end: Point
    is_faint: bool = False


class Shape(NamedTuple):
    """A polygon, or a curve if it is not closed. An empty colour is not painted."""

    points: Sequence[Point]
    fill: str = ""
    stroke: str = "black"
    is_closed: bool = True
    is_dashed: bool = False
    opacity: float = 1  # Of its fill.
    weight: float = 0.7  # Of its stroke.


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str = "white"
    opacity: float = 1


def curve(points: Sequence[Point], stroke: str = "black", *, is_dashed: bool = False, weight: float = 0.7) -> Shape:
    return Shape(points, stroke=stroke, is_closed=False, is_dashed=is_dashed, weight=weight)


def square(x: float, y: float, side: float, fill: str = "black") -> Shape:
    half = side / 2
    return Shape([(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)], fill, "")


def diamond(left: float, middle: float, right: float, y: float, height: float = 9, fill: str = "black") -> Shape:
    return Shape([(left, y), (middle, y - height / 2), (right, y), (middle, y + height / 2)], fill)


@dataclass(frozen=True)
class Arrow:
    points: tuple[Point, ...]  # Each stretch is level or plumb.

    def _back(self, along: float, across: float = 0) -> Point:
        (x0, y0), (x, y) = self.points[-2:]
        dx, dy = (x > x0) - (x < x0), (y > y0) - (y < y0)
        return x - along * dx + across * dy, y - along * dy + across * dx

    @property
    def shaft(self) -> list[Point]:
        return [*self.points[:-1], self._back(4)]

    @property
    def head(self) -> list[Point]:
        return [self.points[-1], self._back(6, 2.6), self._back(6, -2.6)]


@dataclass
class Drawing(Generic[T]):
    title: str
    width: float = 0
    height: float = 0
    rectangles: list[Rectangle] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    texts: list[Text[T]] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    shapes: list[Shape | Disc] = field(default_factory=list)  # In order, over the lines and under the marks.


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    if letter in "mwMW@%—" or east_asian_width(letter) in "WF":
        return 1
    if letter in " \u00a0fijlrtI.,:;'’()-/":
        return 0.35
    return 0.78 if letter.isupper() or not (letter.isascii() and letter.isalnum()) else 0.62


def text_width(text: str) -> float:
    """Generous, since the reader's font is not known: about that of DejaVu Sans, the widest that may stand in."""
    return FONT_SIZE * sum(map(_ems, text))


def wrapped(text: str, width: float, hanging: float = 0) -> list[str]:
    """Later rows are narrower by `hanging`. A word is broken only if it is wider than a row."""
    rows = [""]
    for word in as_text(text).split(" "):
        if rows[-1] and text_width(f"{rows[-1]} {word}") > width - hanging * bool(rows[1:]):
            rows.append("")
        addition = f" {word}" if rows[-1] else word
        if text_width(rows[-1] + addition) <= width - hanging * bool(rows[1:]):
            rows[-1] += addition
            continue
        for letter in addition:
            if text_width(rows[-1] + letter) > width - hanging * bool(rows[1:]):
                rows.append("")
            rows[-1] += letter
    return rows
