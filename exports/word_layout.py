"""How a table is laid out on A4 pages in Word: which way up, in how many parts, and how wide. All is in points."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from exports.drawing import FONT_SIZE, text_width
from exports.paging import page_breaks, parts, placed
from exports.table import Table
from exports.upright import with_upright_headers
from exports.widths import SQUEEZE, Need, body_columns, reading_width, shared_out, shown, words

SHORT_SIDE, LONG_SIDE, MARGIN = 595.3, 841.9, 42.5
PORTRAIT, LANDSCAPE = SHORT_SIDE - 2 * MARGIN, LONG_SIDE - 2 * MARGIN
TYPE_SIZE = 8
PADDING = 3  # On each side of a cell.
LETTER = TYPE_SIZE / 2  # The mean width of one, in running text.
WIDEST_WORD = 90  # A longer one, such as an address, is broken.
WIDEST_LABEL = 200
LONGEST_UPRIGHT = 150  # A longer header takes more lines, side by side.
MOST_STRETCH = 1.5  # For columns that are scanned, which are hard to follow when far apart.


class Part(NamedTuple):
    table: Table
    widths: Sequence[float]


class Layout(NamedTuple):
    is_landscape: bool
    parts: Sequence[Part]


def lay_out(table: Table) -> Layout:
    table = with_upright_headers(table)
    needs = _needs(table)
    if not table.prose:
        needs = _evened(needs)
    least = [need.least for need in needs]
    if sum(need.least + need.best for need in needs) / 2 <= PORTRAIT:
        return Layout(False, [Part(table, _widths(needs, PORTRAIT, table.prose))])
    breaks = page_breaks(table.head[0], least, LANDSCAPE)
    shares = [[needs[0], *needs[start:end]] for start, end in pairwise([1, *breaks, len(needs)])]
    widths = [_widths(share, LANDSCAPE, table.prose) for share in shares]
    return Layout(True, list(map(Part, parts(table, breaks), widths)))


@lru_cache(maxsize=4096)
def bold_width(text: str) -> float:
    """Arial Bold is a little narrower than the font that `text_width` allows for."""
    return 0.96 * text_width(text) * TYPE_SIZE / FONT_SIZE


def _widest_word(texts: Iterable[str]) -> float:
    longest = nlargest(5, set(words(" ".join(texts))), key=lambda word: (len(word), word))
    return min(max(map(bold_width, longest), default=0), WIDEST_WORD)


def _needs(table: Table) -> list[Need]:
    columns = body_columns(table)
    least = [max(0.94 * _widest_word(set(texts)), TYPE_SIZE) for texts in columns]
    best = [LETTER * reading_width(texts) for texts in columns]
    if not table.prose:
        best[0] = min(LETTER * max(map(len, columns[0]), default=0) + LETTER, WIDEST_LABEL)
    for row in table.head:
        for start, cell in placed(row):
            text = shown(cell)
            # A long header gets about four lines, and a merged one shares its needs among its columns.
            word = max(_widest_word([text]), min(LETTER * len(text) / 4, WIDEST_WORD))
            if cell.upright:
                word = 1.25 * TYPE_SIZE * math.ceil(bold_width(text) / LONGEST_UPRIGHT)
            for column in range(start, start + cell.span):
                least[column] = max(least[column], (word + 2 * PADDING) / cell.span - 2 * PADDING)
    return [
        Need(max(low, SQUEEZE * high, min(high, 11 * LETTER)) + 2 * PADDING, max(low, high) + 2 * PADDING)
        for low, high in zip(least, best, strict=True)
    ]


def _evened(needs: list[Need]) -> list[Need]:
    """Columns that are scanned look best when alike, so the narrow ones would like the usual width."""
    usual = median_high(need.best for need in needs[1:] or needs)
    return [needs[0], *(Need(need.least, max(need.best, usual)) for need in needs[1:])]


def _widths(needs: Sequence[Need], page: float, fills_page: bool) -> list[float]:
    return shared_out(needs, page if fills_page else min(page, MOST_STRETCH * sum(need.best for need in needs)))
