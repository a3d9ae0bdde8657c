"""What a PRISMA diagram says: its boxes' lines and its notes, and the same as a table."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from exports.table import Cell, Heading, Note, Row, Table
from screening.flow import ArmCounts, Box, Flow, Source

TITLE = "PRISMA 2020 flow diagram"
TYPED, IMPORTED = "*", "†"
UNFINISHED = (Box.RECORDS_WAITING, Box.REPORTS_WAITING, Box.UNLINKED)
ARM_NAMES = ("Databases and registers", "Other methods")
_KINDS = {"database": "Databases", "register": "Registers", "other": "Other methods"}


class Line(NamedTuple):
    label: str
    number: int
    box: Box | None = None  # None for a line about studies, or a sum that has no list of its own.
    arm: int | None = None  # Where there are two.
    part: Source | str | None = None
    depth: int = 0
    marks: str = ""
    is_studies: bool = False

    @property
    def key(self) -> str:
        """Names its part in an address, which a long reason would not fit."""
        return sha256(repr(self.part).encode()).hexdigest()[:12] if self.part else ""


Lines = list[Line]


class Level(NamedTuple):
    """A box on an arm's trunk, and the boxes of what leaves the trunk after it."""

    trunk: Lines
    sides: list[Lines]


def levels(flow: Flow, index: int) -> list[Level]:
    arm, which = flow.arms[index], index if flow.arms[1:] else None

    def line(box: Box) -> Line:
        is_imported = flow.imported[{Box.SCREENED: box, Box.ASSESSED: Box.SOUGHT}.get(box, Box.REMOVED)]
        marks = TYPED * (box in flow.typed) + IMPORTED * bool(is_imported)
        return Line(box.label, arm[box], box, which, marks=marks)

    def if_any(*boxes: Box) -> Lines:
        return [line(box) for box in boxes if arm[box]]

    reasons = [Line(each, count, Box.EXCLUDED, which, each, 1) for each, count in arm.reasons.items()]
    found = [
        Level(
            [line(Box.IDENTIFIED), *_sources(arm, which)],
            [[line(Box.DUPLICATES), *if_any(Box.REMOVED)], if_any(Box.RECORDS_WAITING)],
        ),
        Level([line(Box.SCREENED)], [[line(Box.RECORDS_EXCLUDED)]]),
        Level([line(Box.SOUGHT)], [[line(Box.NOT_RETRIEVED)], if_any(Box.REPORTS_WAITING)]),
        Level(
            [line(Box.ASSESSED)],
            [[line(Box.EXCLUDED), *reasons], if_any(Box.ONGOING, Box.AWAITING), if_any(Box.UNLINKED)],
        ),
    ]
    return [Level(trunk, [each for each in sides if each]) for trunk, sides in found]


def _sources(arm: ArmCounts, which: int | None) -> Iterator[Line]:
    """They are grouped only where a kind has several, beside another kind."""
    for kind in (*_KINDS, ""):
        sources = {source: count for source, count in arm.sources.items() if source.kind == kind}
        is_grouped = 1 < len(sources) < len(arm.sources)
        if is_grouped:
            yield Line(_KINDS[kind], sum(sources.values()), depth=1)
        for source, count in sources.items():
            yield Line(source.name, count, Box.IDENTIFIED, which, source, 1 + is_grouped)


def included(flow: Flow) -> Lines:
    marks = TYPED * (Box.INCLUDED in flow.typed)
    lines = [Line("Studies included in review", flow.studies, marks=marks, is_studies=True)]
    if flow.unscreened_studies:
        lines.append(Line("With no report included by screening", flow.unscreened_studies, depth=1))
    if not flow.by_hand.included:
        return [*lines, Line(Box.INCLUDED.label, flow.reports, Box.INCLUDED, marks=marks)]
    return [
        *lines,
        Line(Box.INCLUDED.label, flow.reports),
        Line("From screening", flow.reports - flow.by_hand.included, Box.INCLUDED, depth=1),
        Line("Without screening", flow.by_hand.included, depth=1),
    ]


def by_hand(flow: Flow) -> Lines:
    hand = flow.by_hand
    if not hand.sought:
        return []
    lines = [Line("Reports added without screening", hand.sought, is_studies=True)]
    if hand.excluded:
        lines += [Line("Included", hand.included, depth=1), Line("Excluded", hand.excluded, depth=1)]
    return lines + [Line(reason, count, depth=2) for reason, count in hand.reasons.items()]


def all_lines(flow: Flow) -> Lines:
    found = [level for index in range(len(flow.arms)) for level in levels(flow, index)]
    return [line for trunk, sides in found for box in (trunk, *sides) for line in box] + by_hand(flow) + included(flow)


def notes(flow: Flow) -> list[Note]:
    found = [Note("From typed counts of work that was done elsewhere.", TYPED)] if flow.typed else []
    stages = {Box.SCREENED: "on titles and abstracts", Box.SOUGHT: "on full texts"}
    if imported := [f"{flow.imported[box]:,} {stage}" for box, stage in stages.items() if flow.imported[box]]:
        found.append(Note(f"Decisions imported from screening done elsewhere: {', and '.join(imported)}.", IMPORTED))
    if flow.late:
        found.append(Note(f"Among the excluded reports, {flow.late.total():,} left during data extraction."))
    return found


def counts_table(flow: Flow) -> Table:
    def row(line: Line) -> Row:
        return [Cell("\N{EM SPACE}" * line.depth + line.label, marks=line.marks), line.number]

    rows: list[Row | Heading] = []
    for index in range(len(flow.arms)):
        if flow.arms[1:]:
            rows.append(Heading(ARM_NAMES[index]))
        rows += [row(line) for trunk, sides in levels(flow, index) for box in (trunk, *sides) for line in box]
    if flow.arms[1:]:
        rows.append(Heading("Included"))
    rows += map(row, by_hand(flow) + included(flow))
    remarks = notes(flow) + [Note(each) for each in flow.warnings]
    return Table("prisma", "PRISMA 2020 counts", [[Cell("Box"), Cell("n")]], rows, notes=remarks)
