import re
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.citations import Citation
from studies.labels import LABEL_LENGTH
from studies.names import fold
from studies.pasting import MAX_LENGTH, MAX_LINES, UnreadableList, read_list
from studies.placing import Outcome, place

# Every reference here is fictional.
FIRST = "Ash AB, Roe C. A first model. J Fict Med. 2018;1:2-3."
SECOND = "Ash AB. A second model. J Fict Med. 2018;4:5-6. doi:10.1000/two"
READ = Citation("Ash AB, Roe C", 2018, "A first model", "J Fict Med 1:2-3")


def placed(text, known=None):
    return [(each.label, each.outcome) for each in place(read_list(text), known or {})]


@pytest.mark.parametrize(
    "text",
    [
        "Ash 2018\nVan Dam 2020b",
        "\ufeff\r\n  Ash\u00a02018 \r\n\r\nVan  Dam 2020b\t\r\n",
        "1. Ash et al. (2018)\n2.\tVan Dam et al., 2020b",
        "• Ash, 2018\n- Van Dam (2020b)",
        "Study ID\nAsh2018\nVan Dam 2020b",
        "Ash\t2018\nVan Dam 2020b",
        "Study\tCitation\n1. Ash 2018\t\n2. Van Dam 2020b\t",
        "Ash 2018; Van Dam 2020b",
        "Ash 2018\tVan Dam 2020b",
        "#\tStudy\n1\tAsh 2018\n2\tVan Dam 2020b",
    ],
)
def test_bare_labels_are_the_same_however_they_were_typed(text):
    assert [(line.label, line.citation) for line in read_list(text)] == [("Ash 2018", None), ("Van Dam 2020b", None)]


@pytest.mark.parametrize("label", ["STAR*D", "Ash 2018 (cohort A)", "Ash & Roe 2018", "王 2014", "Study 1"])
def test_an_unusual_label_is_kept(label):
    assert [line.label for line in read_list(f"{label}\n{label}\t{FIRST}")] == [label, label]


@pytest.mark.parametrize(
    "text",
    [
        FIRST,
        f"[12] {FIRST}",
        f"1.\t{FIRST}",
        "1. Ash AB, Roe C. A first\nmodel. J Fict Med.\n2018;1:2-3.",
        f"Ash 2018\t{FIRST}",
        f"Ash 2018: {FIRST}",
        f"Ash 2018    {FIRST}",
        f'Ash 2018\t"{FIRST.replace(" A first", chr(10) + "A first")}"',
        f"Reference\tStudy\n{FIRST}\tAsh 2018",
        "Ash AB, Roe C\t2018\tA first model\tJ Fict Med 1:2-3",
        "7\tAsh 2018\tAsh AB, Roe C\t2018\tA first model\tJ Fict Med 1:2-3",
        "A first model\tAsh AB, Roe C\tJ Fict Med 1:2-3\t2018",
        "Title\tYear\tAuthor(s)\tDOI\tJournal\nA first model\t2018\tAsh AB, Roe C\t\tJ Fict Med 1:2-3",
    ],
)
def test_a_reference_is_the_same_however_it_was_pasted(text):
    assert [(line.label, line.citation, line.other) for line in read_list(text)] == [("Ash 2018", READ, ())]


def test_cells_with_no_place_are_kept():
    [line] = read_list("Study\tCountry\tYear\tDOI\nAsh 2018\tWales\tin press\tnone")
    assert line.other == ("Country: Wales", "Year: in press", "DOI: none")


def test_a_doi_stands_in_for_a_missing_label():
    lines = read_list("https://doi.org/10.1000/one\nAsh 2018 10.1000/two")
    assert [(line.label, line.citation.doi) for line in lines] == [("10.1000/one",) * 2, ("Ash 2018", "10.1000/two")]


def test_lines_with_one_label_are_reports_of_one_study():
    assert placed(f"Ash 2018\t{FIRST}\nash  2018\t{SECOND}") == [
        ("Ash 2018", Outcome.NEW_STUDY),
        ("Ash 2018", Outcome.FURTHER_REPORT),
    ]


def test_different_references_get_letters_and_a_repeat_does_not():
    assert placed(f"{FIRST}\n{SECOND}\n{FIRST}\nDOI:10.1000/TWO") == [
        ("Ash 2018a", Outcome.NEW_STUDY),
        ("Ash 2018b", Outcome.NEW_STUDY),
        ("Ash 2018a", Outcome.KNOWN_REPORT),
        ("Ash 2018b", Outcome.KNOWN_REPORT),
    ]


def test_what_the_review_has_is_named():
    known = {"Ash 2018": [READ], "Roe 2001": []}
    assert placed(f"{FIRST}\n{SECOND}\nroe 2001\nRoe C. A third model. J Fict Med. 2001;1:1.", known) == [
        ("Ash 2018", Outcome.KNOWN_REPORT),
        ("Ash 2018b", Outcome.NEW_STUDY),
        ("Roe 2001", Outcome.KNOWN_STUDY),
        ("Roe 2001", Outcome.FURTHER_REPORT),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\t\n", "no study"),
        ("Ash 2018\n" * (MAX_LINES + 1), "limit is 500"),
        ("Ash 2018\n" + "x" * 5001, "Line 2"),
        ("x\t" * 101, "100 columns"),
        ("\n" * (MAX_LENGTH + 1), "characters"),
    ],
    ids=["empty", "many lines", "long line", "wide line", "long text"],
)
def test_a_list_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(UnreadableList, match=cause):
        read_list(text)


pieces = ["Ash", "Roe AB", "van Dam, C.", "2018", "(2019)", "relapse risk", "10.1000/x1", "J Fict", ";12:3"]
glue = [" ", " ", ". ", ", ", ": ", "\t", "\n", "\n• ", ' "']
messy = st.lists(st.tuples(st.sampled_from(pieces), st.sampled_from(glue)).map("".join), min_size=1).map("".join)


@given(messy)
def test_no_pasted_word_is_lost(text):
    kept = " ".join(str((line.label, line.other, line.citation and astuple(line.citation))) for line in read_list(text))
    assert [word for word in re.findall(r"\w+", text) if word.lower() not in kept.lower()] == []


@given(messy | st.text().map("Ash 2018\n{}".format))
def test_new_studies_get_labels_that_fit_and_differ(text):
    labels = [label for label, outcome in placed(text) if outcome == Outcome.NEW_STUDY]
    assert all(0 < len(label) <= LABEL_LENGTH for label in labels)
    assert len(set(map(fold, labels))) == len(labels) > 0
