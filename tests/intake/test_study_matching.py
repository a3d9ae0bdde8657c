import pytest
from hypothesis import given
from hypothesis import strategies as st

from intake.matching import Ambiguous, match_studies
from studies.names import fold, tidy


@pytest.mark.parametrize("written", ["Müller et al., 2018", "MULLER (2018)", "Muller_2018", "müller2018"])
def test_a_label_is_matched_however_it_is_written(written):
    assert match_studies({written: []}, {"Müller 2018": [], "Müller 2019": []}) == {written: "Müller 2018"}


def test_a_doi_outranks_a_similar_label():
    known = {"Alder 2019": ["10.1/a"], "ELM trial": ["10.1/b"]}
    assert match_studies({"Alder et al. 2019": ["10.1/b"]}, known) == {"Alder et al. 2019": "ELM trial"}
    assert match_studies({"Alder et al. 2019": ["10.1/c"]}, known) == {}


@pytest.mark.parametrize(
    ("written", "known"),
    [
        (["Alder 2019"], ["Alder 2019a", "Alder 2019b"]),
        (["Muller et al. 2018"], ["Müller 2018", "Muller 2018"]),
        (["Alder, 2019", "Alder (2019)"], ["Alder 2019"]),
    ],
)
def test_a_label_that_could_be_two_studies_is_refused(written, known):
    with pytest.raises(Ambiguous, match="could"):
        match_studies(dict.fromkeys(written, ()), dict.fromkeys(known, ()))


@given(st.lists(st.text(max_size=20).map(tidy).filter(fold), unique_by=fold))
def test_a_reviews_own_labels_match_themselves(labels):
    known = dict.fromkeys(labels, ())
    assert match_studies(known, known) == {label: label for label in labels}
