from functools import partial

import pytest
from msgspec.structs import replace

from consensus.correcting import reopen
from consensus.definition import Condition, Item, Kind
from consensus.models import Answer
from consensus.publishing import effects_of
from consensus.rounds import frame_of
from consensus.scope import Scope
from consensus.submitting import submit
from consensus.topics import Action
from consensus.values import rows_of
from designer import drafting
from designer.drafting import design_of
from designer.edits import add_item, change_item, retire_item
from reviews.amendments import amendments_of
from reviews.refusal import Refused
from tests.cast import client_of, make_cast
from tests.consensus.play import (
    add_row,
    agreed_part,
    agreed_texts,
    give,
    hand_in,
    last_round,
    make_study,
    member,
    save,
    settle,
    sheet_of,
    sign,
)
from tests.consensus.toy import DESIGNS
from tests.designer.play import amend, draft, release
from tests.reviews.racing import race, succeeds

pytestmark = pytest.mark.usefixtures("toy")
FUNDER = Item("funder", "Funder", Kind.TEXT)


def assigned(cast):
    study, (evaluation,) = make_study(cast)
    return give(cast, study, "toy"), evaluation


def both(cast, assignment, evaluation, **answers):
    for user in (cast.ann, cast.bob):
        hand_in(assignment, user, evaluation, **answers)


@pytest.fixture
def agreed(cast):
    assignment, evaluation = assigned(cast)
    for user in (cast.ann, cast.bob):
        add_row(sheet_of(assignment, user), evaluation, name="Age", unit="years")
    both(cast, assignment, evaluation, design="cohort", size=100)
    return assignment, evaluation


def effects(cast):
    design = design_of(cast.review, "toy")
    return effects_of(cast.review, design.published, design.form)


def test_rewording_reopens_nothing_and_shows_in_a_reconciliation_under_way(cast):
    assignment, evaluation = assigned(cast)
    sheet = hand_in(assignment, cast.ann, evaluation, size=100)
    hand_in(assignment, cast.bob, evaluation, size=90)
    amend(cast, change_item, "size", label="People analysed", rules="Count after exclusions.")
    page = client_of(cast.ann).get(last_round(assignment).get_absolute_url()).text
    assert "People analysed" in page
    assert 'message-rules">Count after exclusions.' in page
    assert "People analysed" in client_of(cast.ann).get(f"{sheet.get_absolute_url()}?e={evaluation.pk}").text
    assert assignment.rounds.count() == 1
    assert [each.reason for each in amendments_of(cast.review)] == ["After the pilot"]


def test_a_new_item_is_answered_in_a_narrow_round_while_outputs_keep_the_rest(cast, agreed):
    assignment, evaluation = agreed
    draft(cast, add_item, "main", FUNDER)
    assert effects(cast).reopened == [(assignment.study, "Funder")]
    release(cast)
    assert last_round(assignment).covers == {str(evaluation.pk): ["funder"]}
    assert (agreed_texts(*agreed)["size"], agreed_part(*agreed).waiting) == ("100", {"funder"})
    both(cast, *agreed, funder="Charity")
    assert agreed_texts(*agreed) == {"design": "cohort", "size": "100", "funder": "Charity"}


def test_a_new_item_whose_condition_fails_waits_until_a_correction_meets_it(cast, agreed):
    assignment, evaluation = agreed
    amend(cast, add_item, "main", replace(FUNDER, when=Condition("design", ("other",))))
    assert (assignment.rounds.count(), agreed_part(*agreed).waiting) == (1, set())
    reopen(assignment, by=member(cast.review, cast.ann), items=Scope({evaluation.pk: ["design"]}), reason="Misread")
    hand_in(assignment, cast.ann, evaluation, design="other")
    sign(last_round(assignment), cast.bob)
    assert last_round(assignment).covers == {str(evaluation.pk): ["funder"]}


def test_a_wider_condition_asks_the_item_once_of_an_agreed_study(cast, agreed):
    assignment, evaluation = agreed
    amend(cast, change_item, "detail", when=None)
    assert last_round(assignment).covers == {str(evaluation.pk): ["detail"]}
    both(cast, *agreed)
    assert (assignment.rounds.count(), last_round(assignment).state) == (2, "agreed")


@pytest.mark.parametrize("design", ["cohort", "other"])
def test_which_sheets_are_handed_back_betrays_no_blind_answer(cast, design):
    assignment, evaluation = assigned(cast)
    hand_in(assignment, cast.ann, evaluation, design=design)
    draft(cast, change_item, "detail", when=None)
    assert effects(cast).handed_back == [(assignment.study, str(cast.ann))]
    release(cast)
    assert sheet_of(assignment, cast.ann).is_editable


def test_a_reconciliation_finishes_before_a_new_column_is_asked(cast):
    assignment, evaluation = assigned(cast)
    hand_in(assignment, cast.ann, evaluation, size=100)
    hand_in(assignment, cast.bob, evaluation, size=90)
    draft(cast, add_item, "terms", FUNDER)
    assert effects(cast).reconciling == [(assignment.study, "Funder")]
    release(cast)
    settle(last_round(assignment), cast.ann, "size", Action.FIRST)
    sign(last_round(assignment), cast.bob)
    assert "funder" in last_round(assignment).scope[evaluation.pk]


def test_a_retired_item_is_exported_as_such_and_counts_again_when_restored(cast, agreed):
    amend(cast, retire_item, "size")
    assert "size" not in agreed_texts(*agreed)
    client = client_of(cast.lead)
    assert "Participants" in client.get(agreed[0].get_absolute_url() + "history/").text
    assert client.get(agreed[0].get_absolute_url()).status_code == 200
    assert [cells["size"].text for cells in agreed_part(*agreed).set_aside.values()] == ["100"]
    amend(cast, retire_item, "size", retired=False)
    assert (agreed_texts(*agreed)["size"], agreed[0].rounds.count()) == ("100", 1)


def test_a_retired_column_outlives_a_correction_to_its_table(cast, agreed):
    assignment, evaluation = agreed
    amend(cast, retire_item, "unit")
    (row,) = rows_of(agreed_part(*agreed).values, "terms")
    sheet = reopen(assignment, by=member(cast.review, cast.ann), items=Scope({evaluation.pk: ["name"]}), reason="Typo")
    save(sheet, evaluation, row, weight="2")
    submit(sheet, by=cast.ann)
    sign(last_round(assignment), cast.bob)
    amend(cast, retire_item, "unit", retired=False)
    texts = {key: value.text for key, value in agreed_part(*agreed).values[row].items()}
    assert texts == {"name": "Age", "unit": "years", "weight": "2"}


def test_a_retired_option_is_shown_only_where_it_was_chosen(cast):
    assignment, evaluation = assigned(cast)
    save(sheet_of(assignment, cast.ann), evaluation, design="cohort")
    amend(cast, change_item, "design", options=(replace(DESIGNS[0], retired=True), DESIGNS[1]))
    ann, bob = (
        client_of(user).get(f"{sheet_of(assignment, user).get_absolute_url()}?e={evaluation.pk}&p=main").text
        for user in (cast.ann, cast.bob)
    )
    assert "Cohort (retired)" in ann
    assert 'value="cohort"' not in bob


def test_a_form_out_of_use_keeps_its_draft_unpublished(cast):
    draft(cast, add_item, "main", FUNDER)
    cast.review.form_keys = ["charms"]
    cast.review.save()
    with pytest.raises(Refused, match="does not use Toy"):
        release(cast)
    assert design_of(cast.review, "toy").draft


def test_an_interrupted_publication_can_be_finished(cast, agreed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(drafting, "finish_publishing", lambda review, key: None)
        amend(cast, add_item, "main", FUNDER)
    lead = client_of(cast.lead)
    assert "Finish publishing" in lead.get("/r/trial-run/forms/").text
    assert "Finish publishing" not in lead.post("/r/trial-run/forms/toy/finish/", follow=True).text
    assert agreed[0].rounds.count() == 2


def test_a_publication_that_races_a_save_keeps_the_answer_and_asks_the_new_item(transactional_db):
    cast = make_cast()
    assignment, evaluation = assigned(cast)
    draft(cast, add_item, "main", FUNDER)
    sheet = sheet_of(assignment, cast.ann)
    assert all(race(partial(succeeds, save, sheet, evaluation, size=100), partial(succeeds, release, cast)))
    assert Answer.objects.get().text == "100"
    assert "funder" in frame_of(last_round(assignment)).scope[evaluation.pk]


def test_a_draft_correction_of_a_retired_item_is_cancelled_as_forecast(cast, agreed):
    assignment, evaluation = agreed
    sheet = reopen(
        assignment, by=member(cast.review, cast.ann), items=Scope({evaluation.pk: ["size"]}), reason="Misread"
    )
    draft(cast, retire_item, "size")
    assert [words[:11] for _, words in effects(cast).corrections] == ["(cancelled)"]
    release(cast)
    assert last_round(assignment).state == "cancelled"
    assert client_of(cast.ann).get(sheet.get_absolute_url()).status_code == 200


def test_saving_a_retired_item_from_an_open_tab_says_that_it_is_retired(cast):
    assignment, evaluation = assigned(cast)
    amend(cast, retire_item, "size")
    with pytest.raises(Refused, match="retired"):
        save(sheet_of(assignment, cast.ann), evaluation, size=5)
