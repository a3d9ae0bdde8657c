"""Tables and running text as Word documents."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from docx import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from exports.prose import Prose
from exports.table import Table
from exports.word_layout import LONG_SIDE, MARGIN, SHORT_SIDE, TYPE_SIZE, lay_out
from exports.word_table import CENTRED, LEFT, table_xml, xml_text

FONT, LANGUAGE = "Arial", "en-GB"
NOTE = "Table Note"
PROSE_MARGIN = 72
# The size of type, and the space before and after, in points.
_STYLES = {
    "Normal": (10.5, 0, 8),
    "Title": (16, 0, 12),
    "Heading 1": (12, 14, 4),
    "Caption": (10, 0, 6),
    "Footer": (TYPE_SIZE, 0, 0),
    LEFT: (TYPE_SIZE, 1.5, 1.5),
    CENTRED: (TYPE_SIZE, 1.5, 1.5),
    NOTE: (TYPE_SIZE, 4, 0),
}


def to_word(tables: Iterable[Table]) -> bytes:
    """Each table has a section of its own, and so its own way up."""
    tables = list(tables)
    document = _document(tables[0].title if tables else "")
    for number, table in enumerate(tables):
        layout = lay_out(table)
        _set_page(document.add_section() if number else document.sections[0], layout.is_landscape, MARGIN)
        for index, part in enumerate(layout.parts, 1):
            is_last = index == len(layout.parts)
            continued = f" (continued, part {index} of {len(layout.parts)})" if index > 1 else ""
            caption = document.add_paragraph(xml_text(table.title) + continued, "Caption")
            caption.paragraph_format.page_break_before = index > 1
            caption._p.addnext(parse_xml(table_xml(part)))
            key = table.key if is_last or not table.notes else f"{table.key} The notes follow the last part.".strip()
            if key or not table.notes:  # Word needs a paragraph after a table, even with nothing to say.
                document.add_paragraph(xml_text(key), NOTE)
        style = document.styles[NOTE].style_id
        for note in table.notes:
            paragraph = document.add_paragraph()
            paragraph._p.style = style  # Finding a style by name is slow, and there can be a note for each column.
            if note.mark:
                paragraph.add_run(xml_text(note.mark)).font.superscript = True
            paragraph.add_run(" " * bool(note.mark) + xml_text(note.text))
    return _saved(document)


def prose_to_word(prose: Prose) -> bytes:
    document = _document(prose.title)
    _set_page(document.sections[0], False, PROSE_MARGIN)
    document.styles["Normal"].paragraph_format.line_spacing = 1.15
    document.add_paragraph(xml_text(prose.title), "Title")
    for passage in prose.passages:
        document.add_heading(xml_text(passage.heading))
        for text in passage.paragraphs:
            document.add_paragraph(xml_text(text))
    return _saved(document)


def _document(title: str) -> Any:
    document = Document()
    about = document.core_properties
    about.title, about.language = xml_text(title)[:255], LANGUAGE  # A property holds no more.
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), LANGUAGE)
    settings = document.settings.element
    # python-docx starts from a file of Word 2010, which would open in "Compatibility Mode".
    settings.xpath("w:compat/*[@w:name='compatibilityMode']")[0].set(qn("w:val"), "15")
    settings.find(qn("w:zoom")).set(qn("w:percent"), "100")  # The schema requires it.
    _set_styles(document.styles)
    footer = document.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for words, field in ("Page ", "PAGE"), (" of ", "NUMPAGES"):
        footer.add_run(words)
        number = OxmlElement("w:fldSimple", {qn("w:instr"): field})
        number.append(footer.add_run("1")._r)  # Its last result, which is worked out again for each page.
        footer._p.append(number)
    return document


def _set_styles(styles: Any) -> None:
    for name, (size, before, after) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for fonts in style.element.xpath("w:rPr/w:rFonts"):
            fonts.attrib.clear()  # A theme's font would win over a named one.
        style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    styles[CENTRED].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Caption"].paragraph_format.keep_with_next = True


def _set_page(section: Any, is_landscape: bool, margin: float) -> None:
    section.orientation = WD_ORIENT.LANDSCAPE if is_landscape else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = map(Pt, sorted((SHORT_SIDE, LONG_SIDE), reverse=is_landscape))
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(margin)
    section.header_distance = section.footer_distance = Pt(margin / 2)


def _saved(document: Any) -> bytes:
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()
