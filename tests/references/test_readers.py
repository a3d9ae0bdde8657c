import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.readers.authors import normal_authors
from references.readers.files import read_file
from references.readers.latex import from_latex
from references.readers.limits import MAX_FIELD_LENGTH, MAX_FILE_BYTES
from references.readers.plain import plain_line
from references.readers.reading import Unreadable
from references.readers.rows import open_grid
from tests.references.test_readers_samples import SAMPLES


@pytest.fixture
def read(tmp_path):
    def read(content, mapping=None):
        (tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / "export", mapping)

    return read


def archive(name):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as file:
        file.writestr(name, "x")
    return output.getvalue()


def workbook(*sheets, **cells):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for place, value in cells.items():
            sheet[place] = value
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("given_as", "expected"),
    [
        ("Fable AB, van Tale H, O'Myth J Jr.", "Fable, A. B.; van Tale, H.; O'Myth, J., Jr"),
        ("Fable A.B., Tale J.-P.", "Fable, A. B.; Tale, J.-P."),
        ("Fable, A. and Tale, Hanna M.", "Fable, A.; Tale, Hanna M."),
        ("Fable, A., Tale, H.M.", "Fable, A.; Tale, H. M."),
        ("A. B. Fable; H. van Tale", "Fable, A. B.; van Tale, H."),
        ("van Tale, Hanna M", "van Tale, Hanna M"),
        ("Fable, Ann (12345678900)", "Fable, Ann"),
        ("Fable AB, Example Study Group", "Fable, A. B.; Example Study Group"),
        ("Society for Ifs and Buts UK", "Society for Ifs and Buts UK"),
        ("[No author name available]", ""),
    ],
)
def test_authors_get_one_form_and_keep_it(given_as, expected):
    assert normal_authors(given_as) == normal_authors(expected) == expected


def test_markup_goes_but_comparisons_stay():
    assert plain_line("CO<inf>2</inf> &amp;lt; 5\x00, p<a and q>b, R&D") == "CO2 < 5, p<a and q>b, R&D"


def test_latex_becomes_text_and_bare_signs_stay():
    assert from_latex(r"{\'E}t\'{e} $\alpha_1$ {\ss} 5% of $3 \& $4 {\textless} ~9") == "Été α1 ß 5% of $3 & $4 < ~9"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@given(word=st.text("abcéüñßØ’–µ°±", min_size=1, max_size=6))
def test_a_tiny_file_is_decoded_rightly(tmp_path_factory, encoding, word):
    path = tmp_path_factory.getbasetemp() / "tiny"
    path.write_text(f"title\nZü{word}\n", encoding)
    assert read_file(path).entries[0].title == f"Zü{word}"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"SQLite format 3\x00", "EndNote or Zotero library"),
        (archive("word/document.xml"), "Word"),
        (archive("search.ris"), "zip archive, not an export"),
        (archive("My.enl"), "EndNote library"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Word document, or an Excel"),
        ("\n<!DOCTYPE html><html>Sign in</html>", "sign-in page"),
        ("Dear team,\nHere are the results.\nRegards\n", "not an export"),
        ('<!DOCTYPE xml [<!ENTITY a "b">]><xml>&a;</xml>', "declares entities"),
        ("<feed/>", "neither"),
        ("title,year\n", "no records"),
        ('title,year\nOne,2020\n"Tw', "cut short.*row 3"),
        ("title,year,doi\nOne,2020,\nTwo,20", "cut short.*row 3"),
        (SAMPLES["medline"][:-14], "cut short.*record 2"),
        (workbook([["title"], ["One"]])[:-40], "cut short"),
        (workbook([["title"], ["One"]], XFD1000000="x"), "stray cell"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_without_usable_records_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match="larger than 500 MB"):
        read_file(tmp_path / "big")


def test_too_many_records_are_refused(read, monkeypatch):
    monkeypatch.setattr("references.readers.entries.MAX_RECORDS", 2)
    assert len(read("title\na\nb\n").entries) == 2
    with pytest.raises(Unreadable, match="more than 2 records"):
        read("title\na\nb\nc\n")


def test_a_workbook_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr("references.readers.workbooks.MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(Unreadable, match="unpacks"):
        read(workbook([["title"]] + [["long " * 2000]] * 20))


@pytest.mark.parametrize(
    ("content", "titles", "position"),
    [
        ("TY  - JOUR\nTI  - A\nTY  - JOUR\nTI  - B\nER  -\n", "AB", "record 1, line 1"),
        ("TY  - JOUR\nTI  - A\nER  -\nTI  - B\nER  -\n", "AB", "record 2, line 4"),
        ("TY  - JOUR\nER  -\nTY  - JOUR\nTI  - B\nER  -\n", "B", "record 1, line 1"),
        ("@book{a,\nnote={x {y},\ntitle={A},\n}\n@book{b,\ntitle={B}\n}\n", "AB", "record 1, line 1"),
        ('year,title\n1,"A\n2,"B"\n3,C\n', "ABC", "row 2"),
        ("title,year\nA,x,2020\nB,2021\n", "AB", "row 2"),
        (f"title,notes\nA,{'x' * (MAX_FIELD_LENGTH + 1)}\n", "A", "row 2"),
        (workbook([["title", "year"], ["A", 1]], [["title", "year"], ["B", 1]]), "A", "sheet “Sheet2”"),
    ],
    ids=range(8),
)
def test_damage_is_reported_and_the_rest_is_read(read, content, titles, position):
    reading = read(content)
    assert "".join(entry.title for entry in reading.entries) == titles
    assert reading.damage[0].position == position


def test_a_record_without_a_title_or_a_plausible_year_is_no_damage(read):
    reading = read("TY  - JOUR\nAU  - Fable, A.\nPY  - 9999\nER  -\n")
    assert (reading.entries[0].title, reading.entries[0].year, reading.damage) == ("", None, [])


def test_screening_notes_are_kept_whole(read):
    notes = 'RAYYAN-INCLUSION: {"Ann"=>"Excluded"} | RAYYAN-LABELS: a,b'
    assert read(f"TY  - JOUR\nTI  - A\nN1  - {notes}\nER  -\n").entries[0].notes == notes
    assert read("Title,Notes,Tags\nA,Wrong design,Later\n").entries[0].notes == "Wrong design\nLater"


def test_an_unknown_spreadsheet_is_read_through_a_mapping(read):
    content = "Artikel,Jahr,Von,Bis\nOdds,2020,3,9\n"
    unknown = read(content)
    assert (unknown.needs_mapping, unknown.entries, unknown.columns[0].examples) == (True, [], ["Odds"])
    (entry,) = read(content, ["title", "year", "pages", "pages"]).entries
    assert (entry.title, entry.year, entry.pages) == ("Odds", 2020, "3-9")


def test_confirming_the_recognised_columns_changes_nothing(read):
    content = 'Authors,Author full names,Title,Page start,Page end,Art. No.\nFable A.,"Fable, Ann",Odds,3,9,e1\n'
    reading = read(content)
    assert read(content, [column.field for column in reading.columns]).entries == reading.entries


def test_a_workbook_gives_its_search_and_whole_numbers(read):
    reading = read(workbook([["SEARCH QUERY", "odds:ti"], [], ["Title", "Volume", "PUI"], ["Odds", 3.0, "L1"]]))
    assert (reading.query, reading.source, reading.entries[0].volume) == ("odds:ti", "Embase", "3")


def test_any_spreadsheet_can_be_read_as_rows(tmp_path):
    (tmp_path / "table").write_text("Ratings\n\nstudy;rating;reason\nFable 2020;low;\n;;\nTale 2021;high;few, old\n")
    with open_grid(tmp_path / "table") as grid:
        assert grid.header == ["study", "rating", "reason"]
        assert [(row.number, row.cells[1]) for row in grid.rows] == [(4, "low"), (6, "high")]


def test_mixed_scripts_stay_as_they_are(read):
    assert read("title\nZü 舱己窥粗 Ж 𝛼\n").entries[0].title == "Zü 舱己窥粗 Ж 𝛼"


def test_an_accent_far_into_a_file_is_decoded_rightly(read):
    assert read(b"title\n" + (b"x" * 999 + b"\n") * 1000 + b"Z\xfcrich\n").entries[-1].title == "Zürich"


def test_numbers_with_thousands_marks_are_read_whole(read):
    (entry,) = read('title,year,pmid\nA,"2,020",30 922 926\n').entries
    assert (entry.year, entry.pmid) == (2020, "30922926")


@pytest.mark.parametrize(
    "content",
    [
        'Key,Item Type,Publication Year,Author,Title,Publication Title,Extra\nK,book,2020,"Fable, A.",Odds,J Ex,x\n',
        "Document Title,Authors,Publication Title,Publication Year,IEEE Terms\nOdds,A. Fable,J Ex,2020,\n",
        'Title,StoreId,Authors,pubdate,pubtitle\nOdds,1,"Fable, A.",Mar 2020,J Ex\n',
        "TITLE,Odds\nAUTHOR NAMES,Fable A.\nSOURCE,J Ex (2020) 3:1 (10-19). Date of Publication: 2020\n",
        'PT\tAU\tTI\tSO\tPY\nJ\t"Fable, A"\tOdds\tJ Ex\t2020\n',
        "title,authors,journal,year,AF\nOdds,Fable A,J Ex,2020,yes\n",
    ],
    ids=["Zotero", "IEEE", "ProQuest", "Embase by row", "Web of Science through Excel", "a team's own"],
)
def test_each_producers_headings_are_known(read, content):
    (entry,) = read(content).entries
    assert (entry.title, entry.authors, entry.journal, entry.year) == ("Odds", "Fable, A.", "J Ex", 2020)


def test_an_old_excel_workbook_is_read():
    reading = read_file(Path(__file__).with_name("made_up_savedrecs.xls"))
    (entry,) = reading.entries
    assert (reading.source, entry.authors, entry.pages, entry.pmid) == ("Web of Science", "Fable, Ann", "3-9", "123")


def test_too_many_columns_are_refused(read):
    with pytest.raises(Unreadable, match="more than 16,384 columns"):
        read("title" + "," * 16_384 + "\nA\n")


def test_a_secondary_title_that_repeats_the_title_is_not_the_journal(read):
    [entry] = read("TY  - JOUR\nT1  - Fictional fever\nT2  - Fictional fever\nJA  - J Fict Med\nER  - \n").entries
    assert entry.journal == "J Fict Med"
