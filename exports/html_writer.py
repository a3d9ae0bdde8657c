"""A table as an HTML fragment, styled by static/concord/tables.css."""

from html import escape

from exports.prose import Prose
from exports.table import Cell, Heading, Plain, Row, Table, as_cell
from exports.text import as_text
from exports.upright import symbol_columns, with_upright_headers


def to_html(table: Table) -> str:
    title = _text(table.title)
    head = "".join("<tr>" + "".join(map(_header, row)) + "</tr>" for row in with_upright_headers(table).head)
    body = "".join(_heading(row, table.width) if isinstance(row, Heading) else _row(row) for row in table.rows)
    notes = "".join(f"<li>{_text(str(note))}</li>" for note in (table.key, *table.notes) if note)
    style = " sheet-tidy" if table.tidy else " sheet-prose" if table.prose else ""
    if symbol_columns(table):
        style = " sheet-matrix"
    return (
        f'<div class="sheet{style}" role="region" aria-label="{title}" tabindex="0">'
        f'<table><caption class="visually-hidden">{title}</caption><thead>{head}</thead><tbody>{body}</tbody></table>'
        "</div>" + (f'<ul class="sheet-notes">{notes}</ul>' if notes else "")
    )


def prose_to_html(prose: Prose) -> str:
    passages = (
        f"<h2>{_text(each.heading)}</h2>" + "".join(f"<p>{_text(text)}</p>" for text in each.paragraphs)
        for each in prose.passages
    )
    return f'<div class="prose">{"".join(passages)}</div>'


def _text(value: Plain) -> str:
    return escape(as_text(value))


def _content(cell: Cell) -> str:
    text = f"<strong>{_text(cell.value)}</strong>" if cell.strong else _text(cell.value)
    return text + (f"<sup>{_text(cell.marks)}</sup>" if cell.marks else "")


def _header(cell: Cell) -> str:
    span = f' colspan="{cell.span}"' if cell.span > 1 else ""
    content = f'<span class="upright">{_content(cell)}</span>' if cell.upright else _content(cell)
    return f'<th scope="col"{span}>{content}</th>'


def _heading(row: Heading, width: int) -> str:
    rest = f'<td colspan="{width - 1}"></td>' if width > 1 else ""
    return f'<tr class="heading-{"minor" if row.minor else "major"}"><th scope="row">{_text(row.text)}</th>{rest}</tr>'


def _row(row: Row) -> str:
    name, *cells = map(as_cell, row)
    return f'<tr><th scope="row">{_content(name)}</th>{"".join(map(_cell, cells))}</tr>'


def _cell(cell: Cell) -> str:
    tone = f' class="tone-{escape(cell.tone)}"' if cell.tone else ""
    return f"<td{tone}>{_content(cell)}</td>"
