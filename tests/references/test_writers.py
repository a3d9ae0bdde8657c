import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.entry import Entry
from references.readers.files import read_file
from references.readers.plain import plain_line, plain_lines
from references.writers import to_csv, to_ris

AWKWARD = ["=1+1", "'=", "-", "@a{", '"', ",", ";", "\t", "\nER  - ", "\nTY - JOUR", "\n", "<i>", "&amp;", "é", "α "]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=8), max_size=6).map("".join)
LINE = TEXT.map(plain_line)
NAMES = ["Fable, A. B.", "van Tale, Hanna M.", "Myth, J.-P., Jr", "Society for Ifs and Buts", "Plato"]
ENTRIES = st.builds(
    Entry,
    record_id=st.sampled_from(["", "12", "=a"]),
    title=LINE.filter(bool),
    authors=st.lists(st.sampled_from(NAMES), max_size=3).map("; ".join),
    year=st.none() | st.integers(1000, 2200),
    journal=LINE,
    volume=LINE,
    issue=LINE,
    pages=st.sampled_from(["", "7", "7-7", "e1-e9", "1-4, 9-12", "-3"]),
    doi=st.sampled_from(["", "10.5555/a(1)<2::b>3.0.CO;2-x"]),
    abstract=TEXT.map(plain_lines),
    pmid=st.sampled_from(["", "123"]),
    kind=st.sampled_from(["", "Book", "Journal Article; Review"]),
    keywords=st.sampled_from(["", "*Risk; Models, Statistical"]),
    url=st.sampled_from(["", "https://example.org/?a=1&copy=2"]),
    notes=TEXT.map(plain_lines),
)


@pytest.mark.parametrize("write", [to_ris, to_csv])
@given(entries=st.lists(ENTRIES, min_size=1, max_size=3))
def test_what_is_written_reads_back_the_same(tmp_path_factory, write, entries):
    path = tmp_path_factory.getbasetemp() / "written"
    path.write_bytes(b"".join(write(entries)))
    reading = read_file(path)
    assert (reading.entries, reading.damage) == (entries, [])


def test_csv_guards_formulas_and_ends_with_the_group():
    header, row = csv.reader(io.StringIO(b"".join(to_csv([Entry(title="=1+1")], [5])).decode("utf-8-sig")))
    assert ",".join(header).startswith("record_id,title,authors,year,journal,volume,issue,pages,doi,abstract,")
    assert (row[1], header[-1], row[-1]) == ("'=1+1", "group_id", "5")


def test_ris_has_a_type_a_line_for_each_author_and_both_pages():
    entry = Entry(title="Odds", authors="Fable, A.; Example Study Group", pages="3-9", kind="Book Chapter")
    assert b"".join(to_ris([entry])).decode("utf-8-sig").split("\r\n")[:6] == [
        "TY  - CHAP", "TI  - Odds", "AU  - Fable, A.", "AU  - Example Study Group,", "SP  - 3", "EP  - 9",
    ]  # fmt: skip


@pytest.mark.parametrize("write", [to_ris, to_csv])
def test_writing_starts_before_the_last_entry_is_fetched(write):
    entries = (Entry(title="Odds") for _ in range(10_000))
    pieces = write(entries)
    assert b"Odds" in next(pieces) + next(pieces)
    assert next(entries, None) is not None
