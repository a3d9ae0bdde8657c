import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from consensus import values
from consensus.agreement import tallies_of
from consensus.modes import Mode
from consensus.outlining import add_evaluations
from consensus.submitting import submit
from consensus.tallies import NUMBER, OTHER_NUMBER, Way, answer_pairs
from consensus.topics import Action
from studies.excluding import exclude_study
from tests.consensus.play import (
    DEVELOPMENT,
    NOT_REPORTED,
    add_row,
    give,
    hand_in,
    last_round,
    make_study,
    member,
    save,
    settle,
    sheet_of,
    topics_of,
)
from tests.consensus.toy import TOY

pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture
def work(cast, toy):
    study, (evaluation,) = make_study(cast)
    return give(cast, study, "toy"), evaluation


def tally(cast):
    return tallies_of(cast.review)["toy"]


def reveal(cast, work, ann, bob):
    hand_in(work[0], cast.ann, work[1], **ann)
    hand_in(work[0], cast.bob, work[1], **bob)
    return last_round(work[0])


def test_nothing_is_counted_until_both_have_submitted(cast, work):
    hand_in(work[0], cast.ann, work[1], rating="low")
    save(sheet_of(work[0], cast.bob), work[1], rating="high")
    assert not tally(cast).items


def test_only_the_last_answers_that_both_gave_count_and_wording_does_not(cast, work):
    save(sheet_of(work[0], cast.ann), work[1], rating="high", events=5)
    ann = {"rating": "low", "events": "", "slope": "0.72", "size": 90, "method": "Cox", "design": "cohort"}
    reveal(cast, work, ann, {"rating": "low", "events": 5, "slope": "0.720", "size": 91, "method": "Cox model"})
    assert {key: dict(each.pairs) for key, each in tally(cast).items.items()} == {
        "rating": {("low", "low"): 1},
        "slope": {(NUMBER, NUMBER): 1},
        "size": {(NUMBER, OTHER_NUMBER): 1},
    }


def test_each_difference_is_settled_in_one_way_or_open(cast, work):
    ann = {"rating": "low", "size": 90, "events": 5, "slope": 1, "se": "0.1"}
    round_ = reveal(cast, work, ann, {"rating": "high", "size": NOT_REPORTED, "events": 6, "slope": 1, "se": "0.2"})
    settle(round_, cast.ann, "slope", Action.FIRST)
    settle(round_, cast.ann, "events", Action.FIRST)
    settle(round_, cast.ann, "events", Action.UNDO)
    for key in ("rating", "size"):
        settle(round_, cast.ann, key, Action.REFER, "We cannot tell")
    settle(round_, cast.third, "rating", Action.SECOND, "See the methods")
    assert {key: list(each.ways.elements()) for key, each in tally(cast).items.items()} == {
        "slope": [],
        "se": [Way.DISCUSSION],
        "rating": [Way.THIRD],
        "size": [Way.OPEN],
        "events": [Way.OPEN],
    }


def test_rows_pair_up_by_their_key_and_lone_rows_are_counted_apart(cast, work):
    for person, rows in [(cast.ann, {"Age": 1, "Sex": 2, "Mood": 3}), (cast.bob, {"sex": 4, "age": 1})]:
        sheet = sheet_of(work[0], person)
        for name, weight in rows.items():
            add_row(sheet, work[1], name=name, weight=weight)
        submit(sheet, by=person)
    settle(last_round(work[0]), cast.ann, next_difference(work[0]), Action.FIRST)
    found = tally(cast)
    assert (found.items["weight"].percent, found.items["weight"].ways) == (50, {Way.DISCUSSION: 1})
    assert found.lone_rows == {"terms": 1}


def next_difference(assignment):
    return next(each for each in topics_of(last_round(assignment)) if each.items and not each.is_settled)


@pytest.mark.parametrize("change", [{"exposed": True}, {"is_correction": True}, {"state": "cancelled"}])
def test_a_round_that_was_not_independent_is_left_out(cast, work, change):
    reveal(cast, work, {"rating": "low"}, {"rating": "high"})
    work[0].rounds.update(**change)
    assert not tally(cast).items


def test_a_sheet_that_was_not_blind_is_left_out(cast, work):
    reveal(cast, work, {"rating": "low"}, {"rating": "high"}).sheets.filter(author=cast.bob).update(blind=False)
    assert not tally(cast).items


def test_a_later_round_adds_its_evaluation_and_counts_nothing_twice(cast, work):
    reveal(cast, work, {"rating": "low"}, {"rating": "low"})
    lead = member(cast.review, cast.lead)
    (added,) = add_evaluations(work[0].study, by=lead, models=["Second score"], kinds=[DEVELOPMENT])
    reveal(cast, (work[0], added), {"rating": "low"}, {"rating": "high"})
    found = tally(cast).items["rating"]
    assert (found.count, found.differences, len(found.studies), len(found.evaluations)) == (2, 1, 1, 2)


def test_an_excluded_study_is_left_out(cast, work):
    reveal(cast, work, {"rating": "low"}, {"rating": "high"})
    exclude_study(work[0].study, reason="Retracted", by=cast.lead)
    assert not tally(cast).items


def test_checked_work_is_left_out(cast):
    study, (evaluation,) = make_study(cast)
    reveal(cast, (give(cast, study, "toy", Mode.CHECKED), evaluation), {"rating": "low"}, {"rating": "high"})
    assert not tally(cast).items


@settings(derandomize=True, max_examples=50)
@given(st.integers(0, 30), st.integers(0, 30), st.integers(0, 3))
def test_numbers_agree_by_value_whatever_their_precision(one, other, zeros):
    first, second = {"slope": values.given(str(one))}, {"slope": values.given(f"{other:.{zeros}f}")}
    ((_, pair),) = answer_pairs(TOY, [TOY.items["slope"]], first, second, TOY.items)
    assert (pair[0] == pair[1]) == (one == other)
