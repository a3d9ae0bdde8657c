import csv
import io
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exports.colours import TONES
from exports.csv_writer import to_csv, to_csv_archive
from exports.excel_writer import CUT, LONGEST_TEXT, TALLEST_ROW, to_excel
from exports.html_writer import to_html
from exports.table import Cell, Heading, Note, Table, tidy_table

PRINTED = Table(
    "ratings",
    "R&D <ratings>",
    [[Cell("Study"), Cell("Müller 2020", span=2)], [Cell("Type"), Cell("Dev"), Cell("Val")]],
    [Heading("Domain"), ["Risk", Cell("Low", "low", "*"), Cell("High", "high")]],
    key="Dev: development.",
    notes=[Note("Overridden.", "*")],
)
MATRIX = Table("matrix", "Matrix", [[Cell("Predictor"), *[Cell("Papadimitropoulos 2015")] * 30]], [["Age", *"x" * 30]])
FORMULAS = ["=1+1", "+1", "-1 or less", "@SUM(A1)", "{=A1}", " =1", "\t=1", "https://example.org"]
texts = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), min_size=1)


def column(*values):
    return tidy_table("values", "Values", ["value", "next"], [[value, 1] for value in values])


def csv_rows(table):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"), newline="")))


def workbook(*tables):
    return openpyxl.load_workbook(io.BytesIO(to_excel(tables)))


def excel_cells(*values):
    return workbook(column(*values)).active["A"][1:]


def wide(studies, span):
    head = [[Cell("Study"), *(Cell(f"Study {number}", span=span) for number in range(studies))]]
    return Table("wide", "Wide", head, [["Risk", *["High"] * studies * span]], "A key.", [Note("A note.")])


def test_csv_repeats_a_merged_header_and_has_no_marks_or_notes():
    assert csv_rows(PRINTED) == [
        ["Study", "Müller 2020", "Müller 2020"],
        ["Type", "Dev", "Val"],
        ["Domain", "", ""],
        ["Risk", "Low", "High"],
    ]


def test_csv_starts_with_the_mark_that_tells_excel_its_encoding():
    assert to_csv(PRINTED).startswith(b"\xef\xbb\xbf")


def test_csv_guards_formulas_and_leaves_negative_numbers_alone():
    rows = csv_rows(column("=1+1", "+1", "-1", "@a", "\t=1", Decimal("-1"), -1, "a=b"))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "'+1", "'-1", "'@a", "'\t=1", "-1", "-1", "a=b"]


@given(texts | st.text("'=-a \n\",", min_size=1))
def test_text_can_always_be_recovered_from_csv(text):
    written = csv_rows(column(text))[1][0]
    assert not written.lstrip().startswith(tuple("=+-@"))
    assert re.sub(r"^'(?=['\s]*[=+\-@])", "", written) == text


def test_an_archive_has_a_csv_for_each_table():
    archive = zipfile.ZipFile(io.BytesIO(to_csv_archive([PRINTED, column(1)])))
    assert archive.namelist() == ["ratings.csv", "values.csv"]
    assert archive.read("ratings.csv") == to_csv(PRINTED)


def test_numbers_keep_their_printed_precision():
    numbers = Decimal("0.720"), Decimal("0.72"), Decimal("-1.0"), Decimal("0.00000010"), 1
    assert [row[0] for row in csv_rows(column(*numbers))[1:]] == ["0.720", "0.72", "-1.0", "0.00000010", "1"]
    assert [(cell.value, cell.number_format) for cell in excel_cells(*numbers)] == [
        (0.72, "0.000"),
        (0.72, "0.00"),
        (-1, "0.0"),
        (1e-7, "0.00000000"),
        (1, "General"),
    ]


@pytest.mark.parametrize("number", ["1E+400", "1E-400", "12345678901234567890"])
def test_a_number_that_excel_would_alter_is_kept_as_text(number):
    assert excel_cells(Decimal(number))[0].value == number


def test_excel_keeps_text_as_text():
    awkward = [*FORMULAS, "007", "<r>a & b</r>"]
    assert [(cell.value, cell.data_type) for cell in excel_cells(*awkward)] == [(text, "s") for text in awkward]


@settings(max_examples=20)
@given(st.lists(texts, min_size=1))
def test_any_text_comes_back_from_excel(values):
    assert [cell.value for cell in excel_cells(*values)] == values


def test_control_characters_become_visible_in_every_format():
    text, shown = "a\x00b\x0bc\r\nd", "a␀b␋c\nd"
    assert csv_rows(column(text))[1][0] == excel_cells(text)[0].value == shown
    assert shown in to_html(column(text))


@pytest.mark.parametrize("text", ["a" * 40_000, "😀" * 20_000], ids=["letters", "pairs"])
def test_an_over_long_cell_says_that_it_was_cut(text):
    value = excel_cells(text)[0].value
    assert value.endswith(CUT)
    assert LONGEST_TEXT - 1 <= len(value.encode("utf-16-le")) // 2 <= LONGEST_TEXT
    assert csv_rows(column(text))[1][0] == text


def test_excel_merges_colours_freezes_and_is_set_up_to_print():
    sheet = workbook(PRINTED).active
    assert "B1:C1" in sheet.merged_cells
    assert sheet["C4"].fill.fgColor.rgb.lower().endswith(TONES["high"][1:])
    assert (sheet["B4"].value, sheet["B4"].number_format) == ("Low", '@"*"')
    assert (sheet.freeze_panes, sheet.print_title_rows, sheet.page_setup.orientation) == ("B3", "$1:$2", "portrait")
    assert [sheet["A6"].value, sheet["A7"].value] == ["Dev: development.", "* Overridden."]


def test_a_wide_table_breaks_its_pages_between_studies_and_keeps_its_notes_apart():
    book = workbook(wide(40, span=3))
    breaks = [each.id for each in book["wide"].col_breaks.brk]
    assert len(breaks) > 3
    assert all((column - 1) % 3 == 0 for column in breaks)
    assert book["wide"].print_title_cols == "$A:$A"
    assert book["wide-notes"]["A1"].value == "A note."


def test_a_study_wider_than_a_page_is_split():
    assert len(workbook(wide(1, span=50))["wide"].col_breaks.brk) == 2


def test_a_split_study_fills_the_first_page_and_is_named_on_each():
    head = [[Cell("Study"), Cell("Ames 2020", span=2), Cell("Bell 2021", span=24)]]
    sheet = workbook(Table("t", "T", head, [["Risk", *["High"] * 26]])).active
    assert [each.id for each in sheet.col_breaks.brk] == [21]
    assert {str(cells) for cells in sheet.merged_cells.ranges} == {"B1:C1", "D1:U1", "V1:AA1"}
    assert sheet["D1"].value == sheet["V1"].value == "Bell 2021"


@pytest.mark.parametrize(("name", "digits"), [("Johansson", 9.5), ("Mohammadi", 10.7), ("Papadimitropoulos", 16)])
def test_a_column_has_room_for_the_longest_word_of_its_header(name, digits):
    """`digits` is the name's width in Arial Bold."""
    head = [[Cell("Study"), Cell(f"{name} 2015"), Cell("Li 2020")]]
    columns = workbook(Table("t", "T", head, [["Risk", "Low", "Low"]])).active.column_dimensions
    assert (int(columns["B"].width) >= digits, int(columns["C"].width)) == (True, 9)


def test_a_long_note_is_kept_whole_over_several_rows():
    note = " ".join(f"word{number}" for number in range(3000))
    sheet = workbook(Table("t", "T", PRINTED.head, PRINTED.rows, notes=[Note(note)])).active
    assert " ".join(cell.value for cell in sheet["A"][5:]) == note


def test_excel_uses_the_colours_of_the_pages():
    css = (Path(__file__).parents[2] / "static/concord/site.css").read_text("utf-8")
    assert dict(re.findall(r"--(low|unclear|high): (#\w+)", css)) == TONES


def test_html_escapes_text_and_has_no_inline_style():
    html = to_html(PRINTED) + to_html(column("<script>"))
    assert '<th scope="col" colspan="2">Müller 2020</th>' in html
    assert '<td class="tone-low">Low<sup>*</sup></td>' in html
    assert "<li>* Overridden.</li>" in html
    assert not re.search("<script|<ratings|style=", html)


@pytest.mark.parametrize("is_prose", [False, True])
def test_a_printed_table_keeps_formulas_as_text_and_negative_numbers_as_numbers(is_prose):
    rows = [*([text, text] for text in FORMULAS), ["Intercept", Decimal("-0.50")], ["Change", -3], Heading("=A1")]
    table = Table("t", "T", [[Cell("=A"), Cell("@B")]], rows, "+ low risk", [Note("- high risk")], prose=is_prose)
    cells = [cell for row in workbook(table).active for cell in row if cell.value is not None]
    assert [cell.value for cell in cells if cell.data_type != "s"] == [-0.5, -3]
    assert {*FORMULAS, "=A", "@B", "=A1", "+ low risk", "- high risk"} <= {cell.value for cell in cells}
    fields = [field for row in csv_rows(table) for field in row]
    assert [field for field in fields if field.lstrip().startswith(tuple("=+-@"))] == ["-0.50", "-3"]


def test_text_too_tall_for_an_excel_row_is_merged_down_over_several():
    text = "\n".join(f"Line {number}" for number in range(100))
    sheet = workbook(Table("t", "T", [[Cell("A"), Cell("B")]], [["Long", text], ["Next", "x"]], prose=True)).active
    (merged,) = (cells for cells in sheet.merged_cells.ranges if cells.min_col == 2)
    heights = [sheet.row_dimensions[row].height for row in range(merged.min_row, merged.max_row + 1)]
    assert (sheet["B2"].value, sheet.cell(merged.max_row + 1, 1).value) == (text, "Next")
    assert max(heights) <= TALLEST_ROW
    assert sum(heights) >= 100 * 13


def test_upright_headers_keep_excel_columns_narrow():
    sheet = workbook(MATRIX).active
    assert (sheet["A1"].alignment.text_rotation, sheet["B1"].alignment.text_rotation) == (0, 90)
    assert sheet.column_dimensions["B"].width < 5


def test_only_a_matrix_has_upright_headers_on_a_page():
    assert [to_html(table).count('class="upright"') for table in (MATRIX, PRINTED)] == [30, 0]


@pytest.mark.parametrize(("columns", "is_split"), [(5, False), (12, True)])
def test_columns_of_prose_are_squeezed_onto_one_excel_page_where_that_is_enough(columns, is_split):
    table = Table("t", "T", [[Cell("Item")] * columns], [["some words " * 15] * columns], prose=True)
    assert bool(workbook(table).active.col_breaks.brk) is is_split


def test_a_column_has_room_for_the_longest_word_of_its_cells():
    sheet = workbook(Table("t", "T", [[Cell("Domain"), Cell("Type")]], [["Outcome", "Development"]])).active
    assert int(sheet.column_dimensions["B"].width) >= 11  # Its width in Arial, in digits.
