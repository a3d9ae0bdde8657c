"""How wide the columns of a table should be, in characters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exports.table import Cell, Heading, Table
from exports.text import as_text

NARROWEST, WIDEST = 8, 70
SQUEEZE = 0.6  # How much of the width that reads best a column of text can do with.


class Need(NamedTuple):
    least: float
    best: float


def shown(cell: Cell) -> str:
    return as_text(cell.value) + cell.marks


def body_columns(table: Table) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in range(table.width)]
    for row in table.rows:
        for column, entry in zip(columns, [] if isinstance(row, Heading) else row, strict=False):
            column.append(shown(entry) if isinstance(entry, Cell) else as_text(entry))
    return columns


def words(text: str) -> list[str]:
    """The pieces that a line cannot break within."""
    return text.replace("-", "- ").split()


def reading_width(texts: Sequence[str]) -> int:
    """It grows more slowly than the column's text, so that rows stay low."""
    lengths = sorted(max(map(len, text.split("\n"))) for text in texts if text)
    if not lengths:
        return 0
    usual = lengths[len(lengths) * 4 // 5]
    for_usual = min(usual + 1, 4.5 * usual**0.5)
    for_fullest = min(lengths[-1] + 1, 2 * max(map(len, texts)) ** 0.5)  # One full cell sets the height of its row.
    return min(int(max(for_usual, for_fullest)), WIDEST)


def prose_widths(table: Table, word_width: Callable[[str], int], narrowest: int, widest: int) -> list[int]:
    """Each fits its longest word. Together they are stretched, or squeezed if that is enough, to lie between these."""
    names = [as_text(cell.value) if cell.span == 1 else "" for cell in table.head[-1] for _ in range(cell.span)]
    needs = [_need(word_width(name), texts) for name, texts in zip(names, body_columns(table), strict=True)]
    best = sum(need.best for need in needs)
    if sum(need.least for need in needs) > widest:
        return [int(need.best) for need in needs]
    return list(map(int, shared_out(needs, min(max(best, narrowest), widest))))


def _need(header: int, texts: list[str]) -> Need:
    word = max((len(word) for text in set(texts) for word in text.split()), default=0)
    least, best = max(NARROWEST, header, min(word + 1, 22)), reading_width(texts)
    return Need(max(least, SQUEEZE * best), max(least, best))


def shared_out(needs: Sequence[Need], room: float) -> list[float]:
    """Spare room goes first to the columns that would read better for it, and then to all alike."""
    least, best = sum(need.least for need in needs), sum(need.best for need in needs)
    if best <= room:
        return [need.best * room / best for need in needs]
    if least >= room:
        return [need.least * room / least for need in needs]
    return [need.least + (need.best - need.least) * (room - least) / (best - least) for need in needs]
