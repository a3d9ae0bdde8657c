import pytest

from references.entry import Entry
from references.matching.completing import best_of, completion

ABSTRACT = "We followed two hundred fictional adults for a year. A model of five predictors told who would relapse."


def test_the_final_citation_is_kept_rather_than_the_early_one():
    early = Entry(title="Fever", year=2018, abstract=ABSTRACT, doi="10.5555/a")
    assert best_of([early, Entry(title="Fever", year=2019, volume="12")]) == 1


def test_empty_fields_are_filled_but_never_the_id_or_the_notes():
    other = Entry(record_id="7", title="FEVER", year=2019, doi="10.5555/a", notes="Seen")
    assert completion(Entry(title="Fever"), [other]) == {"year": 2019, "doi": "10.5555/a"}


@pytest.mark.parametrize("ending", ["", "...", " (ABSTRACT TRUNCATED AT 250 WORDS)"])
def test_a_cut_off_abstract_is_completed(ending):
    assert completion(Entry(abstract=ABSTRACT[:70] + ending), [Entry(abstract=ABSTRACT)]) == {"abstract": ABSTRACT}


@pytest.mark.parametrize("other", [f"{ABSTRACT} © Fiction.", "Wir haben erfundene Erwachsene begleitet. " * 5])
def test_a_whole_abstract_stays(other):
    assert completion(Entry(abstract=ABSTRACT), [Entry(abstract=other)]) == {}


def test_a_cut_off_list_of_authors_is_completed_only_from_one_that_starts_alike():
    full, unrelated = Entry(authors="Example, A.; Sample, B."), Entry(authors="One, A.; Two, B.; Three, C.")
    assert completion(Entry(authors="Example, A.; et al."), [unrelated, full]) == {"authors": full.authors}
