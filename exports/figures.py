"""Saving any figure as SVG, PNG or PDF. This loads matplotlib, so import it only for a download."""

import io
from collections import defaultdict
from collections.abc import Callable
from math import sqrt
from threading import Lock
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from exports.colours import TONES
from exports.drawing import FAINT, FONT_SIZE, MARK_SIZE, Bar, Disc, Drawing, Look, Mark, Point, Shape, Text

DPI = 300
MOST_PIXELS, LONGEST_SIDE = 40_000_000, 30_000  # A larger PNG gets fewer dots an inch.
_SHAPES = {"circle": ("o", 1), "square": ("s", 0.9), "diamond": ("D", 0.82)}  # Scaled to look equally large.
_FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")  # The last comes with matplotlib.
_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # People's text can have dollar signs.
    "svg.fonttype": "none",  # Text stays text, which a journal can edit.
    "pdf.fonttype": 42,  # TrueType, since many journals refuse Type 3.
    "hatch.linewidth": 0.4,
    "text.hinting": "no_hinting",  # Hinting is for screens, and slows a figure with many labels.
}
_drawing = Lock()  # matplotlib's settings and fonts are shared between threads.


def to_figure_file(draw: Callable[[Figure], None], extension: str, *, title: str) -> bytes:
    """`draw` gets an empty figure, and gives it its size."""
    installed = font_manager.get_font_names()
    fonts = [name for name in _FONTS if name in installed]
    # An SVG is drawn with its reader's fonts, and the generic family names them all there.
    style: dict[Any, Any] = _STYLE | {
        "font.sans-serif": list(_FONTS),
        "font.family": "sans-serif" if extension == "svg" else fonts,
    }
    output = io.BytesIO()
    with _drawing, rc_context(style):
        figure = Figure()
        draw(figure)
        width, height = figure.get_size_inches()
        dpi = int(min(DPI, sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height)))
        # Flat colours shrink well at a quick setting, and compressing is most of the time that a large PNG takes.
        options: dict[str, Any] = {"pil_kwargs": {"compress_level": 2}} if extension == "png" else {}
        figure.savefig(output, format=extension, dpi=dpi, metadata={"Title": title}, **options)
    return output.getvalue()


def paint(drawing: Drawing[Any], figure: Figure) -> None:
    figure.set_size_inches(drawing.width / 72, drawing.height / 72)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
    axes.set_axis_off()
    for box in drawing.rectangles:
        look: dict[str, Any] = {"facecolor": box.fill or "white", "edgecolor": "none" if box.fill else "black"}
        dashes = "--" if box.is_dashed else "-"
        axes.add_patch(Rectangle((box.x, box.y), box.width, box.height, linewidth=0.75, linestyle=dashes, **look))
    for arrow in drawing.arrows:
        axes.add_patch(Polygon(arrow.shaft, closed=False, fill=False, edgecolor="black", linewidth=0.75))
        axes.add_patch(Polygon(arrow.head, facecolor="black", edgecolor="none"))
    for is_faint, colour, width in ((True, FAINT, 0.4), (False, "black", 0.7)):
        if lines := [(line.start, line.end) for line in drawing.lines if line.is_faint is is_faint]:
            axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, zorder=1), autolim=False)
    _paint_bars(drawing.bars, axes)
    for shape in drawing.shapes:
        axes.add_artist(_patch(shape))
    _paint_marks(drawing.marks, axes)
    _paint_texts(drawing.texts, axes)


def _patch(shape: Shape | Disc) -> Artist:
    look: dict[str, Any] = {"facecolor": to_rgba(shape.fill, shape.opacity) if shape.fill else "none", "zorder": 1.5}
    if isinstance(shape, Disc):
        return Circle((shape.x, shape.y), shape.radius, edgecolor="black", linewidth=0.5, **look)
    look |= {"edgecolor": shape.stroke or "none", "linewidth": shape.weight, "joinstyle": "round"}
    return Polygon(shape.points, closed=shape.is_closed, linestyle="--" if shape.is_dashed else "-", **look)


def _paint_bars(bars: list[Bar], axes: Axes) -> None:
    shapes = defaultdict[Look, list[list[Point]]](list)
    for box, look in bars:
        shapes[look].append([(box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)])
    for look, corners in shapes.items():
        fill = TONES.get(look.tone, "white")
        bunch = PolyCollection(corners, facecolors=fill, edgecolors="#333333", linewidths=0.5, hatch=look.hatch)
        axes.add_collection(bunch, autolim=False)


def _paint_marks(marks: list[Mark], axes: Axes) -> None:
    """Marks that look alike are one artist, which a file stores once and then places."""
    places = defaultdict[tuple[Look, str], list[Point]](list)
    for mark in marks:
        places[mark.look, mark.shape].append((mark.x, mark.y))
    for (look, shape), points in places.items():
        xs, ys = zip(*points, strict=True)
        marker, scale = _SHAPES[shape]
        style: dict[str, Any] = {"linestyle": "none", "color": "black", "scalex": False, "scaley": False}
        fill = TONES.get(look.tone, "white")
        axes.plot(xs, ys, marker=marker, ms=MARK_SIZE * scale, markerfacecolor=fill, markeredgewidth=0.4, **style)
        if look.symbol:
            axes.plot(xs, ys, marker=_outline(look.symbol), ms=MARK_SIZE * 0.6, markeredgewidth=0, **style)


def _outline(symbol: str) -> Path:
    path = TextPath((0, 0), symbol, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    box = path.get_extents()
    return path.transformed(Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2))


def _paint_texts(texts: list[Text[Any]], axes: Axes) -> None:
    plain = []
    for text in texts:
        weight = "bold" if text.is_title or text.is_bold else "normal"
        align = "center" if text.is_title else text.align
        if (weight, align, text.is_upright) == ("normal", "left", False) and "\n" not in text.words:
            plain.append(text)
            continue
        look: dict[str, Any] = {"fontweight": weight, "horizontalalignment": align, "fontsize": text.size}
        axes.text(text.x, text.y, text.words, rotation=90 * text.is_upright, rotation_mode="anchor", **look)
    axes.add_artist(_PlainTexts(plain))


class _PlainTexts(Artist):
    """Lines that start at their place need no measuring, which is most of what a matplotlib Text costs."""

    zorder = 3

    def __init__(self, texts: list[Text[Any]]) -> None:
        super().__init__()
        self.texts = [text for text in texts if text.words]

    def draw(self, renderer: RendererBase) -> None:
        context = renderer.new_gc()
        fonts = {size: FontProperties(size=size) for size in {text.size for text in self.texts}}
        height = renderer.get_canvas_width_height()[1]
        for text in self.texts:
            x, y = self.get_transform().transform((text.x, text.y))
            renderer.draw_text(context, x, height - y if renderer.flipy() else y, text.words, fonts[text.size], 0)
        context.restore()
