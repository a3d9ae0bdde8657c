import pytest

from consensus.agreed import agreed_data
from consensus.assigning import reassign
from consensus.correcting import reopen
from consensus.importing import import_agreed
from consensus.models import Dispute
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations, change_evaluation, settle_dispute
from consensus.scope import Scope
from consensus.submitting import submit
from consensus.topics import Action, Status
from consensus.values import REMOVED, RowId, State, Value, given, rows_of
from reviews.refusal import Refused
from tests.consensus.play import (
    DEVELOPMENT,
    VALIDATION,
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
    topics_of,
)

RETIRE, RESTORE, RECLASSIFY = Dispute.Change


def change(cast, evaluation, how_):
    """The lead makes a change, and settles it if that takes a dispute."""
    lead = member(cast.review, cast.lead)
    if dispute := change_evaluation(evaluation, how_, by=lead, reason="See the methods."):
        settle_dispute(dispute, Dispute.State.ACCEPTED, by=lead, reason="See the methods.")


def both(cast, assignment, evaluation, **answers):
    for user in (cast.ann, cast.bob):
        hand_in(assignment, user, evaluation, **answers)


def add_validation(cast, study):
    return add_evaluations(study, by=member(cast.review, cast.ann), models=["Relapse score"], kinds=[VALIDATION])[0]


def test_a_new_evaluation_is_answered_blind_while_the_rest_stays_agreed(cast):
    study, (development,) = make_study(cast)
    assignment = give(cast, study, "probast")
    both(cast, assignment, development, q1_1="yes")
    validation = add_validation(cast, study)
    assert list(last_round(assignment).scope) == [validation.pk]
    assert agreed_data(cast.review).left_out("probast") == ["Fictional 2020 (Relapse score, validation)"]
    both(cast, assignment, validation, q1_1="no")
    assert [agreed_texts(assignment, each)["q1_1"] for each in (development, validation)] == ["yes", "no"]
    assert how(assignment) == "Two reviewers, independently"


def test_a_submitted_sheet_is_handed_back_when_the_outline_asks_more(cast):
    study, (development,) = make_study(cast)
    assignment = give(cast, study, "probast")
    hand_in(assignment, cast.bob, development, q1_1="yes")
    add_validation(cast, study)
    assert sheet_of(assignment, cast.bob).is_editable


def test_reclassifying_asks_only_the_new_questions_and_loses_no_answer(cast):
    study, (evaluation,) = make_study(cast, kinds=[VALIDATION])
    assignment = give(cast, study, "probast")
    both(cast, assignment, evaluation, q1_1="yes")
    change(cast, evaluation, RECLASSIFY)
    assert agreed_part(assignment, evaluation).waiting == {"q4_5", "q4_8", "q4_9"}
    both(cast, assignment, evaluation, q4_5="no")
    change(cast, evaluation, RECLASSIFY)
    assert agreed_texts(assignment, evaluation) == {"q1_1": "yes"}
    change(cast, evaluation, RECLASSIFY)
    assert agreed_texts(assignment, evaluation) == {"q1_1": "yes", "q4_5": "no"}


def test_a_disputed_outline_is_referred_and_only_a_third_reviewer_amends_the_ruling(cast):
    study, (evaluation,) = make_study(cast)
    give(cast, study, "probast")
    ann, bob, third = (member(cast.review, each) for each in (cast.ann, cast.bob, cast.third))
    dispute = change_evaluation(evaluation, RECLASSIFY, by=ann, reason="It was built elsewhere.")
    assert agreed_data(cast.review).studies[0].evaluations[0].disputed
    with pytest.raises(Refused, match="not yours"):
        settle_dispute(dispute, Dispute.State.ACCEPTED, by=ann, reason="Mine.")
    settle_dispute(dispute, Dispute.State.REFERRED, by=bob, reason="It was refitted.")
    settle_dispute(dispute, Dispute.State.REJECTED, by=third, reason="It was refitted.")
    again = change_evaluation(evaluation, RECLASSIFY, by=ann, reason="Even so.")
    with pytest.raises(Refused, match="not yours"):
        settle_dispute(again, Dispute.State.ACCEPTED, by=bob)
    assert study.evaluations.get().kind == DEVELOPMENT


def test_an_evaluation_that_comes_back_after_a_fresh_start_is_part_of_that_start(cast):
    study, (development, validation) = make_study(cast, kinds=[DEVELOPMENT, VALIDATION])
    assignment = give(cast, study, "probast", Mode.SINGLE)
    hand_in(assignment, cast.ann, development)
    reassign(assignment, Team(Mode.DUAL, cast.ann, cast.bob), by=cast.lead, reason="Drawn.", start_again=True)
    change(cast, validation, RETIRE)
    change(cast, validation, RESTORE)
    assert set(last_round(assignment).scope) == {development.pk, validation.pk}


def test_decisions_that_come_back_with_an_evaluation_must_be_signed(cast):
    study, (development, validation) = make_study(cast, kinds=[DEVELOPMENT, VALIDATION])
    assignment = give(cast, study, "probast")
    for user, answer in ((cast.ann, "yes"), (cast.bob, "no")):
        save(sheet_of(assignment, user), validation, q1_1=answer)
        round_ = hand_in(assignment, user, development, q1_1=answer, q1_2=answer).round
    settle(round_, cast.ann, "q1_1", Action.REFER, "Unsure.")
    settle(round_, cast.ann, "q1_2", Action.FIRST)
    settle(round_, cast.ann, next(each for each in topics_of(round_) if each.status is Status.OPEN), Action.FIRST)
    change(cast, validation, RETIRE)
    sign(round_, cast.bob)
    change(cast, validation, RESTORE)
    assert last_round(assignment).state == "signing"


def names(assignment, evaluation):
    rows = rows_of(agreed_part(assignment, evaluation).values, "terms").values()
    return [{key: value.text for key, value in cells.items()} for cells in rows]


def test_a_new_column_is_answered_in_the_agreed_rows_as_they_stand_after_a_correction(cast, toy):
    study, (evaluation,) = make_study(cast, kinds=[VALIDATION])
    assignment = give(cast, study, "toy", Mode.SINGLE)
    age, sex = (add_row(sheet_of(assignment, cast.ann), evaluation, name=name, unit="days") for name in ("Age", "Sex"))
    hand_in(assignment, cast.ann, evaluation)
    change(cast, evaluation, RECLASSIFY)
    blind = sheet_of(assignment, cast.ann)
    with pytest.raises(Refused, match="already agreed"):
        save(blind, evaluation, age, name="Height")
    change(cast, evaluation, RECLASSIFY)
    assert last_round(assignment).state == "dormant"

    table = Scope({evaluation.pk: ["name"]})
    proposal = reopen(assignment, by=member(cast.review, cast.ann), items=table, reason="Misread.")
    save(proposal, evaluation, sex, **{REMOVED: given("yes")})
    save(proposal, evaluation, age, unit="")
    submit(proposal, by=cast.ann)
    change(cast, evaluation, RECLASSIFY)
    save(blind, evaluation, age, weight="2")
    submit(blind, by=cast.ann)
    assert names(assignment, evaluation) == [{"name": "Age", "weight": "2"}]


def test_a_fault_in_imported_rows_does_not_stop_a_new_column_from_being_answered(cast, toy):
    study, (evaluation,) = make_study(cast, kinds=[VALIDATION])
    twins = {RowId("terms", slot): {"name": given("Age")} for slot in "ab"}
    assignment = import_agreed(study, "toy", {evaluation.pk: twins}, by=cast.lead)
    change(cast, evaluation, RECLASSIFY)
    reassign(assignment, Team(Mode.SINGLE, cast.ann), by=cast.lead, reason="There are new items.")
    assert hand_in(assignment, cast.ann, evaluation, method="Cox").round.state == "agreed"


def test_a_pairing_by_hand_lapses_when_its_other_row_finds_a_match(cast, toy):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "toy")
    noted = Value(State.GIVEN, "Age", note="Entered twice.")
    for user, rows in ((cast.ann, [("Age", "a", 1), (noted, "b", 1), ("Sex", "", 1)]), (cast.bob, [("Age", "a", 2)])):
        for name, unit, weight in rows:
            row = add_row(sheet_of(assignment, user), evaluation, name="New")
            save(sheet_of(assignment, user), evaluation, row, name=name, unit=unit, weight=weight)
        round_ = hand_in(assignment, user, evaluation).round
    *_, sex, theirs = lone_rows(round_)
    settle(round_, cast.ann, sex, Action.PAIR, partner_slot=theirs.row.slot)
    change(cast, evaluation, RECLASSIFY)
    assert [topic.status for topic in lone_rows(round_)] == [Status.OPEN] * 2
