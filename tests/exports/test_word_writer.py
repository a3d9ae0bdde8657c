import io
from decimal import Decimal

import docx
from docx.enum.section import WD_ORIENT
from hypothesis import given, settings
from hypothesis import strategies as st

from exports.colours import TONES
from exports.prose import Passage, Prose
from exports.table import Cell, Heading, Table
from exports.word_writer import prose_to_word, to_word
from tests.exports.test_writers import FORMULAS, MATRIX, PRINTED, texts, wide

# The sequences of ECMA-376, cut down to what a plain table can need.
ORDER = {
    "tbl": "tblPr tblGrid tr",
    "tblPr": "tblStyle tblW jc tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption",
    "tr": "trPr tc",
    "trPr": "cantSplit trHeight tblHeader",
    "tc": "tcPr p",
    "tcPr": "tcW gridSpan vMerge tcBorders shd noWrap tcMar textDirection vAlign",
    "pPr": "pStyle keepNext keepLines pageBreakBefore spacing ind jc rPr sectPr",
    "rPr": "b i color sz vertAlign",
}


def read(*tables):
    return docx.Document(io.BytesIO(to_word(tables)))


def grid(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def text_table(*values):
    return Table("t", "T", [[Cell("Item"), Cell("Text")]], [["x", value] for value in values], prose=True)


def test_a_table_reads_back_whole_with_its_caption_and_notes():
    document = read(PRINTED)
    assert grid(document.tables[0]) == [
        ["Study", "Müller 2020", "Müller 2020"],
        ["Type", "Dev", "Val"],
        ["Domain"] * 3,
        ["Risk", "Low*", "High"],
    ]
    assert [each.text for each in document.paragraphs] == ["R&D <ratings>", "Dev: development.", "* Overridden."]
    assert (document.core_properties.title, document.core_properties.language) == ("R&D <ratings>", "en-GB")
    assert document.sections[0].footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_headers_repeat_and_a_heading_stays_with_the_next_row():
    rows = read(PRINTED).tables[0].rows
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in rows] == [True, True, False, False]
    assert [row.cells[0].paragraphs[0].paragraph_format.keep_with_next for row in rows[2:]] == [True, None]


def test_a_tone_is_shading_and_a_mark_is_a_superscript():
    cell = read(PRINTED).tables[0].cell(3, 1)
    assert cell._tc.xpath("w:tcPr/w:shd/@w:fill") == [TONES["low"][1:]]
    assert [(run.text, run.font.superscript) for run in cell.paragraphs[0].runs] == [("Low", None), ("*", True)]


def test_only_a_tall_row_may_break_over_a_page():
    rows = read(text_table("Short", "Long text. " * 300)).tables[0].rows
    assert [bool(row._tr.xpath("w:trPr/w:cantSplit")) for row in rows[1:]] == [True, False]


def test_properties_are_in_the_order_that_word_requires():
    body = read(PRINTED, MATRIX, text_table("a\nb")).element.body
    for parent, order in ORDER.items():
        for element in body.xpath(f".//w:{parent}"):
            names = [child.tag.partition("}")[2] for child in element]
            assert names == sorted(names, key=order.split().index)


def test_each_table_is_on_a4_the_way_up_that_it_needs():
    sections = read(PRINTED, wide(11, span=2), PRINTED).sections
    assert [each.orientation for each in sections] == [WD_ORIENT.PORTRAIT, WD_ORIENT.LANDSCAPE, WD_ORIENT.PORTRAIT]
    assert [round(each.page_width.mm) for each in sections] == [210, 297, 210]


def test_a_wide_table_is_split_between_studies_into_parts_that_fit():
    document = read(wide(40, span=3))
    page, parts = document.sections[0], [grid(table) for table in document.tables]
    assert len(parts) > 3
    assert [name for part in parts for name in part[0][1:]] == [f"Study {each // 3}" for each in range(120)]
    assert {(part[0][0], part[1][0], len(part[0]) % 3) for part in parts} == {("Study", "Risk", 1)}
    for table in document.tables:
        assert sum(column.width for column in table.columns) <= page.page_width - page.left_margin - page.right_margin
    paragraphs = [each.text for each in document.paragraphs]
    assert sum("continued" in text for text in paragraphs) == len(parts) - 1
    assert (sum(text.startswith("A key.") for text in paragraphs), paragraphs.count("A note.")) == (len(parts), 1)


def test_a_matrix_of_symbols_has_upright_headers_and_so_fits_one_page():
    (table,) = read(MATRIX).tables
    assert [bool(cell._tc.xpath("w:tcPr/w:textDirection")) for cell in table.rows[0].cells] == [False] + [True] * 30


def test_awkward_text_and_numbers_are_shown_as_they_are():
    values = [*FORMULAS, "</w:t> & <b>", " two\nlines\t", Decimal("-0.720"), 0]
    assert [row[1] for row in grid(read(text_table(*values)).tables[0])[1:]] == list(map(str, values))


def test_characters_that_xml_cannot_hold_become_visible():
    text, shown = 'a\x00"\uffff' * 100, 'a␀"\ufffd' * 100
    document = read(Table("t", text, [[Cell(text)]], [Heading(text), [text]], key=text))
    assert grid(document.tables[0]) == [[shown]] * 3
    assert [each.text for each in document.paragraphs] == [shown] * 2


@settings(max_examples=15, deadline=None)
@given(st.lists(texts, min_size=1))
def test_any_text_comes_back_from_word(values):
    assert [row[1] for row in grid(read(text_table(*values)).tables[0])[1:]] == values


def test_a_table_with_no_rows_has_its_header():
    assert grid(read(Table("t", "T", [[Cell("Study")]], [])).tables[0]) == [["Study"]]


def test_prose_has_a_title_headings_and_paragraphs():
    document = docx.Document(io.BytesIO(prose_to_word(Prose("Methods", [Passage("R&D", ["p < 0.05", "Two\x0b"])]))))
    assert [(each.style.name, each.text) for each in document.paragraphs] == [
        ("Title", "Methods"),
        ("Heading 1", "R&D"),
        ("Normal", "p < 0.05"),
        ("Normal", "Two␋"),
    ]


def test_a_line_cannot_break_between_a_minus_and_its_number():
    text = "Follow-up of 3-5 years: -2.14 (-3.0 to -.5)"
    cell = read(text_table(text)).tables[0].cell(1, 1)
    assert (cell.text, len(cell._tc.xpath(".//w:noBreakHyphen"))) == (text, 3)
