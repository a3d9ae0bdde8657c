"""The cells of an Excel workbook, as text."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from pathlib import Path

from references.readers.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from references.readers.reading import Unreadable

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Holds an .xls or a .doc, or any Office file that has a password.

Sheets = Iterator[tuple[str, Iterator[list[str]]]]

_FILLED_CELL = re.compile(rb"""c\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*+(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"[<:]c(?:>|\s(?![^<>]*?\br=)[^<>]*+>)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr=["'](\d{1,12}))?""")
_SHARED_USE = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>")
_DAMAGED = "This Excel workbook or zip archive is damaged or cut short (truncated). Download or export it again."
_TOO_LARGE = f"This workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Save it as CSV, or in parts."


def xlsx_sheets(path: Path) -> Sheets:
    from python_calamine import CalamineWorkbook

    try:
        _check_archive(path)
        with path.open("rb") as file:  # Given a path, the library would go by its extension.
            workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height:
                yield name, map(_texts, sheet.iter_rows())
    except (Unreadable, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`, and zipfile raises a dozen kinds.
        raise Unreadable(_DAMAGED) from error


def xls_sheets(path: Path) -> Sheets:
    # Not calamine, which trusts the sizes in a damaged .xls and ends the process when it cannot allocate them.
    import xlrd

    try:
        workbook = xlrd.open_workbook(path, logfile=io.StringIO(), ragged_rows=True, use_mmap=False)
    except Exception as error:
        raise Unreadable(
            "This is a Word document, or an Excel workbook that is damaged, cut short or has a password. "
            "Export the records again, as RIS or CSV."
        ) from error
    for sheet in workbook.sheets():
        yield sheet.name, map(_texts, map(sheet.row_values, range(sheet.nrows)))


def _texts(cells: Iterable[object]) -> list[str]:
    return [cell if isinstance(cell, str) else _text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)


def _check_archive(path: Path) -> None:
    """Refuses what is no workbook, and what would take too much memory to open."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" not in names:
            raise Unreadable(_other_archive(names))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(_TOO_LARGE)
        shared = next((name for name in names if name.lower() == "xl/sharedstrings.xml"), None)
        lengths = [len(text) for text in _SHARED_END.split(archive.read(shared))] if shared else []
        size = 0
        for name in names:
            if name != shared and b"sheetData" in (content := archive.read(name)):
                _check_extent(content)
                # One long text can be used by a million cells, and each gets a copy.
                size += sum(lengths[use] for use in map(int, _SHARED_USE.findall(content)) if use < len(lengths))
        if size > MAX_UNPACKED_BYTES:
            raise Unreadable(_TOO_LARGE)


def _check_extent(sheet: bytes) -> None:
    letters, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    columns = max(map(_column_number, letters), default=0)
    if _UNPLACED_CELL.search(sheet):  # A cell that gives no place follows the one before.
        numbers = _ROW.findall(sheet)
        rows = max(rows, *(int(number or 0) for number in numbers), 0) + numbers.count(b"")
        columns += max(len(_UNPLACED_CELL.findall(row)) for row in sheet.split(b"row>"))
    if rows * columns > MAX_CELLS:
        raise Unreadable(
            f"A sheet reaches to row {rows:,} and column {columns:,}, which is more than {MAX_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _other_archive(names: list[str]) -> str:
    if "word/document.xml" in names:
        return "This is a Word document, not an export. Export the records from the database, as RIS for example."
    if "content.xml" in names or "xl/workbook.bin" in names or "Index/Document.iwa" in names:
        return "This is an OpenDocument, Numbers or binary Excel file. Save it as .xlsx or CSV."
    if any(name.lower().endswith((".enl", ".eni", ".myd")) for name in names):
        return "This is an EndNote library, not an export. In EndNote, choose File > Export, as XML or RIS."
    return "This is a zip archive, not an export. Unpack it, and choose the files inside."
