"""How wide the columns of a table of prose should be."""

from exports.table import Heading, Table, as_cell
from exports.text import as_text

NARROWEST, WIDEST = 8, 70


def prose_widths(table: Table) -> list[int]:
    """In characters. Each fits its longest word, and grows more slowly than its text, so that rows stay low."""
    columns: list[list[str]] = [[] for _ in range(table.width)]
    for row in table.rows:
        for column, entry in zip(columns, [] if isinstance(row, Heading) else row, strict=False):
            column.append(as_text(as_cell(entry).value))
    names = [as_text(cell.value) if cell.span == 1 else "" for cell in table.head[-1] for _ in range(cell.span)]
    return [_width(name, texts) for name, texts in zip(names, columns, strict=True)]


def _width(name: str, texts: list[str]) -> int:
    lengths = sorted(max(map(len, text.split("\n"))) for text in texts if text)
    usual = lengths[len(lengths) * 4 // 5] if lengths else 0
    word = max((len(word) for text in {name, *texts} for word in text.split()), default=0)
    return max(NARROWEST, min(word + 1, 22), min(usual + 1, round(4.5 * usual**0.5), WIDEST))
