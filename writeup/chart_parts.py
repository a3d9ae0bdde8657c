"""What the write-up's charts share: their looks, a long list set in panels, and the key and notes underneath."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Generic, NamedTuple, TypeVar

from consensus.agreed_types import AgreedReview
from exports.drawing import Bar, Drawing, Line, Look, Mark, Rectangle, Text
from exports.small_print import BASELINE, LINE, MARGIN, SIZE, lines_of, width_of
from exports.text import counted
from probast.definition import Rating
from studies.kinds import EvaluationKind
from writeup.rating_rows import SYMBOLS

T = TypeVar("T")
Chart = Drawing[None]

GUTTER, ROW = 14, 11
NARROWEST = 300
ONE_PANEL = 620  # A list as tall as this fits on a page with its headings and notes.
PAGE_SHAPE = 1.4  # Height over width.
MOST_LINES = 3

UNANSWERED = "Unanswered"
KINDS = {
    EvaluationKind.DEVELOPMENT: "Development",
    EvaluationKind.VALIDATION: "External validation",
    EvaluationKind.ACCURACY: "Index tests",
}
LOOKS = {
    None: Look(),
    Rating.LOW: Look(Rating.LOW, SYMBOLS[Rating.LOW], "+++"),
    Rating.UNCLEAR: Look(Rating.UNCLEAR, SYMBOLS[Rating.UNCLEAR], "..."),
    Rating.HIGH: Look(Rating.HIGH, SYMBOLS[Rating.HIGH], "/////"),
}
RATINGS = (Rating.LOW, Rating.UNCLEAR, Rating.HIGH)


def left_out(data: AgreedReview, form: str) -> str:
    asked = (each for study in data.studies for each in study.evaluations if each.kind in data.forms[form].kinds)
    missing = sum(form not in each.forms for each in asked)
    counts = [counted(missing, "evaluation")] if missing else []
    if bare := sum(not study.evaluations for study in data.studies):
        counts.append(f"{counted(bare, 'study', 'studies')} with no evaluations listed")
    return f"Left out, because {data.forms[form].title} is not agreed yet: {', and '.join(counts)}." if counts else ""


def write_lines(chart: Chart, x: float, middle: float, lines: Sequence[str]) -> None:
    first = middle + BASELINE - LINE * (len(lines) - 1) / 2
    chart.texts += [Text(x, first + LINE * place, line, size=SIZE) for place, line in enumerate(lines)]


def height_of(lines: Sequence[str]) -> float:
    return ROW + LINE * (len(lines) - 1)


class Listed(NamedTuple):
    heading: str
    label: str


@dataclass
class Panel(Generic[T]):
    left: float  # Where its labels start.
    x: float  # Where they end.
    bottom: float
    rows: list[tuple[float, T]] = field(default_factory=list)  # The middle of each.


def panels(chart: Chart, rows: Sequence[tuple[Listed, T]], *, top: float, body: float) -> list[Panel[T]]:
    """Writes the headings and labels in as many panels as give a page's shape, leaving `body` beside each label."""
    widest = 230 if len(rows) * ROW <= ONE_PANEL else 150
    labels = min(widest, max([90, *(width_of(listed.label) for listed, _ in rows)]))
    wraps = [lines_of(listed.label, labels, MOST_LINES) for listed, _ in rows]
    width, total = labels + 4 + body, sum(map(height_of, wraps))
    count = 1 if total <= ONE_PANEL else max(2, round(sqrt(total / (width * PAGE_SHAPE))))
    found: list[Panel[T]] = []
    done, heading = 0.0, ""
    for (listed, value), lines in zip(rows, wraps, strict=True):
        if done >= total * len(found) / count:
            left = MARGIN + len(found) * (width + GUTTER)
            found.append(Panel(left, left + labels + 4, top))
        panel = found[-1]
        if listed.heading != heading or not panel.rows:
            words = f"{heading}, continued" if listed.heading == heading else listed.heading
            chart.texts.append(Text(panel.left, panel.bottom + 11, words, size=SIZE, is_bold=True))
            panel.bottom += 15
            chart.lines.append(Line((panel.left, panel.bottom - 1), (panel.left + width, panel.bottom - 1)))
            heading = listed.heading
        height = height_of(lines)
        write_lines(chart, panel.left, panel.bottom + height / 2, lines)
        panel.rows.append((panel.bottom + height / 2, value))
        panel.bottom += height
        chart.lines.append(Line((panel.left, panel.bottom), (panel.left + width, panel.bottom), is_faint=True))
        done += height
    chart.width = 2 * MARGIN + len(found) * (width + GUTTER) - GUTTER
    chart.height = max((panel.bottom for panel in found), default=0)
    return found


def finish(chart: Chart, key: Iterable[tuple[str, Look | Mark]], notes: Iterable[str]) -> Chart:
    """Adds the key and the notes below what is drawn. A `Look` in the key is a bar's."""
    chart.width = max(chart.width, NARROWEST)
    if not (chart.marks or chart.bars or chart.texts):
        key, notes = [], ["Nothing to show yet.", *notes]
    if LOOKS[None] not in [*(each.look for each in chart.marks), *(each.look for each in chart.bars)]:
        key = [(words, each) for words, each in key if LOOKS[None] != (each if isinstance(each, Look) else each.look)]
    x, y = float(MARGIN), chart.height + 14
    for words, sample in key:
        room = 22 if isinstance(sample, Look) else 13
        if x + room + width_of(words) > chart.width - MARGIN:
            x, y = MARGIN, y + 14
        if isinstance(sample, Look):
            chart.bars.append(Bar(Rectangle(x, y - 5, 18, 10), sample))
        else:
            chart.marks.append(sample._replace(x=x + 5, y=y))
        write_lines(chart, x + room, y, [words])
        x += room + width_of(words) + 8
    y += 6 * (x > MARGIN) - 10 * (x == MARGIN)
    for note in filter(None, notes):
        for line in lines_of(note, chart.width - 2 * MARGIN):
            y += 10
            write_lines(chart, MARGIN, y, [line])
    chart.height = y + 4 + MARGIN
    return chart


def rating_key(suffix: str = "", missing: str = UNANSWERED) -> list[tuple[str, Look | Mark]]:
    return [(each.label + suffix if each else missing, Mark(0, 0, LOOKS[each])) for each in (*RATINGS, None)]
