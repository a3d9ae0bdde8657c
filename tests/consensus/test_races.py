"""Two requests at once, each on a connection of its own and with objects loaded before either began."""

from functools import partial

import pytest
from msgspec.structs import replace

from consensus.models import Answer, Sheet
from consensus.reconciling import revision_of, sign_off
from consensus.saving import save_answer
from consensus.submitting import submit, withdraw
from consensus.topics import Action
from consensus.values import RowId, given
from consensus.versions import publish
from tests.cast import make_cast
from tests.consensus.play import agreed_texts, give, hand_in, last_round, make_study, save, settle, sheet_of, topic_on
from tests.reviews.racing import race, refusal_of, succeeds


@pytest.fixture
def scene(transactional_db):
    cast = make_cast()
    study, (evaluation,) = make_study(cast)
    return cast, give(cast, study, "probast"), evaluation


def test_when_both_submit_at_once_the_round_is_agreed_once(scene):
    cast, assignment, evaluation = scene
    sheets = [sheet_of(assignment, user) for user in (cast.ann, cast.bob)]
    for sheet in sheets:
        save(sheet, evaluation, q1_1="yes")
    race(*(partial(submit, sheet, by=sheet.author) for sheet in sheets))
    assert last_round(assignment).state == "agreed"
    assert Sheet.objects.filter(kind="agreed").count() == 1


def test_when_both_resolve_one_item_at_once_one_is_told(scene):
    cast, assignment, evaluation = scene
    hand_in(assignment, cast.ann, evaluation, q1_1="yes")
    hand_in(assignment, cast.bob, evaluation, q1_1="no")
    topic = topic_on(last_round(assignment), "q1_1")
    steps = [(cast.ann, topic, Action.FIRST), (cast.bob, topic, Action.SECOND)]
    winner, loser = sorted(race(*(partial(refusal_of, settle, last_round(assignment), *step) for step in steps)))
    assert winner == ""
    assert f"{last_round(assignment).recorded_by} has just changed this decision" in loser
    assert last_round(assignment).decisions.count() == 1


def test_a_withdrawal_that_races_the_reveal_either_stops_it_or_is_refused(scene):
    cast, assignment, evaluation = scene
    ours, theirs = hand_in(assignment, cast.ann, evaluation, q1_1="yes"), sheet_of(assignment, cast.bob)
    withdrawn, _ = race(partial(succeeds, withdraw, ours, by=cast.ann), partial(submit, theirs, by=cast.bob))
    assert Sheet.objects.exclude(revealed_at=None).count() == (0 if withdrawn else 2)


def test_of_two_tabs_that_save_one_answer_at_once_one_is_stale(scene):
    cast, assignment, evaluation = scene
    place = {"by": cast.ann, "evaluation": evaluation.pk, "row": RowId("d1"), "key": "q1_1", "version": 0}
    tabs = [
        partial(succeeds, save_answer, sheet_of(assignment, cast.ann), value=given(each), **place)
        for each in ("yes", "no")
    ]
    assert sum(race(*tabs)) == Answer.objects.count() == 1


def test_a_form_published_during_a_save_leaves_the_answer_under_the_version_that_asked_it(scene):
    cast, assignment, evaluation = scene
    sheet = sheet_of(assignment, cast.ann)
    first = sheet.round.form_version
    renamed = replace(first.form, title="PROBAST, revised")
    race(partial(save, sheet, evaluation, q1_1="yes"), partial(publish, cast.review, renamed))
    assert (cast.review.form_versions.count(), last_round(assignment).form_version) == (2, first)
    submit(sheet, by=cast.ann)
    hand_in(assignment, cast.bob, evaluation, q1_1="yes")
    assert agreed_texts(assignment, evaluation)["q1_1"] == "yes"


def test_a_sign_off_that_races_a_change_signs_only_what_the_signer_saw(scene):
    cast, assignment, evaluation = scene
    hand_in(assignment, cast.ann, evaluation, q1_1="yes")
    hand_in(assignment, cast.bob, evaluation, q1_1="no")
    round_ = last_round(assignment)
    settle(round_, cast.ann, "q1_1", Action.FIRST)
    signing, changing = race(
        partial(refusal_of, sign_off, last_round(assignment), by=cast.bob, revision=revision_of(round_)),
        partial(refusal_of, settle, round_, cast.ann, topic_on(round_, "q1_1"), Action.SECOND),
    )
    if signing:
        assert "A decision has changed since you opened this page" in signing
        assert (changing, last_round(assignment).state) == ("", "signing")
    else:
        assert "propose a correction" in changing
        assert agreed_texts(assignment, evaluation)["q1_1"] == "yes"
