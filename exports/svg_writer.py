"""A drawing as SVG inside a page, which needs no drawing library. A bar is shown by its colour, without hatching."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from exports.colours import TONES
from exports.drawing import (
    FAINT,
    FONT_SIZE,
    MARK_SIZE,
    Disc,
    Drawing,
    Mark,
    Point,
    Rectangle,
    Shape,
    T,
    Text,
    curve,
    diamond,
    square,
)
from exports.text import as_text

PIXELS = 1.6  # To a point, so that a journal's small print can be read on a screen.
_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}
_DASHES = ' stroke-dasharray="3 1.5"'


class Inline(NamedTuple):
    """What the template `_drawing.html` shows."""

    title: str
    svg: str


def inline(drawing: Drawing[Any]) -> Inline:
    return Inline(drawing.title, to_svg(drawing))


def to_svg(drawing: Drawing[T], address: Callable[[T | None], str] | None = None) -> str:
    """`address` gives the link of the texts that are about one thing. With none, a screen reader gets one image."""
    width, height = drawing.width, drawing.height
    role = "" if address else f' role="img" aria-label="{escape(as_text(drawing.title))}"'
    parts = [
        f'<svg viewBox="0 0 {width:g} {height:g}" width="{width * PIXELS:.0f}" height="{height * PIXELS:.0f}"{role} '
        f'font-family="Arial, Helvetica, Liberation Sans, sans-serif" font-size="{FONT_SIZE}" '
        'text-rendering="geometricPrecision" stroke-linejoin="round">',
        *_graphics(drawing),
    ]
    for about, texts in groupby(drawing.texts, lambda each: each.about):
        words, link = "".join(map(_text, texts)), address(about) if address else ""
        parts.append(f'<a href="{escape(link)}">{words}</a>' if link else words)
    return "".join([*parts, "</svg>"])


def _graphics(drawing: Drawing[Any]) -> Iterator[str]:
    for box in drawing.rectangles:
        yield _shape(Shape(_corners(box), box.fill, "" if box.fill else "black", is_dashed=box.is_dashed))
    for arrow in drawing.arrows:
        yield _shape(curve(arrow.shaft)) + _shape(Shape(arrow.head, "black", ""))
    for is_faint, colour, weight in ((True, FAINT, 0.4), (False, "black", 0.7)):
        if path := "".join(f"M{_points(line[:2])}" for line in drawing.lines if line.is_faint is is_faint):
            yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{weight}"/>'
    for box, look in drawing.bars:
        yield _shape(Shape(_corners(box), TONES.get(look.tone, "white")))
    yield from map(_shape, drawing.shapes)
    yield from map(_mark, drawing.marks)


def _corners(box: Rectangle) -> list[Point]:
    return [(box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)]


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def _shape(shape: Shape | Disc) -> str:
    look = f'fill="{shape.fill or "none"}"' + f' fill-opacity="{shape.opacity}"' * (shape.opacity < 1)
    if isinstance(shape, Disc):
        place = f'cx="{shape.x:.2f}" cy="{shape.y:.2f}" r="{shape.radius:.2f}"'
        return f'<circle {place} {look} stroke="black" stroke-width="0.5"/>'
    if shape.stroke:
        look += f' stroke="{shape.stroke}" stroke-width="{shape.weight}"' + _DASHES * shape.is_dashed
    return f'<{"polygon" if shape.is_closed else "polyline"} points="{_points(shape.points)}" {look}/>'


def _mark(mark: Mark) -> str:
    x, y, fill, half = mark.x, mark.y, TONES.get(mark.look.tone, "white"), MARK_SIZE / 2
    outline: Shape | Disc = Disc(x, y, half, fill)
    if mark.shape == "square":
        outline = square(x, y, MARK_SIZE * 0.9, fill)._replace(stroke="black")
    elif mark.shape == "diamond":
        outline = diamond(x - half, x, x + half, y, MARK_SIZE, fill)
    symbol: Text[None] = Text(x, y + 2.7, mark.look.symbol, size=7.5, is_title=True)
    return _shape(outline) + (_text(symbol) if symbol.words else "")


def _text(text: Text[Any]) -> str:
    look = _ANCHORS["center" if text.is_title else text.align]
    look += ' font-weight="700"' * (text.is_title or text.is_bold)
    if text.size != FONT_SIZE:
        look += f' font-size="{text.size}"'
    if text.is_upright:
        look += f' transform="rotate(-90 {text.x:.2f} {text.y:.2f})"'
    # The space parts a link's rows for a screen reader.
    return f'<text x="{text.x:.2f}" y="{text.y:.2f}"{look}>{escape(as_text(text.words))} </text>'
