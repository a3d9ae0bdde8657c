"""A spreadsheet file as sheets of text, with each cell in the place where its program shows it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from references.readers.decoding import open_text
from references.readers.reading import Unreadable
from references.readers.rows import Row, text_grid
from references.readers.workbooks import COMPOUND_FILE, ZIP, xls_sheets, xlsx_sheets

MAX_BYTES = 20_000_000
MAX_CELLS = 500_000  # In all sheets together, counting the empty ones between values.
MAX_SHEETS = 100

Place = tuple[int, int]  # Row and column, from 0.


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    cells: list[list[str]]  # A rectangle. Every cell of a merged range has its text.
    continued: frozenset[Place] = field(default_factory=frozenset)  # The cells of merged ranges, after the first.

    def transposed(self) -> "Sheet":
        cells = [list(column) for column in zip(*self.cells, strict=True)]
        return Sheet(self.name, cells, frozenset((column, row) for row, column in self.continued))


@dataclass(frozen=True)
class Book:
    name: str
    sheets: list[Sheet]

    def sheet(self, name: str) -> Sheet:
        """A file of one sheet answers to any name, so that a mapping serves each reviewer's copy of a CSV file."""
        for sheet in self.sheets:
            if sheet.name == name or len(self.sheets) == 1:
                return sheet
        known = ", ".join(f"“{sheet.name}”" for sheet in self.sheets)
        raise Unreadable(f"The mapping names a sheet “{name}”, but {self.name} has only {known}.")


def read_book(name: str, content: bytes) -> Book:
    """Opens Excel, CSV or tab-separated text. A formula gives the value that was saved with it."""
    if len(content) > MAX_BYTES:
        raise Unreadable(f"{name} is larger than {MAX_BYTES // 10**6} MB. Import it in parts.")
    sheets: list[Sheet] = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "book"
        path.write_bytes(content)
        for sheet in _sheets(path, content, PurePath(name).stem) if content.strip() else ():
            sheets += [sheet] if sheet.cells else []
            _check_size(sum(len(each.cells) * len(each.cells[0]) for each in sheets))
            if len(sheets) > MAX_SHEETS:
                raise Unreadable(f"{name} has more than {MAX_SHEETS} sheets. Import it in parts.")
    if not sheets:
        raise Unreadable(f"{name} is empty.")
    return Book(name, sheets)


def _sheets(path: Path, content: bytes, stem: str) -> Iterator[Sheet]:
    if content.startswith(ZIP):
        yield from _xlsx(path)
    elif content.startswith(COMPOUND_FILE):
        yield from (Sheet(name, _rectangle(rows)) for name, rows in xls_sheets(path))
    else:
        with open_text(path) as text:
            grid = text_grid(text, lambda text: False)
            yield Sheet(stem, _rectangle([*grid.above, grid.header, *_spaced(grid.rows, len(grid.above) + 1)]))


def _spaced(rows: Iterable[Row], last: int) -> Iterator[list[str]]:
    """With empty rows put back, so that messages give the numbers that a spreadsheet program shows."""
    width = 0
    for row in rows:
        _check_size(row.number * (width := max(width, len(row.cells))))
        if "quotation" in row.problem:
            raise Unreadable(f"Row {row.number}: {row.problem}")
        yield from [[]] * (row.number - last - 1)
        yield row.cells
        last = row.number


def _xlsx(path: Path) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook

    texts = {name: _rectangle(rows) for name, rows in xlsx_sheets(path)}  # This also refuses an unsound file.
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name, rows in texts.items():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        margin = [""] * (sheet.start or (0, 0))[1]  # The library's rows begin at the first column that is used.
        cells = [margin + row for row in rows]
        continued: set[Place] = set()
        merged = 0
        for (top, left), (bottom, right) in (sheet.merged_cell_ranges or []) if cells else []:
            down, across = range(top, min(bottom + 1, len(cells))), range(left, min(right + 1, len(cells[0])))
            _check_size(merged := merged + len(down) * len(across))
            for row, column in list(product(down, across))[1:]:
                cells[row][column] = cells[top][left]
                continued.add((row, column))
        yield Sheet(name, cells, frozenset(continued))


def _rectangle(rows: Iterable[list[str]]) -> list[list[str]]:
    kept: list[list[str]] = []
    width = height = 0
    for row in rows:
        cells = [cell.replace("\0", "").strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        kept.append(cells)
        if cells:
            width, height = max(width, len(cells)), len(kept)
            _check_size(width * height)
    return [row + [""] * (width - len(row)) for row in kept[:height]]


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(
            f"This file has more than {MAX_CELLS:,} cells. Delete stray cells far from the table, or import in parts."
        )
