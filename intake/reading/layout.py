"""Finds which way round a sheet is, and where its headers are."""

from typing import NamedTuple

from intake.reading.book import Sheet
from intake.reading.headers import Headers
from intake.reading.mapping import Orientation
from intake.reading.tables import Field, Table, item_and_value, table_of, turned

_SEARCHED = 30  # Rows, or columns, among which the headers are sought.
_SAMPLED = 300


class Layout(NamedTuple):
    orientation: Orientation
    header_rows: list[int]
    table: Table
    matches: dict[Field, str]

    @property
    def score(self) -> int:
        return len(set(self.matches.values()) - {""})


def find_layout(sheet: Sheet, headers: Headers, book_name: str) -> Layout:
    tried: list[Layout] = []
    for orientation in (Orientation.ROWS, Orientation.COLUMNS):
        cells = turned(sheet, orientation).cells[:_SEARCHED]
        counts = [sum(map(headers.is_header, set(row[:_SAMPLED]))) for row in cells]
        first, *others = sorted(range(len(cells)), key=lambda index: -counts[index])[:2]
        rivals = [index for index in (*others, first + 1) if index < len(cells) and 3 * counts[index] > counts[first]]
        for index in dict.fromkeys([first, *rivals]):
            rows = _header_rows(cells, index)
            table = table_of(sheet, orientation, rows)
            if orientation is Orientation.ROWS and _has_a_row_for_each_answer(table):
                return lay_out(sheet, Orientation.CELLS, rows, headers, book_name)
            if counts[index] > 1 or not tried:
                tried.append(_matched(sheet, orientation, rows, table, headers, book_name))
    return max(tried, key=lambda layout: layout.score)


def lay_out(sheet: Sheet, orientation: Orientation, rows: list[int], headers: Headers, book_name: str) -> Layout:
    return _matched(sheet, orientation, rows, table_of(sheet, orientation, rows), headers, book_name)


def _matched(
    sheet: Sheet, orientation: Orientation, rows: list[int], table: Table, headers: Headers, book_name: str
) -> Layout:
    names = " ".join([book_name, sheet.name, *table.titles[:5]])
    return Layout(orientation, rows, table, headers.match(table, names))


def _header_rows(cells: list[list[str]], own: int) -> list[int]:
    """With up to two rows of upper headers. A title is one text that starts at the table's edge, and marks are none."""
    rows = [own + 1]
    edge = next((at for at, text in enumerate(cells[own]) if text), 0)
    for index in range(own - 1, max(own - 3, -1), -1):
        texts = {text for text in cells[index] if len(text) > 1}
        is_title = len(texts) == 1 and any(cells[index][: edge + 1])
        if not texts or is_title or sum(len(text) == 1 for text in cells[index]) > len(texts):
            break
        rows.insert(0, index + 1)
    return rows


def _has_a_row_for_each_answer(table: Table) -> bool:
    found = item_and_value(table)
    if not found or found[0] is table.fields[0]:
        return False
    return len(table.fields[0].distinct) < sum(map(bool, found[0].values))
