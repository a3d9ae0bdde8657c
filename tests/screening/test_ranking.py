import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.ranking.features import Features
from screening.ranking.ordering import rank, replay
from screening.ranking.recall import read_to_find
from screening.ranking.schedule import votes_before_refit
from screening.ranking.terms import Text, count_terms
from tests.screening.topical import is_model, text

INCLUDED = [is_model(number) for number in range(60)]


@pytest.fixture(scope="module")
def features():
    return Features(map(text, range(60)))


def test_records_like_the_includes_are_read_first(features):
    assert all(map(is_model, replay(features, INCLUDED, [4, 0])[2:13]))


def test_one_include_is_enough_to_learn_from(features):
    assert is_model(rank(features, {4: True}, range(5, 60))[0])


def test_the_protocol_leads_until_something_is_included(features):
    wanted = "Validated prognostic nomograms"
    assert is_model(rank(features, {0: False}, range(1, 60), wanted=wanted)[0])
    assert not is_model(rank(features, {0: True, 4: False}, range(5, 60), wanted=wanted)[0])


def test_with_nothing_to_go_on_the_order_is_kept(features):
    assert rank(features, {0: False}, [3, 1, 2]) == [1, 2, 3]


def test_a_replay_does_not_look_at_decisions_before_their_records_are_read(features):
    order = replay(features, INCLUDED, [4, 0])
    flipped = [each != (row in order[20:]) for row, each in enumerate(INCLUDED)]
    assert replay(features, flipped, [4, 0])[:21] == order[:21]


def test_case_accents_and_punctuation_make_no_difference():
    counts = count_terms([Text("Rechute: un modèle", "Risk-score"), Text("RECHUTE  un modele.", "risk\nscore")])
    assert (counts[[0]] != counts[[1]]).nnz == 0


@given(st.lists(st.builds(Text, st.text(), st.text()), min_size=2, max_size=5))
@settings(max_examples=25)
def test_a_records_terms_do_not_depend_on_its_neighbours(texts):
    assert (count_terms(texts)[[1]] != count_terms(texts[1:2])).nnz == 0


@given(st.lists(st.tuples(st.text("ab 漢😀", max_size=9), st.text(max_size=9), st.booleans()), min_size=1, max_size=8))
@settings(max_examples=25)
def test_every_record_is_read_once_whatever_its_text(rows):
    order = replay(Features(Text(*row[:2]) for row in rows), [row[2] for row in rows], [0])
    assert sorted(order) == list(range(len(rows)))


def test_refits_grow_rarer_up_to_a_limit():
    assert [votes_before_refit(votes) for votes in (0, 99, 1000, 10**6)] == [1, 1, 20, 200]


def test_the_share_of_includes_is_rounded_up():
    assert read_to_find([True] * 19 + [False, True]) == 19
    assert read_to_find([True] * 9 + [False, True]) == 11
    assert read_to_find([False]) == 0
