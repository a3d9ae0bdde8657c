"""The small print of a plot: marks for risk of bias, and the key and notes underneath."""

from collections.abc import Iterable

from exports.drawing import Drawing, Look, Mark, Text
from exports.small_print import BASELINE, MARGIN, SIZE, lines_of, width_of
from probast.definition import Rating

Plot = Drawing[None]

RISK_LOOKS = {
    Rating.LOW: Look(Rating.LOW, "+"),
    Rating.UNCLEAR: Look(Rating.UNCLEAR, "?"),
    Rating.HIGH: Look(Rating.HIGH, "−"),
    None: Look(),
}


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
