from datetime import date
from decimal import Decimal

import pytest

from consensus.modes import Mode
from consensus.topics import Action
from exports.prose import to_text
from exports.table import Heading, as_cell
from reviewapp.examples.practice import add_practice_review
from reviewapp.examples.relapse import add_relapse_review
from tests.consensus.play import give, hand_in, last_round, make_study, settle, sign
from tests.screening.play import add_cases, both_vote, vote
from writeup.agreement import STAGES, TALLIES
from writeup.catalogue import EXPORTS
from writeup.conduct import CONDUCT
from writeup.export import write
from writeup.material import Material
from writeup.phrasing import counted, initials, listed, percent, rounded
from writeup.snapshots import take_snapshot

NAMES = ["agreement", "disputed-items", "methods-text", "results-text"]


def text(review, name):
    return to_text(EXPORTS[name].prose(Material(review))).decode()


def rows(review, name):
    found = EXPORTS[name].table(Material(review)).rows
    return [[as_cell(cell).value for cell in row] for row in found if not isinstance(row, Heading)]


@pytest.fixture
def worked(cast):
    """Domain 1 is rated Low/Low, Low/Low, High/High and Low/High: po 3/4, pe 1/2, and for AC1 pe 15/64."""
    for number, (ann, bob) in enumerate([("low", "low"), ("low", "low"), ("high", "high"), ("low", "high")]):
        study, (evaluation,) = make_study(cast, f"Fictional {2020 + number}")
        assignment = give(cast, study, "probast")
        hand_in(assignment, cast.ann, evaluation, d1_rob=ann, d1_rob_why="Seen", q1_1="yes")
        signal = "probably_yes" if number in (0, 3) else "yes"
        hand_in(assignment, cast.bob, evaluation, d1_rob=bob, d1_rob_why="Seen", q1_1=signal)
        if number == 0:
            settle(last_round(assignment), cast.ann, "q1_1", Action.FIRST)
            sign(last_round(assignment), cast.bob)
    settle(last_round(assignment), cast.ann, "d1_rob", Action.REFER, "We cannot tell")
    settle(last_round(assignment), cast.third, "d1_rob", Action.SECOND, "See the methods")
    return cast.review


def test_the_table_matches_a_review_worked_by_hand(worked):
    found = {row[0]: row[1:] for row in rows(worked, "agreement")}
    assert found["Risk of bias"] == [4, 4, 4, 75, Decimal("0.50"), "-0.23 to 1.00", Decimal("0.67"), 0, 1, 0, 0]
    assert found["All signalling questions"][3] == 50
    assert found["All signalling questions"][7:] == [1, 0, 0, 1]
    assert found["1.1, ignoring “probably”"][3:7] == [100, "Not defined", "Not defined", 1]


def test_the_most_disputed_item_comes_first_with_its_commonest_pair(worked):
    first, second = rows(worked, "disputed-items")
    assert first[0].startswith("1.1")
    assert (first[4:8], second[6]) == ([2, 50, "Probably yes / Yes", 2], "High / Low")


def test_the_methods_say_who_did_what_and_what_is_unfinished(cast, worked):
    study, (evaluation,) = make_study(cast, "Alone 2024")
    hand_in(give(cast, study, "probast", Mode.SINGLE), cast.ann, evaluation, d1_rob="high", d1_rob_why="Seen")
    found = text(worked, "methods-text")
    assert "Two reviewers (A and B) independently assessed risk of bias and applicability in 3 studies." in found
    assert "One reviewer (A) assessed risk of bias and applicability in 1 study, without a second reviewer." in found
    assert "A third reviewer (T) decided" in found
    assert "For 1 study, some or all answers are still being" in found
    assert "1 was settled by discussion, 1 was decided by a third reviewer and 1 is still to be settled." in found
    assert "it was high in 2 of 4 (50%) for participants." in text(worked, "results-text")


def test_only_blind_dual_work_is_called_independent(cast):
    for mode in (Mode.DUAL, Mode.CHECKED):
        study, (evaluation,) = make_study(cast, f"Fictional {mode} 2020")
        assignment = give(cast, study, "probast", mode)
        for person in (cast.ann, cast.bob):
            hand_in(assignment, person, evaluation, q1_1="yes")
        assignment.rounds.update(exposed=True)
    found = text(cast.review, "methods-text")
    assert "in 1 study, but were not blind to earlier answers." in found
    assert "in 1 study, and a second (B) checked the assessments." in found
    assert "independent" not in found


def test_screening_is_described_without_blind_votes_or_unused_features(cast):
    first, second, blind = add_cases(cast, 3)
    cast.review.searches.update(source="Harbour Index", searched_on=date(2024, 3, 5))
    both_vote(cast, first, "exclude")
    both_vote(cast, second, "include")
    vote(cast, blind, cast.spare, "exclude")
    found = text(cast.review, "methods-text")
    assert "We searched Harbour Index on 5 March 2024." in found
    assert "Two reviewers (A and B) independently screened the titles and abstracts of 2 records." in found
    assert "1 record is still to be screened." in found
    assert not [word for word in ("pilot", "ranking", "third") if word in found]


def test_the_example_has_the_papers_figures_and_claims_no_independence(cast):
    review = add_relapse_review(cast.lead)
    found, methods = text(review, "results-text"), text(review, "methods-text")
    assert "The 11 studies reported on 10 prediction models, with 10 model developments and 4 external" in found
    assert "screened 5,366 records" in found
    assert "For internal validation, C-statistics ranged from 0.56 to" in found
    assert "For external validation, C-statistics ranged from 0.59 to 0.72" in found
    assert "Overall risk of bias was high in 9 of 10 (90%)." in found
    assert "It was unclear in 2 of 10 (20%) for predictors and in 7 of 10 (70%) for outcome." in found
    assert "0.7365" not in found  # Wang 2014's is of a combined sample.
    assert "The data for 11 studies were agreed elsewhere and imported." in methods
    assert "independent" not in methods


def test_an_empty_review_is_written_in_every_format(cast):
    for export in map(EXPORTS.get, NAMES):
        assert all(write(export, Material(cast.review), each).content for each in export.formats)
    assert "No study has been included yet." in text(cast.review, "results-text")


def test_a_snapshot_keeps_what_the_tables_and_text_are_made_from(cast):
    review = add_practice_review(cast.lead)
    frozen, live = Material(review, take_snapshot(review, "Pilot", by=cast.lead)), Material(review)
    assert live[TALLIES]["probast"].items
    assert all(frozen[source] == live[source] for source in (TALLIES, STAGES, CONDUCT))
    assert EXPORTS["methods-text"].prose(frozen) == EXPORTS["methods-text"].prose(live)


def test_counts_lists_and_shares_read_as_english():
    assert [counted(each, "record") for each in (0, 1, 1200)] == ["no records", "1 record", "1,200 records"]
    assert [listed("abc"[:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert [percent(each) for each in (0, 0.2, 12.5, 99.7, 100)] == ["0%", "under 1%", "13%", "over 99%", "100%"]
    assert str(rounded(-0.001, 2)) == "0.00"


def test_people_who_share_initials_are_named_in_full():
    names = {1: "Ada Birch", 2: "Amy Brook", 3: "Émile-Jean O’Fir (fictional)"}
    assert initials(names) == {1: "Ada Birch", 2: "Amy Brook", 3: "ÉJO"}
