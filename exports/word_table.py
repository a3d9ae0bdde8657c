"""A table as WordprocessingML.

It is written as text, since python-docx's calls for a cell take time in proportion to the whole table. Word refuses
properties that are out of order: they follow the sequences of CT_TblPr, CT_TcPr, CT_PPr and CT_RPr in ECMA-376.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from itertools import accumulate

from docx.oxml.ns import nsdecls

from exports.colours import HEADER, HEADING, RULE, TONES
from exports.paging import placed
from exports.table import Cell, Heading, Plain, as_cell
from exports.text import as_text
from exports.widths import shown
from exports.word_layout import LETTER, LONGEST_UPRIGHT, PADDING, Part, bold_width

LEFT, CENTRED = "Table Text", "Table Text Centred"  # Paragraph styles, which the document must have.
TWIPS = 20  # In a point.
MOST_UNBROKEN_LINES = 12  # A taller row may run over a page.

_BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="{RULE[1:]}"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_MARGINS = "".join(f'<w:{side} w:w="{PADDING * TWIPS}" w:type="dxa"/>' for side in ("left", "right"))
_TEXT = '<w:t xml:space="preserve">'
_NOT_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")  # Besides control characters. Text from a PDF can have them.
_MINUS = re.compile(r"(?<=[ (\[=])-(?=\.?\d)")  # A line that broke after it would leave a positive number.


def xml_text(value: Plain) -> str:
    return _NOT_XML.sub("\ufffd", as_text(value))


def table_xml(part: Part) -> str:
    table = part.table
    widths = [int(width * TWIPS) for width in part.widths]
    edges = [0, *accumulate(widths)]
    align = "top" if table.prose else "center"

    @cache
    def opening(column: int, span: int, fill: str, align: str, keeps: bool, is_upright: bool = False) -> str:
        style = LEFT if table.prose or is_upright or not column else CENTRED
        return (
            f'<w:tc><w:tcPr><w:tcW w:w="{edges[column + span] - edges[column]}" w:type="dxa"/>'
            + (f'<w:gridSpan w:val="{span}"/>' if span > 1 else "")
            + (f'<w:shd w:val="clear" w:color="auto" w:fill="{fill[1:]}"/>' if fill else "")
            + ('<w:textDirection w:val="btLr"/>' if is_upright else "")
            + (f'<w:vAlign w:val="{align}"/>' if align != "top" else "")
            + f'</w:tcPr><w:p><w:pPr><w:pStyle w:val="{style.replace(" ", "")}"/>{"<w:keepNext/>" * keeps}</w:pPr>'
        )

    def header(cells: Sequence[Cell]) -> str:
        found = "".join(
            opening(column, cell.span, HEADER, "center" if cell.upright else "bottom", True, cell.upright)
            + _content(cell._replace(strong=True))
            for column, cell in placed(cells)
        )
        # Word does not make a row taller for upright text.
        tall = max((min(bold_width(shown(cell)), LONGEST_UPRIGHT) for cell in cells if cell.upright), default=0)
        height = f'<w:trHeight w:val="{int((tall + 2 * PADDING) * TWIPS)}" w:hRule="atLeast"/>' if tall else ""
        return _row(found, f"<w:cantSplit/>{height}<w:tblHeader/>")

    def heading(row: Heading) -> str:
        start = opening(0, len(widths), "" if row.minor else HEADING, "top", True)
        return _row(start + _run(row.text, "<w:i/>" if row.minor else "<w:b/>") + "</w:p></w:tc>", "<w:cantSplit/>")

    def body(entries: Iterable[Plain | Cell]) -> str:
        cells = list(placed(map(as_cell, entries)))
        found = [opening(at, cell.span, TONES.get(cell.tone, ""), align, False) + _content(cell) for at, cell in cells]
        filled = sum(cell.span for _, cell in cells)
        found += [opening(at, 1, "", align, False) + _content(Cell(None)) for at in range(filled, len(widths))]
        may_break = any(_is_tall(cell.value, part.widths[at]) for at, cell in cells)
        return _row("".join(found), "" if may_break else "<w:cantSplit/>")

    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{edges[-1]}" w:type="dxa"/>'
        f'<w:tblBorders>{_BORDERS}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{_MARGINS}</w:tblCellMar>'
        f'<w:tblLook w:val="0620"/><w:tblCaption w:val="{escape(xml_text(table.title)[:255])}"/></w:tblPr><w:tblGrid>'
        + "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        + "</w:tblGrid>"
        + "".join(map(header, table.head))
        + "".join(heading(row) if isinstance(row, Heading) else body(row) for row in table.rows)
        + "</w:tbl>"
    )


def _is_tall(value: Plain, width: float) -> bool:
    return isinstance(value, str) and len(value) * LETTER / width + value.count("\n") > MOST_UNBROKEN_LINES


def _row(cells: str, properties: str) -> str:
    return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"


def _content(cell: Cell) -> str:
    marks = _run(cell.marks, '<w:vertAlign w:val="superscript"/>') if cell.marks else ""
    return _run(cell.value, "<w:b/>" if cell.strong else "") + marks + "</w:p></w:tc>"


def _run(value: Plain, look: str) -> str:
    text = escape(xml_text(value), quote=False)
    if not text:
        return ""
    if "-" in text:
        text = _MINUS.sub(f"</w:t><w:noBreakHyphen/>{_TEXT}", text)
    text = text.replace("\n", f"</w:t><w:br/>{_TEXT}").replace("\t", f"</w:t><w:tab/>{_TEXT}")
    return f"<w:r>{f'<w:rPr>{look}</w:rPr>' if look else ''}{_TEXT}{text}</w:t></w:r>"
