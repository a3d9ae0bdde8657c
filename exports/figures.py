"""Saving any figure as SVG, PNG or PDF. This loads matplotlib, so import it only for a download."""

import io
from collections.abc import Callable
from threading import Lock
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle

from exports.drawing import FONT_SIZE, Drawing

DPI = 300
_FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")  # The last comes with matplotlib.
_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # People's text can have dollar signs.
    "svg.fonttype": "none",  # Text stays text, which a journal can edit.
    "pdf.fonttype": 42,  # TrueType, since many journals refuse Type 3.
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
        figure.savefig(output, format=extension, dpi=DPI, metadata={"Title": title})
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
    for text in drawing.texts:
        look = {"fontweight": "bold", "horizontalalignment": "center"} if text.is_title else {}
        axes.text(text.x, text.y, text.words, rotation=90 * text.is_upright, rotation_mode="anchor", **look)
