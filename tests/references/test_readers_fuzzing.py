import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.readers.authors import normal_authors
from references.readers.files import read_file
from references.readers.reading import Unreadable
from tests.references.test_readers_samples import SAMPLES, TITLES

PIECES = [b"", b"\n", b"\n\n", b"\x00", b'"', b"{", b"}", b"\\", b"@", b"<", b"&", b"%", b",", b"\t", b"$", b"\xff"]
EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 30), st.sampled_from(PIECES) | st.binary(max_size=4)), max_size=4
)
WITH_AN_ENDING = ["ris", "wos", "bibtex", "pubmed-xml", "endnote-xml"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzzing") / "export"

    def read(content):
        path.write_bytes(content)
        with contextlib.suppress(Unreadable):
            return read_file(path)

    return read


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=EDITS)
def test_any_mutation_is_refused_or_gives_clean_entries(read, name, edits):
    content = SAMPLES[name].encode()
    for at, length, piece in edits:
        at %= len(content) + 1
        content = content[:at] + piece + content[at + length :]
    if reading := read(content):
        assert reading.entries or reading.needs_mapping
        for entry in reading.entries:
            assert not set(entry.title + entry.authors + entry.journal + entry.doi) & set("\x00\n\r\t")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_anywhere_is_refused_or_keeps_each_record_that_it_shows(read, name):
    content = SAMPLES[name].encode()
    for end in range(len(content)):
        if (reading := read(content[:end])) and not reading.needs_mapping:
            shown = 1 + (b"A second" in content[:end])
            assert len(reading.entries) + len(reading.damage) >= shown
            if name in WITH_AN_ENDING and not reading.damage:
                assert [entry.title for entry in reading.entries] == TITLES[:shown]
                assert reading.entries[0].pmid == "123"


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "embase-rows"])
def test_a_lost_line_never_loses_a_record_in_silence(read, name):
    lines = SAMPLES[name].encode().splitlines(keepends=True)
    for at, line in enumerate(lines):
        if b"Odds" in line or b"A second" in line:
            continue
        if (reading := read(b"".join(lines[:at] + lines[at + 1 :]))) and not reading.needs_mapping:
            assert len(reading.entries) == 2 or reading.damage, line


@given(st.text("AB ab.,;-é()1", max_size=30))
def test_no_letter_of_a_name_is_lost(text):
    assert sorted(filter(str.isalpha, normal_authors(" ".join(text.split())))) == sorted(filter(str.isalpha, text))
