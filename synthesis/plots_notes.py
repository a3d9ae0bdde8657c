"""The small print of a plot: measuring it, marks for risk of bias, and the key and notes underneath."""

from collections.abc import Iterable

from exports.drawing import FONT_SIZE, Drawing, Look, Mark, Text, text_width, wrapped
from probast.definition import Rating
from synthesis.axes import SIZE

Plot = Drawing[None]

MARGIN, LINE = 8, 8.5
BASELINE = 2.6  # Below the middle of a line of text.
RISK_LOOKS = {
    Rating.LOW: Look(Rating.LOW, "+"),
    Rating.UNCLEAR: Look(Rating.UNCLEAR, "?"),
    Rating.HIGH: Look(Rating.HIGH, "−"),
    None: Look(),
}


def width_of(words: str) -> float:
    return text_width(words) * SIZE / FONT_SIZE


def lines_of(words: str, width: float, most: int | None = None) -> list[str]:
    """Past `most` lines it loses its middle, since a label's end is what tells it from its neighbours."""
    words = " ".join(words.split())
    lines = [words] if width_of(words) <= width else wrapped(words, width * FONT_SIZE / SIZE)
    if most is None or len(lines) <= most:
        return lines
    return [*lines[: most - 1], "…" + wrapped(words[::-1], (width - SIZE) * FONT_SIZE / SIZE)[0][::-1]]


def add_risk_key(plot: Plot, ratings: Iterable[Rating | None]) -> None:
    x, y, used = float(MARGIN), plot.height + 8, set(ratings)
    for rating, look in RISK_LOOKS.items():
        if rating in used:
            words = f"{rating.label} risk of bias" if rating else "No agreed rating"
            plot.marks.append(Mark(x + 5, y, look))
            plot.texts.append(Text(x + 13, y + BASELINE, words, size=SIZE))
            x += width_of(words) + 18
    plot.height += 14 * bool(used)


def finish(plot: Plot, notes: Iterable[str]) -> Plot:
    for note in filter(None, notes):
        for line in lines_of(note, plot.width - 2 * MARGIN):
            plot.height += 10
            plot.texts.append(Text(MARGIN, plot.height, line, size=SIZE))
    plot.height += MARGIN
    return plot


def nothing(title: str, why: str) -> Plot:
    return finish(Plot(title, 300, MARGIN), [why])
