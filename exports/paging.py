"""Splitting a wide table across pages, each of which repeats the first column."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from exports.table import Cell, Heading, Table, as_cell


def page_breaks(top: Sequence[Cell], widths: Sequence[float], page: float) -> list[int]:
    """The columns that start a new page. A merged header is kept whole, unless that leaves a page under half full."""
    edges = [0, *accumulate(widths)]
    room = page - widths[0]
    starts = list(accumulate(cell.span for cell in top))
    breaks = [1]
    while (limit := max(bisect_right(edges, edges[breaks[-1]] + room) - 1, breaks[-1] + 1)) < len(widths):
        half = (breaks[-1] + limit) / 2
        breaks.append(max((start for start in starts if half <= start <= limit), default=limit))
    return breaks[1:]


def split_at(breaks: Sequence[int], cells: Iterable[Cell]) -> Iterator[Cell]:
    """A merged cell that a page break would cut becomes one on each page, so that each page has its text."""
    start = 0
    for cell in cells:
        end = start + cell.span
        if cell.span == 1:
            yield cell
        else:
            cuts = [start, *(column for column in breaks if start < column < end), end]
            yield from (cell._replace(span=right - left) for left, right in pairwise(cuts))
        start = end


def placed(cells: Iterable[Cell]) -> Iterator[tuple[int, Cell]]:
    """Each cell, after the column where it starts."""
    column = 0
    for cell in cells:
        yield column, cell
        column += cell.span


def parts(table: Table, breaks: Sequence[int]) -> list[Table]:
    """A table for each page."""
    if not breaks:
        return [table]

    def cut(cells: Iterable[Cell]) -> list[list[Cell]]:
        first, *rest = split_at([1, *breaks], cells)
        pages = [[first] for _ in range(len(breaks) + 1)]
        for column, cell in placed(rest):
            pages[bisect_right(breaks, column + 1)].append(cell)
        return pages

    head = [cut(row) for row in table.head]
    rows = [row if isinstance(row, Heading) else cut(map(as_cell, row)) for row in table.rows]
    return [
        replace(
            table,
            head=[row[page] for row in head],
            rows=[row if isinstance(row, Heading) else row[page] for row in rows],
        )
        for page in range(len(breaks) + 1)
    ]
