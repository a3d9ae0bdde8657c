import pytest

from consensus.correcting import reopen
from consensus.hints import evidence_for
from consensus.rounds import outline_of
from consensus.scope import Scope
from tests.consensus.play import add_row, agreed_part, give, hand_in, make_study, member, sheet_of, sign


@pytest.fixture
def forms(cast):
    study, (evaluation,) = make_study(cast)
    return give(cast, study, "charms"), give(cast, study, "probast"), evaluation


def extract(charms, user, evaluation):
    add_row(sheet_of(charms, user), evaluation, sample_role="development", sample_participants=235, sample_events=104)
    hand_in(charms, user, evaluation, outcome_type="binary", candidate_parameters=8)


def hints_for(user, probast, evaluation):
    outline = outline_of(probast.study)
    return [
        hint.text for hint in evidence_for(user, probast, outline).hints(probast.instrument, outline, evaluation.pk)
    ]


def correct(cast, assignment, evaluation, **answers):
    reopen(assignment, by=member(cast.review, cast.ann), items=Scope({evaluation.pk: answers}), reason="Misread.")
    sign(hand_in(assignment, cast.ann, evaluation, **answers).round, cast.bob)


def test_hints_come_from_ones_own_extraction_and_never_from_the_partners_blind_one(cast, forms):
    charms, probast, evaluation = forms
    extract(charms, cast.ann, evaluation)
    assert "13" in hints_for(cast.ann, probast, evaluation)[0]
    for person in (cast.bob, cast.lead, cast.third, None):
        assert hints_for(person, probast, evaluation) == []
    extract(charms, cast.bob, evaluation)
    assert "13" in hints_for(cast.third, probast, evaluation)[0]


def test_an_agreed_rating_is_flagged_when_the_facts_behind_its_hint_change_until_it_is_rated_again(cast, forms):
    charms, probast, evaluation = forms
    for user in (cast.ann, cast.bob):
        extract(charms, user, evaluation)
        hand_in(probast, user, evaluation, q4_1="probably_yes", q4_2="yes")
    correct(cast, charms, evaluation, centres=3)
    assert agreed_part(probast, evaluation).hint_changed == set()
    correct(cast, charms, evaluation, candidate_parameters=20)
    assert agreed_part(probast, evaluation).hint_changed == {"q4_1"}
    correct(cast, probast, evaluation, q4_1="no")
    assert agreed_part(probast, evaluation).hint_changed == set()


def test_a_hint_that_arrives_after_the_rating_flags_it_only_if_it_points_the_other_way(cast, forms):
    charms, probast, evaluation = forms
    for user in (cast.ann, cast.bob):
        hand_in(probast, user, evaluation, q4_4="yes", q4_5="probably_no")
    for user in (cast.ann, cast.bob):
        hand_in(charms, user, evaluation, missing_handling="complete_case", selection_before="univariable")
    assert agreed_part(probast, evaluation).hint_changed == {"q4_4"}
