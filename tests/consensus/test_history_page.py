import pytest
from django.urls import reverse

from consensus.correcting import reopen
from consensus.scope import Scope
from consensus.submitting import submit
from consensus.topics import Action
from consensus.values import REMOVED, State, Value, given
from consensus.views.history import LINES_A_PAGE
from extraction.charms import CHARMS
from tests.acceptance.visitor import Visitor, words
from tests.consensus.play import (
    NOT_REPORTED,
    add_row,
    give,
    hand_in,
    last_round,
    lone_rows,
    make_study,
    member,
    save,
    settle,
    sheet_of,
    sign,
)

CENTRES = CHARMS.items["centres"].title


@pytest.fixture
def work(cast):
    study, (evaluation,) = make_study(cast)
    return give(cast, study, "charms"), evaluation


def history(user, assignment):
    return Visitor(user).open(reverse("consensus:history", args=[assignment.study.review.slug, assignment.pk]))


def lines(page):
    """Who, what, from and to, earliest first."""
    return [[words(cell) for cell in row[1:]] for row in reversed(page.root.findall(".//tbody/tr"))]


def test_each_change_says_who_made_it_from_what_to_what(cast, work):
    assignment, evaluation = work
    for typed in ("3", Value(State.GIVEN, "4", note="Recounted"), NOT_REPORTED, ""):
        save(sheet_of(assignment, cast.ann), evaluation, centres=typed)
    found = lines(history(cast.ann, assignment))
    assert [line[2:] for line in found] == [
        ["No answer", "3"],
        ["3", "4 Note: Recounted"],
        ["4 Note: Recounted", "Not reported"],
        ["Not reported", "No answer"],
    ]
    assert {tuple(line[:2]) for line in found} == {
        ("Ann (fictional) Round 1, seen only by you", f"{CENTRES} Development · Participants")
    }


def test_others_see_a_sheets_changes_only_once_it_is_revealed(cast, work):
    assignment, evaluation = work
    save(sheet_of(assignment, cast.ann), evaluation, centres="2")
    hand_in(assignment, cast.ann, evaluation, centres="3")
    assert lines(history(cast.lead, assignment)) == lines(history(cast.bob, assignment)) == []
    hand_in(assignment, cast.bob, evaluation, centres="3")
    found = [(who.split()[0], to) for who, _, _, to in lines(history(cast.viewer, assignment))]
    assert found == [("Ann", "2"), ("Ann", "3"), ("Bob", "3")]


def test_removing_and_restoring_a_row_are_listed_under_its_name(cast, work):
    assignment, evaluation = work
    sheet = sheet_of(assignment, cast.ann)
    row = add_row(sheet, evaluation, predictor="Sleep")
    for value in (given("yes"), Value(State.BLANK)):
        save(sheet, evaluation, row, **{REMOVED: value})
    assert [line[1] for line in lines(history(cast.ann, assignment))[1:]] == [
        f"{did} a predictor Development · Predictors · Sleep" for did in ("Removed", "Restored")
    ]


def test_a_change_knows_its_earlier_value_even_when_that_is_on_another_page(cast, work):
    assignment, evaluation = work
    sheet = sheet_of(assignment, cast.ann)
    for number in range(1, LINES_A_PAGE + 2):
        save(sheet, evaluation, centres=number)
    page = history(cast.ann, assignment)
    assert lines(page)[0][2:] == ["1", "2"]
    assert [line[2:] for line in lines(page.follow("Next"))] == [["No answer", "1"]]


def test_decisions_show_both_answers_the_outcome_and_the_reason_through_a_referral(cast, work):
    assignment, evaluation = work
    add_row(sheet_of(assignment, cast.ann), evaluation, predictor="Sleep")
    hand_in(assignment, cast.ann, evaluation, centres="3")
    hand_in(assignment, cast.bob, evaluation, centres="4")
    round_ = last_round(assignment)
    settle(round_, cast.ann, lone_rows(round_)[0], Action.DROP)
    settle(round_, cast.ann, "centres", Action.FIRST)
    settle(round_, cast.bob, "centres", Action.REFER, "Unsure")
    settle(round_, cast.third, "centres", Action.OTHER, "Five recruited", centres="5")
    dropped, *found = lines(history(cast.viewer, assignment).follow("Decisions"))
    assert ("dropped the row" in dropped[0], dropped[1].endswith("Sleep")) == (True, True)
    assert [[who, before, after] for who, _, before, after in found] == [
        ["Ann (fictional) Round 1: chose the first answer", "3 against 4", "3"],
        ["Bob (fictional) Round 1: referred it", "3 against 4", "Reason: Unsure"],
        ["Third (fictional), third reviewer Round 1: gave another value", "3 against 4", "5 Reason: Five recruited"],
    ]


def test_a_correction_is_listed_from_the_agreed_value_to_the_new_one(cast, work):
    assignment, evaluation = work
    for user in (cast.ann, cast.bob):
        hand_in(assignment, user, evaluation, centres="3")
    items = Scope({evaluation.pk: ["centres"]})
    proposal = reopen(assignment, by=member(cast.review, cast.ann), items=items, reason="Misread")
    save(proposal, evaluation, centres="5")
    submit(proposal, by=cast.ann)
    sign(last_round(assignment), cast.bob)
    page = history(cast.viewer, assignment)
    assert lines(page)[-1][::2] + lines(page)[-1][3:] == ["Ann (fictional) Round 2", "3", "5"]
    ((who, _, before, after),) = lines(page.follow("Decisions"))
    assert (who, before, after) == ("Ann (fictional) Round 2: chose the correction", "3", "5 Reason: Misread")
