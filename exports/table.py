"""A table, described once for every writer."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

Plain = str | int | Decimal | None  # A Decimal keeps the precision with which it was printed.


class Cell(NamedTuple):
    value: Plain
    tone: str = ""  # "low", "unclear" or "high".
    marks: str = ""  # Symbols that refer to the table's notes. CSV has no notes, and so no marks.
    span: int = 1  # Columns that a header cell covers.
    strong: bool = False
    upright: bool = False  # A header that reads upwards. The writers turn those of a matrix themselves.


class Heading(NamedTuple):
    """A row that only heads the rows below it."""

    text: str
    minor: bool = False


class Note(NamedTuple):
    text: str
    mark: str = ""

    def __str__(self) -> str:
        return f"{self.mark} {self.text}".strip()


Row = Sequence[Plain | Cell]


@dataclass(frozen=True)
class Table:
    name: str  # Names its sheet or file: at most 31 letters, digits, hyphens or underscores.
    title: str
    head: Sequence[Sequence[Cell]]
    rows: Sequence[Row | Heading]  # The first cell of each row names it.
    key: str = ""  # Explains abbreviations. Short enough to repeat on every printed page.
    notes: Sequence[Note] = ()
    prose: bool = False  # Its cells are read, not scanned: aligned left, in columns as wide as their text needs.
    tidy: bool = False  # For programs, not for print: one header row, then plain values and nothing else.

    @property
    def width(self) -> int:
        return sum(cell.span for cell in self.head[0])


def tidy_table(name: str, title: str, columns: Sequence[str], rows: Sequence[Sequence[Plain]]) -> Table:
    return Table(name, title, [[Cell(column) for column in columns]], rows, tidy=True)


def as_cell(entry: Plain | Cell) -> Cell:
    return entry if isinstance(entry, Cell) else Cell(entry)
