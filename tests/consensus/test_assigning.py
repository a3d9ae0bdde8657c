import pytest
from django.db.models import Q

from consensus.assigning import assign, reassign
from consensus.modes import Mode, Team
from consensus.storage import read, read_sheets
from consensus.submitting import submit, withdraw
from consensus.topics import Action
from consensus.values import plain
from reviews.refusal import Refused
from tests.consensus.play import (
    agreed_part,
    agreed_texts,
    give,
    hand_in,
    how,
    last_round,
    make_study,
    save,
    settle,
    sheet_of,
    sign,
)


def begin(cast, mode):
    """Ann has submitted, and nobody else has."""
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms", mode)
    hand_in(assignment, cast.ann, evaluation, centres=3, horizon="2 years")
    return assignment, evaluation


def change(cast, assignment, *team, **options):
    reassign(assignment, Team(*team), by=cast.lead, reason="The team has changed.", **options)


def test_a_submitted_sheet_is_seen_by_nobody_else_until_the_partner_submits(cast):
    begin(cast, Mode.DUAL)
    for person in (cast.bob, cast.lead, cast.third, cast.viewer, None):
        assert not read_sheets(person, Q())
    assert read_sheets(cast.ann, Q())


def test_a_team_is_different_people_who_can_work_and_is_chosen_by_a_lead(cast):
    study, _ = make_study(cast)
    for team, by, message in [
        (Team(Mode.DUAL, cast.ann), cast.lead, "takes two people"),
        (Team(Mode.DUAL, cast.ann, cast.bob, cast.ann), cast.lead, "two roles"),
        (Team(Mode.DUAL, cast.ann, cast.viewer), cast.lead, "not a lead or reviewer"),
        (Team(Mode.SINGLE, cast.ann), cast.ann, "Only a lead"),
    ]:
        with pytest.raises(Refused, match=message):
            assign(study, "charms", team, by=by)


def test_one_reviewers_sheet_is_agreed_when_it_is_submitted(cast):
    assignment, evaluation = begin(cast, Mode.SINGLE)
    assert agreed_texts(assignment, evaluation) == {"centres": "3", "horizon": "2 years"}
    assert how(assignment) == "One reviewer"


def test_a_checker_works_on_a_copy_that_follows_the_reviewer_except_where_they_changed_it(cast):
    assignment, evaluation = begin(cast, Mode.CHECKED)
    copy = sheet_of(assignment, cast.bob)
    save(copy, evaluation, centres=4)
    withdraw(sheet_of(assignment, cast.ann), by=cast.ann)
    with pytest.raises(Refused, match="changing their answers"):
        submit(copy, by=cast.bob)
    hand_in(assignment, cast.ann, evaluation, centres=5, horizon="3 years")
    assert plain(read(cast.bob, copy)[evaluation.pk])["centres"].text == "4"
    submit(copy, by=cast.bob)
    settle(copy.round, cast.ann, "centres", Action.SECOND)
    sign(copy.round, cast.bob)
    assert agreed_texts(assignment, evaluation) == {"centres": "4", "horizon": "3 years"}
    assert how(assignment) == "One reviewer, checked by a second"


def test_a_replacement_starts_empty_and_the_replaced_sheet_is_kept_and_stays_blind(cast):
    assignment, evaluation = begin(cast, Mode.DUAL)
    old = sheet_of(assignment, cast.ann)
    change(cast, assignment, Mode.DUAL, cast.spare, cast.bob)
    assert not read_sheets(cast.spare, Q())
    for user in (cast.spare, cast.bob):
        hand_in(assignment, user, evaluation, centres=9)
    assert read(cast.ann, old)
    assert not read(cast.lead, old)
    assert how(assignment) == "Two reviewers, independently"


@pytest.mark.parametrize("start_again", [False, True])
def test_a_former_checker_is_not_called_blind(cast, start_again):
    assignment, evaluation = begin(cast, Mode.CHECKED)
    change(cast, assignment, Mode.DUAL, cast.ann, cast.bob, start_again=start_again)
    for user in (cast.ann, cast.bob) if start_again else (cast.bob,):
        hand_in(assignment, user, evaluation, centres=3, horizon="2 years")
    assert how(assignment) == "Two reviewers, not blind to earlier answers"


def test_a_pair_that_loses_a_member_before_the_reveal_finishes_as_one_reviewer(cast):
    assignment, _ = begin(cast, Mode.DUAL)
    change(cast, assignment, Mode.SINGLE, cast.ann)
    assert how(assignment) == "One reviewer"


def test_a_pair_that_loses_a_member_after_the_reveal_finishes_and_the_outputs_say_how(cast):
    assignment, evaluation = begin(cast, Mode.DUAL)
    hand_in(assignment, cast.bob, evaluation, centres=4, horizon="2 years")
    with pytest.raises(Refused, match="wrote one of the two sheets"):
        change(cast, assignment, Mode.SINGLE, cast.ann, None, cast.bob)
    change(cast, assignment, Mode.SINGLE, cast.ann)
    round_ = last_round(assignment)
    settle(round_, cast.ann, "centres", Action.FIRST)
    sign(round_, cast.ann)
    assert how(assignment) == "Two reviewers, independently; differences settled by one person"


def test_starting_again_keeps_and_flags_the_agreed_answers_meanwhile_and_is_not_called_independent(cast):
    assignment, evaluation = begin(cast, Mode.SINGLE)
    change(cast, assignment, Mode.DUAL, cast.bob, cast.spare, start_again=True)
    assert agreed_texts(assignment, evaluation)["centres"] == "3"
    assert "centres" in agreed_part(assignment, evaluation).reopened
    for user in (cast.bob, cast.spare):
        hand_in(assignment, user, evaluation, centres=4)
    assert agreed_texts(assignment, evaluation) == {"centres": "4"}
    assert how(assignment) == "Two reviewers, not blind to earlier answers"


def test_a_reviewer_who_is_reinstated_gets_their_own_sheet_back(cast):
    assignment, _ = begin(cast, Mode.DUAL)
    original = sheet_of(assignment, cast.ann)
    change(cast, assignment, Mode.DUAL, cast.spare, cast.bob)
    change(cast, assignment, Mode.DUAL, cast.ann, cast.bob)
    sheet = sheet_of(assignment, cast.ann)
    assert (sheet, sheet.is_editable, sheet.blind) == (original, True, True)
