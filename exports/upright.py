"""Turning the headers of a matrix to read upwards, so that its columns can be as narrow as their symbols."""

from collections.abc import Sequence
from dataclasses import replace

from exports.paging import placed
from exports.table import Cell, Table
from exports.widths import body_columns, shown, words

LONGEST_SYMBOL = 3  # Characters.
MOST_LEVEL = 12  # As many columns as have room for a word each, across a page.


def symbol_columns(table: Table) -> set[int]:
    """Those that hold only symbols or small numbers, if they are too many for level headers."""
    if table.tidy or table.prose or not table.rows or table.width <= MOST_LEVEL:
        return set()
    columns = enumerate(body_columns(table)[1:], 1)
    found = {at for at, texts in columns if max(map(len, texts), default=0) <= LONGEST_SYMBOL}
    return found if len(found) > max(MOST_LEVEL, table.width / 2) else set()


def with_upright_headers(table: Table) -> Table:
    symbols = symbol_columns(table)
    return replace(table, head=[_turned(row, symbols) for row in table.head]) if symbols else table


def _turned(row: Sequence[Cell], symbols: set[int]) -> Sequence[Cell]:
    """A row is turned if a word in it is too wide. Its merged cells stay level where they have the room."""

    def is_cramped(cell: Cell) -> bool:
        return any(len(word) > LONGEST_SYMBOL * cell.span for word in words(shown(cell)))

    if not any(is_cramped(cell) for at, cell in placed(row) if at in symbols):
        return row
    return [cell._replace(upright=at in symbols and (cell.span == 1 or is_cramped(cell))) for at, cell in placed(row)]
