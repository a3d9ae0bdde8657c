"""How the ratings, and the answers to the signalling questions, divide among the evaluations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, groupby
from typing import NamedTuple

from consensus.agreed_types import AgreedReview
from consensus.values import BLANK, State
from exports.drawing import Bar, Line, Look, Rectangle, Text
from exports.small_print import BASELINE, MARGIN, SIZE, lines_of, width_of
from exports.table import Cell, Note, Row, Table
from exports.text import counted
from probast.definition import Rating, Signal
from probast.signals import OTHER, meaning_of, signal_of
from probast.tools import USUAL, Tool
from studies.kinds import EvaluationKind
from writeup import chart_parts as parts
from writeup.chart_parts import KINDS, LOOKS, RATINGS, UNANSWERED, Chart
from writeup.naming import Named
from writeup.provenance import provenance
from writeup.rating_cells import RatingCells
from writeup.rating_exports import name_for
from writeup.rating_rows import judgements

BAR, COLUMN, GAP = 10, 17, 12
WIDER = 8  # The column of blanks has a word for its heading, since a U would pass for Unclear.


class Answer(NamedTuple):
    code: str
    label: str
    short: str
    look: Look


class Share(NamedTuple):
    group: str
    label: str
    counts: dict[EvaluationKind, list[int]]  # In the order of the answers. Only for the kinds that are asked.


class Shares(NamedTuple):
    name: str
    title: str
    columns: tuple[str, str]  # What the groups and the labels are.
    answers: Sequence[Answer]
    rows: list[Share]
    totals: dict[EvaluationKind, int]
    notes: list[str]
    cells: RatingCells


_BLANK = Answer("", UNANSWERED, "blank", LOOKS[None])
_RATINGS = [*(Answer(each, each.label, LOOKS[each].symbol, LOOKS[each]) for each in RATINGS), _BLANK]
_SIGNALS = [
    Answer(Signal.YES, Signal.YES.label, "Y", LOOKS[Rating.LOW]),
    Answer(Signal.PROBABLY_YES, Signal.PROBABLY_YES.label, "PY", Look(Rating.LOW, hatch="|||")),
    Answer(Signal.NO_INFORMATION, Signal.NO_INFORMATION.label, "NI", LOOKS[Rating.UNCLEAR]),
    Answer(State.UNCLEAR, State.UNCLEAR.label, "U", Look(Rating.UNCLEAR, hatch="ooo")),
    Answer(Signal.PROBABLY_NO, Signal.PROBABLY_NO.label, "PN", Look(Rating.HIGH, hatch="\\\\\\")),
    Answer(Signal.NO, Signal.NO.label, "N", Look(Rating.HIGH, hatch="xxxxx")),
    Answer(State.NOT_APPLICABLE, State.NOT_APPLICABLE.label, "NA", Look(hatch="---")),
    Answer(OTHER, "Another answer", "O", Look(hatch="///")),
]


def _by_kind(evaluations: Sequence[Named]) -> dict[EvaluationKind, list[Named]]:
    return {kind: group for kind in KINDS if (group := [one for one in evaluations if one.evaluation.kind == kind])}


def _tally(codes: Iterable[str], answers: Sequence[Answer]) -> list[int]:
    found = Counter(codes)
    given = [found[answer.code] for answer in answers[:-1]]
    return [*given, found.total() - sum(given)]


def _caveats(groups: dict[EvaluationKind, list[Named]], keys: set[str]) -> list[str]:
    evaluations = [named for group in groups.values() for named in group]
    counts = {
        "Under correction, and counted as last agreed": sum(bool(one.part.reopened & keys) for one in evaluations),
        "Disputed, and counted": sum(one.evaluation.disputed for one in evaluations),
        "Only partly agreed, with the rest as unanswered": sum(bool(one.part.waiting & keys) for one in evaluations),
    }
    return [f"{words}: {counted(count, 'evaluation')}." for words, count in counts.items() if count]


def of_ratings(data: AgreedReview, tool: Tool = USUAL) -> Shares:
    cells = RatingCells(data, tool)
    groups, columns, rows = _by_kind(cells.evaluations), judgements(cells), []
    for each in columns:
        asked = _by_kind([one for one in cells.evaluations if each.applies(cells, one)])
        counts = {
            kind: _tally((each.rating(cells, one) or "" for one in group), _RATINGS) for kind, group in asked.items()
        }
        rows.append(Share(each.aspect.name, each.name, counts))
    totals = {kind: len(group) for kind, group in groups.items()}
    title, notes = f"Summary of {tool.subject}", _caveats(groups, {each.key for each in columns})
    return Shares("risk-of-bias-summary", title, ("Rating of", "Domain"), _RATINGS, rows, totals, notes, cells)


def of_questions(data: AgreedReview, tool: Tool = USUAL) -> Shares:
    cells = RatingCells(data, tool)
    questions = [(domain, item) for domain in cells.appraisal.domains for item in cells.appraisal.questions[domain.key]]
    possible = {meaning_of(option) for _, item in questions for option in item.options}
    possible |= {signal_of(item, one.cells.get(item.key, BLANK)) for _, item in questions for one in cells.evaluations}
    answers = [*(each for each in _SIGNALS if each.code in possible), _BLANK]
    groups, rows = _by_kind(cells.evaluations), []
    for domain, item in questions:
        asked = _by_kind([one for one in cells.evaluations if cells.is_asked(one, item)])
        counts = {
            kind: _tally((signal_of(item, one.cells.get(item.key, BLANK)) for one in group), answers)
            for kind, group in asked.items()
        }
        rows.append(Share(domain.title, item.title, counts))
    totals = {kind: len(group) for kind, group in groups.items()}
    title, notes = "Answers to the signalling questions", _caveats(groups, {item.key for _, item in questions})
    return Shares("signalling-questions", title, ("Domain", "Question"), answers, rows, totals, notes, cells)


def table(shares: Shares) -> Table:
    labels = [answer.label for answer in shares.answers]
    head = [*reversed(shares.columns), "Type", "Evaluations", *labels, *(f"{label}, %" for label in labels)]
    rows: list[Row] = []
    for kind in shares.totals:
        for share in shares.rows:
            if counts := share.counts.get(kind):
                total = sum(counts)
                percents = ((Decimal(100 * each) / total).quantize(Decimal("0.1"), ROUND_HALF_UP) for each in counts)
                rows.append([share.label, share.group, KINDS[kind], total, *counts, *percents])
    data, tool = shares.cells.data, shares.cells.tool
    notes = [*map(Note, shares.notes), *provenance(data, [tool.key])]
    return Table(name_for(tool, shares.name), f"{shares.title}: {data.title}", [[*map(Cell, head)]], rows, notes=notes)


def _without_idle_blanks(shares: Shares) -> Shares:
    if any(counts[-1] for row in shares.rows for counts in row.counts.values()):
        return shares
    rows = [row._replace(counts={kind: counts[:-1] for kind, counts in row.counts.items()}) for row in shares.rows]
    return shares._replace(answers=shares.answers[:-1], rows=rows)


def chart(shares: Shares) -> Chart:
    """A panel for each type of evaluation. The counts stand beside the bars, since a thin slice has no room."""
    drawn, shares = Chart(shares.title), _without_idle_blanks(shares)
    names = (words for row in shares.rows for words in (row.label, f"{row.group}  "))
    labels = min(150, max(map(width_of, names), default=0))
    numbers = _offsets(shares.answers)[-1]
    length = max(80, (480 - labels) / max(1, len(shares.totals)) - numbers - GAP)
    lefts = {kind: MARGIN + labels + 6 + place * (length + numbers + GAP) for place, kind in enumerate(shares.totals)}
    y = 20.0
    for group, rows in groupby(shares.rows if lefts else [], lambda row: row.group):
        drawn.texts.append(Text(MARGIN, y + 11, group, size=SIZE, is_bold=True))
        for left in lefts.values():
            heads = [*(each.short for each in shares.answers), "n"]
            _numbers(drawn, left + length, y + 8.4, heads, shares.answers, is_bold=True)
        y += 15
        for row in rows:
            lines = lines_of(row.label, labels, parts.MOST_LINES)
            height = parts.height_of(lines) + 3
            parts.write_lines(drawn, MARGIN, y + height / 2, lines)
            for kind, left in lefts.items():
                _bar(drawn, Rectangle(left, y + (height - BAR) / 2, length, BAR), row.counts.get(kind), shares.answers)
            y += height
    for kind, left in lefts.items():
        drawn.texts.append(Text(left, 16, f"{KINDS[kind]} ({shares.totals[kind]})", is_bold=True))
        drawn.lines.append(Line((left, y + 2), (left + length, y + 2)))
        for percent in (0, 50, 100):
            x = left + length * percent / 100
            drawn.lines.append(Line((x, y + 2), (x, y + 5)))
            drawn.texts.append(Text(x, y + 13, f"{percent}%", size=SIZE, align="center"))
        drawn.width, drawn.height = left + length + numbers + MARGIN, y + 14
    key = [(f"{each.label} ({each.short})", each.look) for each in shares.answers]
    meaning = "Numbers are evaluations, of the n that were asked." if lefts else ""
    return parts.finish(drawn, key, [meaning, *shares.notes, parts.left_out(shares.cells.data, shares.cells.tool.key)])


def _bar(drawn: Chart, box: Rectangle, counts: list[int] | None, answers: Sequence[Answer]) -> None:
    if counts is None:
        parts.write_lines(drawn, box.x, box.middle, ["Not asked"])
        return
    x = box.x
    for count, answer in zip(counts, answers, strict=True):
        if width := box.width * count / sum(counts):
            drawn.bars.append(Bar(Rectangle(x, box.y, width, box.height), answer.look))
            x += width
    _numbers(drawn, box.right, box.middle, [*map(str, counts), str(sum(counts))], answers)


def _offsets(answers: Sequence[Answer]) -> list[int]:
    """Where each column of numbers ends, with n last."""
    return list(accumulate([*(COLUMN + WIDER * (each is _BLANK) for each in answers), COLUMN]))


def _numbers(
    drawn: Chart, left: float, middle: float, texts: list[str], answers: Sequence[Answer], *, is_bold: bool = False
) -> None:
    for offset, words in zip(_offsets(answers), texts, strict=True):
        x = left + offset
        drawn.texts.append(Text(x, middle + BASELINE, words, size=SIZE, is_bold=is_bold, align="right"))
