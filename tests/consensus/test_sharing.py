from collections import Counter

import pytest

from consensus.handover import hand_over
from consensus.models import Assignment, Sheet
from consensus.modes import Mode, Team
from consensus.sharing import Load, Plan, evenly, loads, share_out
from consensus.spreading import Pair
from reviews.refusal import Refused
from reviews.team import remove_member
from tests.consensus.play import give, hand_in, make_study, member, sheet_of

BOTH = {"charms": Plan(Mode.DUAL), "probast": Plan(Mode.DUAL)}


def studies(cast, count):
    return [cast.review.studies.create(label=f"Fictional {number}") for number in range(count)]


def team_of(assignment):
    return Assignment.objects.get(pk=assignment.pk).team


def test_a_later_batch_evens_out_an_earlier_one(cast):
    batch = studies(cast, 6)
    share_out(cast.review, batch[:2], BOTH, people=Pair(cast.ann, cast.bob, cast.lead), by=cast.lead)
    team = [cast.ann, cast.bob, cast.third, cast.spare]
    made = share_out(cast.review, batch, BOTH, people=evenly(cast.review, reviewers=team, thirds=[]), by=cast.lead)
    assert len(made) == 8
    assert [loads(cast.review)[each] for each in team] == [Load(as_reviewer=6, unfinished=6)] * 4
    assert loads(cast.review)[cast.lead] == Load(as_third=4, unfinished=4)


def test_both_forms_share_one_subsample(cast):
    plans = {"charms": Plan(Mode.CHECKED, 25), "probast": Plan(Mode.SINGLE, 25)}
    made = share_out(cast.review, studies(cast, 20), plans, people=Pair(cast.ann, cast.bob), by=cast.lead)
    assert Counter(each.mode for each in made) == {"dual": 10, "checked": 15, "single": 15}
    assert len({each.study for each in made if each.sampled}) == 5


def test_a_subsample_is_a_share_of_the_studies_that_lacked_that_form(cast):
    batch, pair = studies(cast, 20), Pair(cast.ann, cast.bob)
    share_out(cast.review, batch[:10], {"charms": Plan(Mode.SINGLE)}, people=pair, by=cast.lead)
    made = share_out(cast.review, batch, dict.fromkeys(BOTH, Plan(Mode.SINGLE, 50)), people=pair, by=cast.lead)
    assert Counter(each.key for each in made if each.sampled) == {"charms": 5, "probast": 10}


def test_one_exceptional_study_does_not_change_the_usual_mode(cast):
    batch, pair = studies(cast, 3), Pair(cast.ann, cast.bob)
    share_out(cast.review, batch[:2], {"charms": Plan(Mode.CHECKED)}, people=pair, by=cast.lead)
    share_out(cast.review, batch[2:], {"charms": Plan(Mode.SINGLE)}, people=pair, by=cast.lead)
    assert cast.review.form_plans.get().mode == Mode.CHECKED


def test_nothing_is_shared_with_a_viewer_or_by_a_reviewer(cast):
    batch = studies(cast, 2)
    with pytest.raises(Refused, match="not a lead or reviewer"):
        share_out(cast.review, batch, BOTH, people=Pair(cast.ann, cast.viewer), by=cast.lead)
    with pytest.raises(Refused, match="Only a lead"):
        share_out(cast.review, batch, BOTH, people=Pair(cast.ann, cast.bob), by=cast.ann)
    assert not Assignment.objects.exists()


def leave(cast, successors, **options):
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    return hand_over(cast.review, cast.bob, successors=successors, by=cast.lead, reason="Left", **options)


def test_a_leavers_studies_are_shared_whole_and_their_sheets_kept(cast):
    share_out(cast.review, studies(cast, 4), BOTH, people=Pair(cast.ann, cast.bob, cast.third), by=cast.lead)
    assert len(leave(cast, [cast.lead, cast.spare, cast.third]).moved) == 8
    seats = set(Assignment.objects.values_list("study", "second", "third"))
    assert Counter(each[1:] for each in seats) == {(cast.lead.pk, cast.third.pk): 2, (cast.spare.pk, cast.third.pk): 2}
    assert Sheet.objects.filter(author=cast.bob).exclude(retired_at=None).count() == 8


def test_a_submitted_sheet_is_not_thrown_out_by_a_handover(cast, toy):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "toy")
    sheet = hand_in(assignment, cast.bob, evaluation, size=100)
    assert leave(cast, [cast.spare]).moved == []
    assert sheet_of(assignment, cast.bob) == sheet


def test_in_a_team_of_three_the_third_joins_the_pair(cast):
    assignment = give(cast, make_study(cast)[0], "charms")
    leave(cast, [cast.third])
    assert team_of(assignment) == Team(Mode.DUAL, cast.ann, cast.third)


@pytest.mark.parametrize("alone", [False, True])
def test_the_partner_finishes_alone_only_if_the_lead_says_so(cast, alone):
    assignment = give(cast, make_study(cast)[0], "charms")
    result = leave(cast, [cast.ann], alone=alone)
    assert team_of(assignment).mode == (Mode.SINGLE if alone else Mode.DUAL)
    assert list(result.left.values()) == ([] if alone else [[assignment]])
