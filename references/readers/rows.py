"""Any spreadsheet as a header and rows of text. It knows nothing of references."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from references.readers.decoding import open_text
from references.readers.entries import cut_short
from references.readers.limits import MAX_COLUMNS, MAX_FILE_BYTES
from references.readers.reading import Unreadable
from references.readers.workbooks import COMPOUND_FILE, ZIP, Sheets, xls_sheets, xlsx_sheets

IsHeading = Callable[[str], bool]

_SEPARATORS = {",": "CSV", ";": "CSV", "\t": "Tab-separated text", "|": "CSV"}
_QUOTED = re.compile(r'"(?=.*(?:,|""))(?:[^"]|"")*+"')
_SAMPLE = 60  # Rows among which the header is sought.


class Row(NamedTuple):
    number: int  # As a spreadsheet program shows it.
    cells: list[str]
    problem: str = ""


@dataclass
class Grid:
    format: str
    above: list[list[str]]  # Title rows.
    header: list[str]
    rows: Iterator[Row]  # None is empty, and none is shorter than the header.
    is_regular: bool = True  # Whether it looks like a table at all, as prose does not.
    other_sheets: list[str] = field(default_factory=list)  # Those that also have known headings.


@contextmanager
def open_grid(path: Path, is_heading: IsHeading = lambda text: False) -> Iterator[Grid]:
    """Opens CSV, tab-separated text or Excel. `is_heading` helps to find the header, the separator and the sheet."""
    with path.open("rb") as file:
        start = file.read(4)
    if start in (ZIP, COMPOUND_FILE):
        yield _workbook_grid(xlsx_sheets(path) if start == ZIP else xls_sheets(path), is_heading)
    else:
        with open_text(path) as text:
            yield text_grid(text, is_heading)


def text_grid(text: TextIO, is_heading: IsHeading, *, has_quoting: bool = True) -> Grid:
    csv.field_size_limit(MAX_FILE_BYTES)
    head = list(islice(text, 5 * _SAMPLE))
    head[:1] = [line.lstrip("\ufeff") for line in head[:1]]
    quote = '"' if has_quoting else None

    def fit(separator: str) -> tuple[int, float, int]:
        sample = [row for row in islice(csv.reader(head, delimiter=separator, quotechar=quote), _SAMPLE) if any(row)]
        width, rows = max(Counter(map(len, sample)).items(), key=lambda pair: (pair[0] > 1, pair[1]), default=(0, 0))
        known = max((sum(map(is_heading, row)) for row in sample), default=0)
        return known, rows / len(sample) if width > 1 else 0, width

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    lines = _Lines(chain(head, text))
    rows = _text_rows(lines, separator) if has_quoting else _unquoted_rows(lines, separator)
    grid = _grid(_SEPARATORS[separator], rows, is_heading)
    grid.is_regular = fits[separator][1] > 0.6
    grid.rows = _padded(_checked(grid.rows, grid.header, lines), len(grid.header))
    return grid


def _workbook_grid(sheets: Sheets, is_heading: IsHeading) -> Grid:
    best, most, named = None, -1, []
    for name, cells in sheets:
        grid = _grid("Excel", (Row(number, row) for number, row in enumerate(cells, 1)), is_heading)
        known = sum(map(is_heading, grid.header))
        if known > 1:
            named.append(name)
        if grid.header and known > most:
            best, most = (name, grid), known
    if best is None:
        raise Unreadable("This workbook is empty.")
    name, grid = best
    grid.other_sheets = [other for other in named if other != name]
    grid.rows = _padded(grid.rows, len(grid.header))
    return grid


def _grid(format: str, rows: Iterable[Row], is_heading: IsHeading) -> Grid:
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    sample = list(islice(filled, _SAMPLE))
    if not sample:
        return Grid(format, [], [], iter(()))
    known = [sum(map(is_heading, row.cells)) for row in sample]
    widths = [sum(1 for cell in row.cells if cell.strip()) for row in sample]
    at = next(index for index, width in enumerate(widths) if width >= 0.7 * max(widths))
    if max(known) > 1 or any(known[:at]):
        at = known.index(max(known))
    header = [cell.strip() for cell in sample[at].cells]
    if len(header) > MAX_COLUMNS:
        raise Unreadable(f"This spreadsheet has more than {MAX_COLUMNS:,} columns. Delete those that are not needed.")
    return Grid(format, [row.cells for row in sample[:at]], header, chain(sample[at + 1 :], filled))


class _Lines:
    """Remembers the lines of the row that is being read."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.taken: list[str] = []
        self.last = ""
        self.has_ended = False

    def __iter__(self) -> Iterator[str]:
        for self.last in self._lines:  # noqa: B020
            self.taken.append(self.last)
            yield self.last
        self.has_ended = True


def _unquoted_rows(lines: _Lines, separator: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        lines.taken.clear()
        yield Row(number, [_without_quotes(cell) for cell in line.rstrip("\n").split(separator)])


def _without_quotes(cell: str) -> str:
    """Excel adds them when it saves such a file again."""
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and _QUOTED.fullmatch(cell) else cell


def _text_rows(lines: _Lines, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    number = 0
    while not lines.has_ended:
        try:
            for cells in reader:
                number += 1
                lines.taken.clear()
                yield Row(number, cells)
        except csv.Error as error:
            if lines.has_ended:
                raise cut_short(f"row {number + 1}, in a quotation that is never closed") from error
            # Line by line, so that a stray quotation mark cannot swallow the rows after it.
            for line in lines.taken:
                number += 1
                cells = next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
                is_sound = len(lines.taken) == 1 and line.count('"') % 2 == 0
                yield Row(number, cells, "" if is_sound else "A quotation mark here or just above is not closed.")
            lines.taken.clear()


def _checked(rows: Iterator[Row], header: list[str], lines: _Lines) -> Iterator[Row]:
    """Text, unlike a workbook, can have rows that do not fit the header."""
    width = max((index for index, heading in enumerate(header, 1) if heading), default=0)
    row, short = None, 0
    for row in rows:
        count = len(row.cells)
        if count < width or any(map(str.strip, row.cells[len(header) :])):
            short += count < width
            problem = f"It has {count} cells where the header has {width}, so some may be missing or misplaced."
            yield row._replace(problem=row.problem or problem)
        else:
            yield row
    if row and short == 1 and len(row.cells) < width and not lines.last.endswith("\n"):
        raise cut_short(f"row {row.number}, which has {len(row.cells)} of {width} cells")


def _padded(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for row in rows:
        yield row if len(row.cells) >= width else row._replace(cells=row.cells + [""] * (width - len(row.cells)))
