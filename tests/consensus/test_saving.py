import pytest

from consensus.models import Answer
from consensus.saving import MAX_ROWS, Stale, add_rows, copy_answers, mark_not_reported, save_answer
from consensus.storage import read
from consensus.submitting import submit, withdraw
from consensus.values import BLANK, REMOVED, RowId, State, Value, given, plain, rows_of
from reviews.refusal import Refused
from tests.consensus.play import (
    DEVELOPMENT,
    VALIDATION,
    add_row,
    agreed_part,
    agreed_texts,
    give,
    hand_in,
    make_study,
    save,
    sheet_of,
)


@pytest.fixture
def charms(cast):
    study, evaluations = make_study(cast, kinds=[DEVELOPMENT, VALIDATION])
    assignment = give(cast, study, "charms")
    return assignment, sheet_of(assignment, cast.ann), *evaluations


def save_centres(sheet, evaluation, text, version, by=None):
    place = {"evaluation": evaluation.pk, "row": RowId("participants"), "key": "centres"}
    return save_answer(sheet, by=by or sheet.author, value=given(text), version=version, **place)


def texts(sheet, evaluation):
    return {key: value.text for key, value in plain(read(sheet.author, sheet)[evaluation.pk]).items()}


def test_every_version_of_an_answer_is_kept(charms):
    _, sheet, development, _ = charms
    for typed in ("3", "4", ""):
        save(sheet, development, centres=typed)
    assert list(Answer.objects.order_by("version").values_list("text", flat=True)) == ["3", "4", ""]


def test_a_save_from_a_stale_tab_is_refused_with_the_stored_value(charms):
    _, sheet, development, _ = charms
    save_centres(sheet, development, "3", 0)
    with pytest.raises(Stale) as refusal:
        save_centres(sheet, development, "4", 0)
    assert (refusal.value.value.text, refusal.value.version) == ("3", 1)
    assert texts(sheet, development) == {"centres": "3"}


def test_retrying_a_save_that_did_arrive_is_no_conflict(charms):
    _, sheet, development, _ = charms
    save_centres(sheet, development, "3", 0)
    save_centres(sheet, development, "3", 0)
    assert Answer.objects.count() == 1


def test_not_even_a_lead_can_write_in_anothers_sheet(cast, charms):
    _, sheet, development, _ = charms
    with pytest.raises(Refused, match="Only its author"):
        save_centres(sheet, development, "3", 0, by=cast.lead)


def test_a_validation_takes_no_answer_to_a_development_item(charms):
    _, sheet, _, validation = charms
    with pytest.raises(Refused, match="not asked"):
        save(sheet, validation, intercept="1")


def test_a_sheet_can_be_withdrawn_and_edited_only_until_the_partner_submits(cast, charms):
    assignment, sheet, development, _ = charms
    hand_in(assignment, cast.ann, development, centres=3)
    with pytest.raises(Refused, match="Withdraw it"):
        save(sheet, development, centres=4)
    withdraw(sheet, by=cast.ann)
    hand_in(assignment, cast.ann, development, centres=4)
    hand_in(assignment, cast.bob, development, centres=4)
    with pytest.raises(Refused, match="revealed"):
        withdraw(sheet, by=cast.ann)
    with pytest.raises(Refused, match="revealed"):
        save(sheet, development, centres=5)
    assert agreed_texts(assignment, development) == {"centres": "4"}


def test_an_impossible_value_stops_submission_until_a_note_keeps_it_as_reported(cast, charms):
    _, sheet, development, _ = charms
    row = add_row(sheet, development, sample_role="development", sample_participants=10, sample_events=50)
    with pytest.raises(Refused, match="1 flagged answer"):
        submit(sheet, by=cast.ann)
    save(sheet, development, row, sample_events=Value(State.GIVEN, "50", note="As printed."))
    submit(sheet, by=cast.ann)
    assert sheet.submitted_at


def test_a_removed_row_does_not_count_and_comes_back_with_its_answers(cast, charms):
    assignment, sheet, development, _ = charms
    age, sex = (add_row(sheet, development, predictor=name) for name in ("Age", "Sex"))
    for row in (age, sex):
        save(sheet, development, row, **{REMOVED: given("yes")})
    save(sheet, development, age, **{REMOVED: BLANK})
    submit(sheet, by=cast.ann)
    add_row(sheet_of(assignment, cast.bob), development, predictor="AGE")
    hand_in(assignment, cast.bob, development)
    assert [cells["predictor"].text for cells in agreed_part(assignment, development).values.values()] == ["Age"]


def test_rows_past_the_limit_are_refused_whole(cast, charms):
    _, sheet, development, _ = charms
    rows = [{"predictor": given(f"Gene {at}")} for at in range(MAX_ROWS + 1)]
    with pytest.raises(Refused, match="500 rows at most"):
        add_rows(sheet, by=cast.ann, evaluation=development.pk, section="predictors", rows=rows)
    assert not Answer.objects.exists()


def test_copying_fills_only_what_is_asked_and_empty_and_adds_no_row_twice(cast, charms):
    _, sheet, development, validation = charms
    save(sheet, development, centres=3, horizon="2 years", intercept="1.5")
    add_row(sheet, development, predictor="Age")
    save(sheet, validation, centres=9)
    keys = ["centres", "horizon", "intercept", "predictor"]
    for _ in range(2):
        copy_answers(sheet, by=cast.ann, source=development.pk, keys=keys, targets=[validation.pk], overwrite=False)
    assert texts(sheet, validation) == {"centres": "9", "horizon": "2 years"}
    assert len(rows_of(read(cast.ann, sheet)[validation.pk], "predictors")) == 1


def test_marking_the_rest_not_reported_leaves_given_and_optional_items_alone(cast, charms):
    _, sheet, development, _ = charms
    save(sheet, development, centres=3)
    assert mark_not_reported(sheet, by=cast.ann, evaluation=development.pk, keys=["centres", "age_mean", "age_sd"]) == 1
    assert plain(read(cast.ann, sheet)[development.pk])["age_mean"].state is State.NOT_REPORTED
