import pytest

from consensus.correcting import cancel_correction, reopen
from consensus.importing import import_agreed
from consensus.modes import Mode
from consensus.scope import Scope
from consensus.storage import read
from consensus.submitting import submit
from consensus.topics import Action, Status
from consensus.values import REMOVED, RowId, given, rows_of
from reviews.refusal import Refused
from tests.consensus.play import (
    add_row,
    agreed_part,
    agreed_texts,
    give,
    hand_in,
    how,
    last_round,
    lone_rows,
    make_study,
    member,
    save,
    settle,
    sheet_of,
    sign,
    topic_on,
)

FACTS = {"centres": 3, "candidate_predictors": 5, "candidate_parameters": 8}


def agree_on(cast, key="charms", **answers):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, key)
    for user in (cast.ann, cast.bob):
        hand_in(assignment, user, evaluation, **answers)
    return assignment, evaluation


def draft(cast, assignment, evaluation, user, *keys):
    return reopen(assignment, by=member(cast.review, user), items=Scope({evaluation.pk: keys}), reason="Misread.")


def propose(cast, assignment, evaluation, user, **answers):
    sheet = draft(cast, assignment, evaluation, user, *answers)
    save(sheet, evaluation, **answers)
    submit(sheet, by=user)
    return sheet.round


def test_outputs_keep_and_flag_the_last_agreed_value_until_the_partner_confirms(cast):
    assignment, evaluation = agree_on(cast, **FACTS)
    round_ = propose(cast, assignment, evaluation, cast.ann, centres=4)
    assert agreed_texts(assignment, evaluation)["centres"] == "3"
    assert agreed_part(assignment, evaluation).reopened == {"centres"}
    with pytest.raises(Refused):
        sign(round_, cast.ann)
    sign(round_, cast.bob)
    assert agreed_texts(assignment, evaluation)["centres"] == "4"
    assert not agreed_part(assignment, evaluation).reopened
    assert how(assignment) == "Two reviewers, independently; revised later"


def test_a_correction_that_changes_nothing_is_not_called_a_revision(cast):
    assignment, evaluation = agree_on(cast, **FACTS)
    assert propose(cast, assignment, evaluation, cast.ann, centres=3).state == "agreed"
    assert how(assignment) == "Two reviewers, independently"


def test_correcting_every_item_does_not_hide_how_they_were_first_answered(cast):
    assignment, evaluation = agree_on(cast, "probast", q1_1="yes")
    sheet = draft(cast, assignment, evaluation, cast.ann, *last_round(assignment).scope[evaluation.pk])
    hand_in(assignment, cast.ann, evaluation, q1_1="no")
    sign(sheet.round, cast.bob)
    assert how(assignment) == "Two reviewers, independently; revised later"


def test_an_item_is_in_one_correction_at_a_time_and_cancelling_frees_it(cast):
    assignment, evaluation = agree_on(cast, **FACTS)
    round_ = propose(cast, assignment, evaluation, cast.ann, centres=4)
    with pytest.raises(Refused, match="open in another round"):
        draft(cast, assignment, evaluation, cast.bob, "centres")
    with pytest.raises(Refused, match="person who proposed it"):
        cancel_correction(round_, by=member(cast.review, cast.bob))
    cancel_correction(round_, by=member(cast.review, cast.ann))
    assert draft(cast, assignment, evaluation, cast.bob, "centres").round.number == 3
    assert agreed_texts(assignment, evaluation)["centres"] == "3"


def test_two_corrections_are_checked_against_each_other(cast):
    assignment, evaluation = agree_on(cast, **FACTS)
    more = propose(cast, assignment, evaluation, cast.ann, candidate_predictors=7)
    fewer = propose(cast, assignment, evaluation, cast.ann, candidate_parameters=6)
    sign(more, cast.bob)
    fewer.refresh_from_db()
    assert fewer.state == "reconciling"
    sign(propose(cast, assignment, evaluation, cast.ann, candidate_predictors=6), cast.bob)
    fewer.refresh_from_db()
    assert fewer.state == "signing"


def test_correcting_a_domain_asks_for_the_override_again(cast):
    assignment, evaluation = agree_on(cast, "probast", d1_rob="low", overall_rob="high", overall_rob_why="Small.")
    with pytest.raises(Refused, match="flagged"):
        propose(cast, assignment, evaluation, cast.ann, d1_rob="unclear")
    sign(hand_in(assignment, cast.ann, evaluation, overall_rob="high").round, cast.bob)
    assert agreed_texts(assignment, evaluation)["d1_rob"] == "unclear"


@pytest.mark.parametrize("change", [{"outcome_distribution": "Normal"}, {"outcome_type": "binary"}])
def test_a_correction_that_changes_or_hides_a_third_reviewers_answer_goes_to_the_third_reviewer(cast, change):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms")
    for user, shape in ((cast.ann, "Normal"), (cast.bob, "Skewed")):
        round_ = hand_in(assignment, user, evaluation, outcome_type="continuous", outcome_distribution=shape).round
    settle(round_, cast.ann, "outcome_distribution", Action.REFER, "Unsure.")
    settle(round_, cast.third, "outcome_distribution", Action.SECOND, "Figure 1.")
    round_ = propose(cast, assignment, evaluation, cast.ann, **change)
    assert round_.state == "referred"
    assert topic_on(round_, *change).status is Status.REFERRED


def test_a_row_that_the_third_reviewer_dropped_goes_back_to_them_if_it_is_proposed_again(cast):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms")
    add_row(sheet_of(assignment, cast.ann), evaluation, predictor="Age")
    for user in (cast.ann, cast.bob):
        round_ = hand_in(assignment, user, evaluation).round
    settle(round_, cast.ann, lone_rows(round_)[0], Action.REFER, "Unsure.")
    settle(round_, cast.third, lone_rows(round_)[0], Action.DROP, "Not a candidate.")
    add_row(draft(cast, assignment, evaluation, cast.ann, "predictor"), evaluation, predictor="age")
    assert hand_in(assignment, cast.ann, evaluation).round.state == "referred"


def test_a_row_that_a_lone_reviewer_removed_is_no_part_of_what_is_corrected(cast):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms", Mode.SINGLE)
    sheet = sheet_of(assignment, cast.ann)
    save(sheet, evaluation, add_row(sheet, evaluation, predictor="Age"), **{REMOVED: given("yes")})
    submit(sheet, by=cast.ann)
    proposal = draft(cast, assignment, evaluation, cast.ann, "predictor")
    assert not rows_of(read(cast.ann, proposal).get(evaluation.pk, {}), "predictors")


def test_a_lead_corrects_imported_data_alone_and_the_outputs_say_so(cast):
    study, (evaluation,) = make_study(cast)
    content = {evaluation.pk: {RowId("participants"): {"centres": given("3")}}}
    assignment = import_agreed(study, "charms", content, by=cast.lead)
    with pytest.raises(Refused, match="already assigned"):
        import_agreed(study, "charms", content, by=cast.lead)
    with pytest.raises(Refused, match="Only a lead"):
        draft(cast, assignment, evaluation, cast.ann, "centres")
    propose(cast, assignment, evaluation, cast.lead, centres=4)
    assert agreed_texts(assignment, evaluation) == {"centres": "4"}
    assert how(assignment) == "Imported: agreed elsewhere; revised later by one person"
