from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

from benchmarks.duplicates.corpus import corpus
from references.entry import Entry
from references.matching import finding
from references.matching.finding import find_duplicates

TITLE = "Predicting relapse of fictional fever in adults with β-thalassaemia"
PAPER = Entry(
    title=TITLE,
    authors="Müller, A. B.; van Exempel, Hanna; Li, C.",
    year=2019,
    journal="Journal of Fictional Medicine",
    volume="12",
    issue="3",
    pages="1312-1317",
)
ABSTRACT = "We followed two hundred fictional adults for a year, and built a model that told who would relapse. " * 2


def paper(**changes):
    return replace(PAPER, **changes)


def unplaced(**changes):
    return paper(**{"volume": "", "issue": "", "pages": ""} | changes)


def groups(*entries, settled=()):
    return find_duplicates(entries, settled).groups


@pytest.mark.parametrize(
    "changes",
    [
        {"authors": "Mueller AB and Exempel H and Li C"},
        {"authors": "Muller A. B.van Exempel H.Li C."},
        {"authors": "Anna B. Müller, Hanna van Exempel"},
        {"authors": "MULLER, AB; et al."},
        {"authors": "[Anonymous]"},
        {"authors": "The FICTION Study Group"},
        {"journal": "J Fict Med", "pages": "1312-7"},
        {"journal": "Zeitschrift für erfundene Heilkunde"},
        {"journal": "J. Fict. Med. (Lond.)", "year": 2018, "volume": "", "issue": "", "pages": "1-6"},
        {"pages": "12-Mar"},
        {"title": f"[{TITLE}]. [Review] [16 refs] [German]"},
        {"title": f"{TITLE}.[Erratum appears in J Fict Med. 2019;12(5):1500]"},
        {"title": f"RETRACTED: {TITLE}"},
        {"title": "PREDICTING RELAPSE OF <i>FICTIONAL</i> FEVER IN ADULTS WITH beta-THALASSEMIA", "pages": ""},
        {"title": TITLE.replace("β", "&beta;"), "pages": ""},
        {"title": f"{TITLE}: a cohort study"},
        {"title": "Vorhersage von Rückfällen des erfundenen Fiebers"},
        {"title": ""},
        {"year": None, "volume": "", "issue": ""},
    ],
    ids=str,
)
def test_a_paper_is_merged_with_another_databases_copy(changes):
    assert groups(PAPER, paper(**changes)) == [0, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PAPER, paper(issue="Suppl 1", pages="S44")),
        (PAPER, paper(issue="", pages="", kind="Conference Abstract")),
        (PAPER, unplaced(journal="Journal of Fictional Medicine. Conference: 5th Meeting", year=2018)),
        (PAPER, unplaced(journal="medRxiv")),
        (PAPER, unplaced(journal="", kind="Preprint")),
        (PAPER, unplaced(kind="Published Erratum")),
        (PAPER, unplaced(title=f"Correction to: {TITLE}")),
        (PAPER, unplaced(title=f"{TITLE} (vol 12, pg 1312, 2019)")),
        (PAPER, paper(title=f"{TITLE}: authors' reply")),
        (PAPER, paper(title=f"Comment on “{TITLE}”")),
        (PAPER, unplaced(title=f"{TITLE}: study protocol")),
        (PAPER, unplaced(title=TITLE.replace("adults", "children"))),
        (PAPER, paper(year=2020, volume="13", pages="")),
        (paper(title=f"{TITLE}. Part I"), paper(title=f"{TITLE}. Part II")),
        (unplaced(title=f"{TITLE} in 2018"), unplaced(title=f"{TITLE} in 2019")),
        (unplaced(title=f"{TITLE} and hypertension"), unplaced(title=f"{TITLE} and hypotension")),
        (unplaced(title=f"{TITLE} in males"), unplaced(title=f"{TITLE} in females")),
        (paper(doi="10.5555/cd1.pub2"), paper(doi="10.5555/cd1.pub3")),
        (paper(pmid="1"), paper(pmid="2")),
        (unplaced(url="https://example.org/NCT00000001"), unplaced(url="https://example.org/NCT00000002")),
        (paper(doi="10.5555/s", pages="S4"), paper(doi="10.5555/s", pages="S4", title="Costs of an imaginary clinic")),
        (paper(doi="10.5555/c", pages="44"), paper(doi="10.5555/c", pages="44", authors="Other, O.")),
        (unplaced(title="Editorial"), unplaced(title="Editorial")),
        (Entry(title="Untitled", year=2019), Entry(title="Untitled", year=2019)),
        (unplaced(title="虚构发热复发的预测模型研究"), unplaced(title="虚构发热治疗的经济负担研究")),
        (Entry(), Entry()),
    ],
)
def test_related_publications_stay_apart(first, second):
    assert groups(first, second) == [0, 1]


@pytest.mark.parametrize(
    "entry",
    [
        unplaced(title="虚构发热复发的预测模型研究", authors="王伟; 李娜"),
        unplaced(title="Прогноз рецидива вымышленной лихорадки", authors="Пример, А."),
        paper(title="Editorial"),
        Entry(title=TITLE, abstract=ABSTRACT),
        Entry(title=TITLE, url="https://example.org/NCT00000001"),
    ],
)
def test_copies_of_an_unusual_record_are_merged(entry):
    assert groups(entry, entry) == [0, 0]


@pytest.mark.parametrize(
    "ends",
    [
        (paper(doi="10.5555/a"), paper(doi="10.5555/b")),
        (PAPER, paper(pages="88")),
        (unplaced(), unplaced(journal="Imaginary Surgery")),
    ],
)
def test_a_record_that_fits_two_publications_joins_neither_and_is_doubted(ends):
    matches = find_duplicates([*ends, unplaced(journal="")])
    assert matches.groups == [0, 1, 2]
    assert {(0, 2), (1, 2)} <= {doubt[:2] for doubt in matches.doubts}


def test_a_doubt_says_why_and_is_raised_once_for_two_groups():
    first, second = paper(doi="10.5555/a"), paper(doi="10.5555/b")
    [doubt] = find_duplicates([first, first, second, second]).doubts
    assert doubt.reason == "The titles match, but the DOIs differ."


def test_settled_groups_stand_and_a_new_record_joins_one():
    other = Entry(title="Something else")
    matches = find_duplicates([other, PAPER, paper(pages="88"), paper(journal="J Fict Med")], settled=[7, 7, 3])
    assert (matches.groups, matches.doubts) == ([0, 0, 2, 0], [])


def test_settled_groups_are_doubted_only_when_a_new_record_fits_both():
    assert find_duplicates([PAPER, PAPER], [0, 1]).doubts == []
    matches = find_duplicates([PAPER, PAPER, PAPER], [0, 1])
    assert matches.groups in ([0, 1, 0], [0, 1, 1])
    assert [doubt.reason for doubt in matches.doubts] == ["A new record fits both."]


def test_more_labels_than_records_are_refused():
    with pytest.raises(ValueError, match="2 settled labels for 1 records"):
        find_duplicates([PAPER], [0, 1])


@pytest.mark.parametrize("shared_field", [{"title": TITLE}, {"authors": "Li, C."}, {"doi": "10.5555/s"}])
def test_comparisons_stay_few_when_all_records_share_a_field(monkeypatch, shared_field):
    compare, calls = finding.compare, []
    monkeypatch.setattr(finding, "compare", lambda *pair: calls.append(1) or compare(*pair))
    entries = [replace(entry, **shared_field) for entry in corpus(1000)[0]]
    find_duplicates(entries)
    assert 0 < len(calls) < 10 * len(entries)


def test_spoiled_copies_are_found_without_a_false_merge():
    entries, labels = corpus(2000, seed=1)
    found = find_duplicates(entries).groups
    pieces = len(set(zip(labels, found, strict=True)))
    assert pieces == len(set(found))
    assert len(labels) - pieces >= 0.98 * (len(labels) - len(set(labels)))


relatives = st.lists(
    st.builds(
        paper,
        title=st.sampled_from([TITLE, TITLE, TITLE.upper(), f"{TITLE}: a study", f"Erratum: {TITLE}", "Reply", ""]),
        authors=st.sampled_from([PAPER.authors, "Muller A", "Other, O.", ""]),
        year=st.sampled_from([2018, 2019, 2020, None]),
        volume=st.sampled_from(["12", "13", ""]),
        pages=st.sampled_from(["1312-7", "88", ""]),
        doi=st.sampled_from(["", "", "10.5555/a", "10.5555/b"]),
        pmid=st.sampled_from(["", "", "", "1", "2"]),
    ),
    max_size=30,
)


@given(relatives, st.randoms(use_true_random=False))
def test_the_order_of_the_records_decides_nothing(entries, random):
    def outcome(entries):
        matches = find_duplicates(entries)
        members = {
            label: tuple(
                sorted(repr(astuple(e)) for e, own in zip(entries, matches.groups, strict=True) if own == label)
            )
            for label in matches.groups
        }
        doubts = [(*sorted(members[matches.groups[end]] for end in doubt[:2]), *doubt[2:]) for doubt in matches.doubts]
        return Counter(members.values()), Counter(doubts)

    assert outcome(entries) == outcome(random.sample(entries, len(entries)))


@given(relatives)
def test_no_chain_joins_two_dois_two_pmids_or_an_erratum_and_its_paper(entries):
    labels = groups(*entries)
    for label in set(labels):
        members = [entry for entry, own in zip(entries, labels, strict=True) if own == label]
        assert labels.index(label) == label
        assert len({entry.doi for entry in members} - {""}) <= 1
        assert len({entry.pmid for entry in members} - {""}) <= 1
        assert len({entry.title.startswith("Erratum") for entry in members}) == 1


@given(relatives, st.lists(st.integers(0, 4)))
def test_settled_groups_are_never_split_or_merged(entries, settled):
    settled = settled[: len(entries)]
    assert groups(*entries, settled=settled)[: len(settled)] == [settled.index(label) for label in settled]


@given(st.builds(Entry, **dict.fromkeys(["title", "authors", "journal", "volume", "pages", "doi"], st.text())))
def test_any_text_can_be_matched(entry):
    assert groups(entry, entry, replace(entry, year=2019))[0] == 0


def test_an_abstract_that_one_supplement_prints_twice_is_merged_unless_the_texts_differ():
    talk, poster = (paper(issue="Suppl 1", pages=page, abstract=ABSTRACT) for page in ("S4", "S90-S91"))
    assert groups(talk, poster) == [0, 0]
    assert groups(talk, replace(poster, abstract="Another cohort gave quite different results this time. " * 3)) == [
        0,
        1,
    ]


def test_a_thesis_is_merged_with_its_entry_in_an_index_but_not_with_its_paper():
    thesis = unplaced(journal="", kind="Thesis", authors="Li, C.", year=2018)
    indexed = paper(journal="Dissertation Abstracts International", authors="Li, C.")
    assert groups(thesis, indexed) == [0, 0]
    assert groups(thesis, paper(authors="Li, C.")) == [0, 1]


OTHER_ABSTRACT = "Another cohort gave quite different results this time. " * 3


def poster(**changes):
    return paper(**{"issue": "Suppl 1", "pages": "S45"} | changes)


@pytest.mark.parametrize(
    "words",
    [
        ("STEMI", "NSTEMI"),
        ("HFrEF", "HFpEF"),
        ("Iran", "Iraq"),
        ("Austria", "Australia"),
        ("dysphagia", "dysphasia"),
        ("influenza A", "influenza"),
        ("vitamin A", "vitamin D"),
    ],
)
@pytest.mark.parametrize(
    "records",
    [
        (unplaced(), unplaced()),
        (poster(), poster()),
        (poster(), poster(pages="S46")),
        (paper(abstract=ABSTRACT), paper(pages="", abstract=OTHER_ABSTRACT)),
    ],
)
def test_another_word_is_not_taken_for_a_slip(words, records):
    first, second = (replace(each, title=f"{TITLE} in {word}") for each, word in zip(records, words, strict=True))
    assert groups(first, second) == [0, 1]


def test_the_same_abstract_excuses_a_slip_but_not_another_acronym():
    def posters(*words):
        return [poster(title=f"{TITLE} in {word}", abstract=ABSTRACT) for word in words]

    assert groups(*posters("hospital", "hosptal")) == [0, 0]
    assert groups(*posters("STEMI", "NSTEMI")) == [0, 1]


@pytest.mark.parametrize("place", [{}, {"pages": "", "doi": "10.5555/s"}])
@pytest.mark.parametrize("abstract", ["", OTHER_ABSTRACT])
def test_a_teams_abstracts_stay_apart_when_one_title_extends_the_other(place, abstract):
    longer = poster(title=f"{TITLE}: external validation", abstract=abstract, **place)
    assert groups(poster(abstract=ABSTRACT, **place), longer) == [0, 1]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (paper(pages="31"), paper(pages="29", kind="Conference Abstract")),
        (poster(pages="31"), poster(pages="S29")),
        (paper(pages="e1001"), paper(pages="e2950")),
        (paper(pages="45-46"), paper(pages="880-881")),
    ],
)
def test_short_items_of_another_form_or_far_apart_are_not_one_abstract_printed_twice(first, second):
    assert groups(first, second) == [0, 1]


@pytest.mark.parametrize("changes", [{"year": 2020}, {"issue": "9"}, {"abstract": OTHER_ABSTRACT}])
def test_versions_of_a_cochrane_review_stay_apart_when_one_lacks_its_doi(changes):
    review = paper(volume="", pages="CD000001", abstract=ABSTRACT)
    assert groups(replace(review, doi="10.5555/cd1"), review) == [0, 0]
    assert groups(replace(review, doi="10.5555/cd1"), replace(review, **changes)) == [0, 1]


@pytest.mark.parametrize(
    "changes",
    [
        *({"title": f"{TITLE} [{note}]"} for note in ("Protocol", "study protocol", "abstract", "letter")),
        {"kind": "Letter; Comment", "volume": "12"},
        {"kind": "Report", "journal": ""},
        {"kind": "Thesis", "journal": "", "authors": "Müller, A. B."},
    ],
    ids=str,
)
def test_a_paper_does_not_swallow_a_sparse_record_of_another_kind(changes):
    assert groups(PAPER, unplaced(**changes)) == [0, 1]


@pytest.mark.parametrize("doi", ["", "10.5555/c"])
@pytest.mark.parametrize("kind", ["", "Letter"])
def test_a_letter_and_its_reply_stay_apart_on_the_same_pages(doi, kind):
    letter = paper(pages="45-47", doi=doi, kind=kind)
    assert groups(letter, replace(letter, authors="Other, O.")) == [0, 1]


@pytest.mark.parametrize("sign", [{"title": f"Erratum: {TITLE}"}, {"kind": "Published Erratum"}])
def test_a_doubt_names_an_erratum_before_any_other_difference(sign):
    [doubt] = find_duplicates([paper(doi="10.5555/a"), paper(doi="10.5555/b", pages="", **sign)]).doubts
    assert doubt.reason == "The titles match, but one may be an erratum, a comment or a reply."


def test_a_letter_is_not_merged_with_an_unsigned_one_that_may_be_its_reply():
    letter = paper(pages="45-46", doi="10.5555/c", kind="Letter")
    assert groups(letter, replace(letter, authors="")) == [0, 1]
