import pytest

from consensus.deciding import comment, decide, refer_the_rest
from consensus.reconciling import comparison_of, revision_of, sign_off, waive_sign_off
from consensus.storage import read
from consensus.topics import Action, Gap, Status
from consensus.values import Settled, plain, rows_of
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
    save,
    settle,
    sheet_of,
    sign,
    topic_on,
)


def revealed(cast, key, ann, bob, ann_rows=(), bob_rows=()):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, key)
    for user, answers, rows in ((cast.ann, ann, ann_rows), (cast.bob, bob, bob_rows)):
        for row in rows:
            add_row(sheet_of(assignment, user), evaluation, **row)
        hand_in(assignment, user, evaluation, **answers)
    return last_round(assignment), evaluation


@pytest.fixture
def differing(cast):
    return revealed(cast, "probast", {"q1_1": "yes", "q2_1": "no"}, {"q1_1": "probably_yes", "q2_1": "yes"})


@pytest.fixture
def unpaired(cast):
    ann, bob = (
        {"predictor": name, "predictor_status": "final", "effect": effect, "effect_scale": "coefficient"}
        for name, effect in (("Age", "1.2"), ("Age in years", "1.3"))
    )
    return revealed(cast, "charms", {}, {}, [ann], [bob])


def test_equal_sheets_are_agreed_with_nothing_to_sign(cast):
    round_, evaluation = revealed(cast, "charms", {"age_mean": "46.7"}, {"age_mean": "46.70"})
    assert agreed_texts(round_.assignment, evaluation) == {"age_mean": "46.70"}
    assert how(round_.assignment) == "Two reviewers, independently"


def test_one_records_and_the_other_signs_and_the_originals_stay(cast, differing):
    round_, evaluation = differing
    assert topic_on(round_, "q1_1").gap is Gap.MINOR
    settle(round_, cast.ann, "q1_1", Action.SECOND)
    with pytest.raises(Refused, match="nothing to sign"):
        sign(round_, cast.bob)
    settle(round_, cast.ann, "q2_1", Action.OTHER, q2_1="probably_no")
    assert agreed_part(round_.assignment, evaluation) is None
    for person in (cast.ann, cast.lead, cast.third):
        with pytest.raises(Refused, match="did not record"):
            sign(round_, person)
    sign(round_, cast.bob)
    assert agreed_texts(round_.assignment, evaluation) == {"q1_1": "probably_yes", "q2_1": "probably_no"}
    assert plain(read(cast.viewer, sheet_of(round_.assignment, cast.ann))[evaluation.pk])["q1_1"].text == "yes"


def settle_both(cast, round_):
    for key in ("q1_1", "q2_1"):
        settle(round_, cast.ann, key, Action.FIRST)


def test_a_signature_is_for_the_decisions_that_the_signer_saw(cast, differing):
    round_, _ = differing
    settle_both(cast, round_)
    seen = revision_of(round_)
    settle(round_, cast.ann, "q1_1", Action.SECOND)
    with pytest.raises(Refused, match="has changed"):
        sign_off(round_, by=cast.bob, revision=seen)


def test_with_sign_off_turned_off_the_recorder_finishes(cast, differing):
    round_, _ = differing
    review = round_.assignment.study.review
    review.needs_sign_off = False
    review.save()
    settle_both(cast, round_)
    sign(round_, cast.ann)
    assert round_.state == "agreed"


def test_only_a_lead_waives_a_sign_off_and_the_outputs_say_so(cast, differing):
    round_, _ = differing
    settle_both(cast, round_)
    with pytest.raises(Refused, match="Only a lead"):
        waive_sign_off(round_, by=cast.ann, revision=revision_of(round_), reason="Bob is away.")
    with pytest.raises(Refused, match="reason"):
        waive_sign_off(round_, by=cast.lead, revision=revision_of(round_), reason="")
    waive_sign_off(round_, by=cast.lead, revision=revision_of(round_), reason="Bob is away.")
    assert how(round_.assignment).endswith("sign-off waived")


def test_a_double_click_is_one_decision_and_a_stale_one_is_refused(cast, differing):
    round_, _ = differing
    topic = topic_on(round_, "q1_1")
    for _ in range(2):
        settle(round_, cast.ann, topic, Action.FIRST)
    with pytest.raises(Refused, match="has just changed"):
        settle(round_, cast.bob, topic, Action.SECOND)
    assert round_.decisions.count() == 1


def test_only_the_third_reviewer_decides_or_amends_what_was_referred(cast, differing):
    round_, evaluation = differing
    with pytest.raises(Refused, match="not been referred"):
        settle(round_, cast.third, "q1_1", Action.FIRST, "Clear.")
    refer_the_rest(round_, by=cast.bob, reason="We read it differently.")
    with pytest.raises(Refused, match="reason"):
        settle(round_, cast.third, "q1_1", Action.FIRST)
    settle(round_, cast.third, "q1_1", Action.FIRST, "See page 2.")
    for action in (Action.SECOND, Action.UNDO, Action.REFER):
        with pytest.raises(Refused, match="only a third reviewer"):
            settle(round_, cast.ann, "q1_1", action, "No.")
    for key in ("q1_1", "q2_1"):
        settle(round_, cast.third, key, Action.SECOND, "See page 3.")
    value = plain(agreed_part(round_.assignment, evaluation).values)["q1_1"]
    assert (value.text, value.settled) == ("probably_yes", Settled.THIRD)


def test_a_lead_outside_the_study_can_neither_decide_nor_comment(cast, differing):
    round_, _ = differing
    with pytest.raises(Refused, match="Only this study's"):
        settle(round_, cast.lead, "q1_1", Action.FIRST)
    with pytest.raises(Refused, match="Only this study's"):
        comment(round_, by=cast.lead, topics=[topic_on(round_, "q1_1").key], text="Hm.")


def test_wordings_can_be_joined_several_at_a_time(cast):
    ann, bob = {"inclusion": "Adults", "exclusion": "Mania"}, {"inclusion": "Over 18", "exclusion": "Bipolar"}
    round_, evaluation = revealed(cast, "charms", ann, bob)
    decide(round_, by=cast.bob, action=Action.BOTH, topics={topic_on(round_, key).key: 0 for key in ann})
    sign(round_, cast.ann)
    assert agreed_texts(round_.assignment, evaluation) == {
        "inclusion": "Adults\nOver 18",
        "exclusion": "Mania\nBipolar",
    }


def test_decisions_that_together_fail_a_check_are_not_agreed(cast):
    round_, _ = revealed(
        cast,
        "charms",
        {"candidate_predictors": 5, "candidate_parameters": 6},
        {"candidate_predictors": 8, "candidate_parameters": 9},
    )
    settle(round_, cast.ann, "candidate_predictors", Action.SECOND)
    settle(round_, cast.ann, "candidate_parameters", Action.FIRST)
    assert round_.state == "reconciling"
    assert topic_on(round_, "candidate_parameters").problems


@pytest.mark.parametrize("action", [Action.FIRST, Action.SECOND])
def test_an_override_is_asked_again_whoever_had_to_change_a_domain(cast, action):
    override = {"overall_rob": "high", "overall_rob_why": "No validation."}
    round_, _ = revealed(cast, "probast", {"d1_rob": "low", **override}, {"d1_rob": "unclear", **override})
    settle(round_, cast.ann, "d1_rob", action)
    assert "rests on has changed" in topic_on(round_, "overall_rob").problems[0].message
    settle(round_, cast.ann, "overall_rob", Action.FIRST)
    assert round_.state == "signing"


def pair_by_hand(cast, round_):
    ours, theirs = lone_rows(round_)
    settle(round_, cast.ann, ours, Action.PAIR, partner_slot=theirs.row.slot)


def test_rows_paired_by_hand_become_one_row_and_only_its_name_enters_the_vocabulary(cast, unpaired):
    round_, evaluation = unpaired
    pair_by_hand(cast, round_)
    settle(round_, cast.ann, "predictor", Action.FIRST)
    settle(round_, cast.ann, "effect", Action.SECOND)
    assert not cast.review.predictors.exists()
    sign(round_, cast.bob)
    (row,) = rows_of(agreed_part(round_.assignment, evaluation).values, "predictors").values()
    assert (row["predictor"].text, row["effect"].text) == ("Age", "1.3")
    assert [each.name for each in cast.review.predictors.all()] == ["Age"]


def test_the_pair_cannot_undo_a_third_reviewers_decision_by_dropping_its_row(cast, unpaired):
    round_, _ = unpaired
    pair_by_hand(cast, round_)
    settle(round_, cast.ann, "effect", Action.REFER, "Which table?")
    settle(round_, cast.third, "effect", Action.SECOND, "Table 3.")
    with pytest.raises(Refused, match="only a third reviewer"):
        settle(round_, cast.ann, lone_rows(round_)[0], Action.KEEP)
    settle(round_, cast.ann, lone_rows(round_)[0], Action.UNDO)
    assert [topic.status for topic in lone_rows(round_)] == [Status.REFERRED] * 2


def test_a_decision_that_comes_back_with_its_row_must_be_signed(cast, unpaired):
    round_, _ = unpaired
    settle(round_, cast.ann, lone_rows(round_)[0], Action.KEEP)
    settle(round_, cast.ann, "effect", Action.OTHER, effect="9", effect_scale="coefficient")
    settle(round_, cast.ann, lone_rows(round_)[0], Action.REFER, "Unsure after all.")
    settle(round_, cast.ann, lone_rows(round_)[1], Action.DROP)
    sign(round_, cast.bob)
    settle(round_, cast.third, lone_rows(round_)[0], Action.KEEP, "It is in the model.")
    assert round_.state == "signing"


def test_a_decision_gives_the_comparison_that_a_fresh_look_would(cast):
    study, evaluations = make_study(cast, kinds=(DEVELOPMENT, VALIDATION))
    assignment = give(cast, study, "probast")
    for user, answer in ((cast.ann, "yes"), (cast.bob, "no")):
        save(sheet_of(assignment, user), evaluations[0], q1_1=answer)
        hand_in(assignment, user, evaluations[1], q1_1=answer)
    round_ = last_round(assignment)
    for topic in [each for each in comparison_of(round_).topics.values() if each.status is Status.OPEN]:
        _, after = settle(round_, cast.ann, topic, Action.SECOND)
        fresh = comparison_of(round_)
        assert (list(after.topics.items()), after.result) == (list(fresh.topics.items()), fresh.result)
    assert round_.state == round_.State.SIGNING


def test_keeping_both_wordings_of_a_one_line_answer_gives_one_line(cast):
    round_, evaluation = revealed(cast, "charms", {"horizon": "2 years"}, {"horizon": "24 months"})
    settle(round_, cast.ann, "horizon", Action.BOTH)
    sign(round_, cast.bob)
    assert agreed_texts(round_.assignment, evaluation) == {"horizon": "2 years; 24 months"}


def test_an_impossible_third_value_is_flagged_while_another_item_is_referred(cast):
    ann, bob = ({"sample_role": "development", "sample_participants": "100", "sample_events": each} for each in "12")
    round_, _ = revealed(cast, "charms", {"centres": "1"}, {"centres": "2"}, [ann], [bob])
    settle(round_, cast.ann, "centres", Action.REFER, "We cannot tell")
    settle(round_, cast.ann, "sample_events", Action.OTHER, sample_events="5000")
    (problem,) = topic_on(round_, "sample_events").problems
    assert problem.message == "There are more events (5000) than participants (100)."
    assert round_.state == round_.State.RECONCILING
