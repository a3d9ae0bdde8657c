"""How wide the columns of a table should be, in characters."""

from collections.abc import Sequence

from exports.table import Cell, Heading, Table
from exports.text import as_text

NARROWEST, WIDEST = 8, 70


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
    usual = lengths[len(lengths) * 4 // 5] if lengths else 0
    return min(usual + 1, round(4.5 * usual**0.5), WIDEST)


def prose_widths(table: Table) -> list[int]:
    """Each also fits its longest word."""
    names = [as_text(cell.value) if cell.span == 1 else "" for cell in table.head[-1] for _ in range(cell.span)]
    return [_width(name, texts) for name, texts in zip(names, body_columns(table), strict=True)]


def _width(name: str, texts: list[str]) -> int:
    word = max((len(word) for text in {name, *texts} for word in text.split()), default=0)
    return max(NARROWEST, min(word + 1, 22), reading_width(texts))
