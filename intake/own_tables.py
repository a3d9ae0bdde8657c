"""Recognises Concord's own `data` export, and opens it as tables of text."""

import io
import re
import zipfile
from decimal import Decimal
from pathlib import PurePosixPath

from exports.csv_writer import unguarded
from intake.reading.book import MAX_BYTES, Book, Sheet, read_book
from references.readers.reading import Unreadable
from references.readers.workbooks import ZIP

Rows = list[dict[str, str]]
LONG = "data"  # The one table of the CSV file, which has a row for each answer.
MAX_UNPACKED_BYTES = 5 * MAX_BYTES

_LONG_COLUMNS = {
    "study_id",
    "study",
    "evaluation_id",
    "form",
    "section",
    "row_id",
    "variable",
    "state",
    "text",
    "number",
}
_SHEETS = {"studies", "codebook", "notes"}


def own_tables(name: str, content: bytes) -> dict[str, Rows] | None:
    """By sheet, or None for any other spreadsheet."""
    is_zip = content.startswith(ZIP)
    if is_zip and (members := _csv_members(name, content)):
        return {key: _rows(read_book(f"{key}.csv", text).sheets[0], is_guarded=True) for key, text in members.items()}
    book = read_book(name, content)
    heads = {sheet.name: set(sheet.cells[0]) for sheet in book.sheets}
    if len(heads) == 1 and set(book.sheets[0].cells[0]) >= _LONG_COLUMNS:
        return {LONG: _rows(book.sheets[0], is_guarded=True)}
    if not (heads.keys() >= _SHEETS and "study_id" in heads["studies"] and {"sheet", "column"} <= heads["codebook"]):
        return None
    if is_zip:
        _restore_decimals(book, content)
    return {sheet.name: _rows(sheet, is_guarded=False) for sheet in book.sheets}


def _csv_members(name: str, content: bytes) -> dict[str, bytes]:
    """They may be in a folder, as when the archive was unpacked and packed again."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            paths = {PurePosixPath(each.filename): each for each in archive.infolist()}
            found = {path.stem: each for path, each in paths.items() if path.suffix == ".csv" and path.name[0] != "."}
            if not found.keys() >= _SHEETS:
                return {}
            if sum(each.file_size for each in found.values()) <= MAX_UNPACKED_BYTES:
                return {key: archive.read(each) for key, each in found.items()}
    except Exception as error:  # zipfile raises a dozen kinds.
        raise Unreadable(f"{name} is damaged, cut short or has a password. Download or save it again.") from error
    raise Unreadable(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")


def _rows(sheet: Sheet, *, is_guarded: bool) -> Rows:
    head, *body = sheet.cells
    return [dict(zip(head, map(unguarded, row) if is_guarded else row, strict=True)) for row in body if any(row)]


def _restore_decimals(book: Book, content: bytes) -> None:
    """Excel holds 0.720 as 0.72 with a format of three decimals, which only openpyxl reports."""
    from openpyxl import load_workbook

    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.sheets:
        if not any(column == "number" or column.endswith("_state") for column in sheet.cells[0]):
            continue
        for texts, cells in zip(sheet.cells, workbook[sheet.name].iter_rows(max_col=len(sheet.cells[0])), strict=False):
            for at, cell in enumerate(cells):
                if texts[at] and type(cell.value) in (int, float):
                    number, shown = Decimal(texts[at]), re.fullmatch(r"0\.(0+)", cell.number_format or "")
                    padded = f"{number:.{len(shown[1])}f}" if shown else f"{number:f}"
                    texts[at] = padded if Decimal(padded) == number else f"{number:f}"
