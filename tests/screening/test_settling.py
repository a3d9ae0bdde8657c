import contextlib
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from references.merging import merge, separate
from references.models import Record
from reviews.refusal import Refused
from reviews.team import remove_member
from screening import settling, voting
from screening.models import Case, Plan
from screening.progress import waiting_for
from screening.settling import Standing
from tests.acceptance.walking import undone
from tests.cast import client_of
from tests.consensus.play import give, member
from tests.references.imports import add_search, fictional, undo_search
from tests.screening.play import (
    FULL_TEXTS,
    add_cases,
    ballot,
    both_vote,
    cases_at,
    decide,
    full_text_of,
    refer,
    vote,
)


@pytest.fixture
def conflict(cast):
    return both_vote(cast, add_cases(cast, 1)[0], "include", "exclude")


def awaited(cast):
    people = {name: member(cast.review, getattr(cast, name)) for name in ("ann", "bob", "third", "spare", "lead")}
    return {name for name, each in people.items() if not each.retired_at and waiting_for(each)}


def test_one_proposes_and_the_other_signs_and_the_votes_stay(cast, conflict):
    assert awaited(cast) == {"ann", "bob"}
    decide(cast, conflict, cast.ann, "include")
    assert (conflict.state, conflict.outcome, awaited(cast)) == ("signing", "", {"bob"})
    decide(cast, conflict, cast.bob, "include")
    assert (conflict.outcome, conflict.how) == ("include", "discussed")
    assert sorted(conflict.seats.values_list("choice", flat=True)) == ["exclude", "include"]


def test_giving_way_to_the_partner_needs_no_signature(cast, conflict):
    decide(cast, conflict, cast.ann, "exclude")
    assert (conflict.state, conflict.outcome) == ("settled", "exclude")


def test_only_the_named_third_reviewer_decides_a_referral_and_amends_it(cast, conflict):
    Plan.objects.update(third=cast.third)
    refer(cast, conflict, cast.ann)
    assert awaited(cast) == {"third"}
    with pytest.raises(Refused, match="reason"):
        decide(cast, conflict, cast.third, "include")
    decide(cast, conflict, cast.third, "include", "It has a model")
    for other in (cast.ann, cast.lead, cast.spare):
        with pytest.raises(Refused, match="Only the third reviewer"):
            decide(cast, conflict, other, "exclude", "I disagree", as_lead=True)
    decide(cast, conflict, cast.third, "exclude", "I misread it")
    assert (conflict.outcome, conflict.how, cases_at(cast, FULL_TEXTS)) == ("exclude", "third", [])


def test_anyone_outside_the_pair_decides_once_the_third_reviewer_has_left(cast, conflict):
    Plan.objects.update(third=cast.third)
    refer(cast, conflict, cast.ann)
    remove_member(member(cast.review, cast.third), by=cast.lead)
    assert awaited(cast) == {"spare", "lead"}


def test_a_referral_needs_someone_who_did_not_vote_and_comes_back_if_they_all_leave(cast, conflict):
    refer(cast, conflict, cast.ann)
    cast.review.members.exclude(user__in=[cast.ann, cast.bob]).update(role="viewer")
    assert awaited(cast) == {"ann", "bob"}
    decide(cast, conflict, cast.ann, "include")
    with pytest.raises(Refused, match="no third reviewer"):
        refer(cast, conflict, cast.bob)


def test_a_lead_can_finish_what_a_partner_who_left_cannot_sign(cast, conflict):
    decide(cast, conflict, cast.ann, "include")
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    assert awaited(cast) == {"lead"}
    decide(cast, conflict, cast.lead, "include", "Bob has left")
    assert (conflict.outcome, conflict.how) == ("include", "lead")


def test_a_decision_from_a_stale_page_is_refused(cast, conflict):
    bob = member(cast.review, cast.bob)
    seen = Standing(conflict, bob).revision
    decide(cast, conflict, cast.ann, "include")
    with pytest.raises(Refused, match="Look over it again"):
        settling.decide(conflict.pk, ballot(cast, "include"), by=bob, revision=seen)


def test_an_outcome_stands_during_a_correction_and_its_study_keeps_its_work(cast):
    full_text = both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), "include")
    assignment = give(cast, cast.review.studies.get(), "charms")
    decide(cast, full_text, cast.ann, 1, "They are children")
    assert (full_text.state, full_text.outcome, cast.review.studies.included().count()) == ("signing", "include", 1)
    decide(cast, full_text, cast.bob, 1)
    assert (full_text.outcome, cast.review.studies.included().count()) == ("exclude", 0)
    decide(cast, full_text, cast.lead, "include", "A subgroup is adult")
    assert cast.review.studies.included().get() == assignment.study


def test_of_two_reasons_the_earlier_is_suggested(cast):
    full_text = both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), 3, 2)
    assert client_of(cast.ann).get(full_text.get_absolute_url()).context["suggested"] == ballot(cast, 2)


def test_merging_two_outcomes_is_a_conflict_that_separating_ends(cast):
    excluded, included = add_cases(cast, 2)
    both_vote(cast, excluded, "exclude")
    both_vote(cast, included, "include")
    kept, merged = merge(cast.review, [excluded.record_id, included.record_id], by=cast.lead)
    assert [(each.record, each.state, each.outcome) for each in cases_at(cast)] == [(kept, "conflict", "include")]
    separate(cast.review, merged, by=cast.lead)
    assert [(each.state, each.outcome) for each in cases_at(cast)] == [("settled", "exclude"), ("settled", "include")]


def test_only_the_new_records_of_a_later_search_need_screening(cast):
    both_vote(cast, add_cases(cast, 1)[0], "exclude")
    later = add_search(cast, [fictional(0), fictional(1)])
    assert [each.state for each in cases_at(cast)] == ["settled", "open"]
    undo_search(cast, later)
    assert [each.state for each in cases_at(cast)] == ["settled"]


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6))
def test_whatever_people_do_someone_can_move_each_case_on_and_the_stages_agree(cast, seed):
    rng, people = random.Random(seed), [cast.ann, cast.bob, cast.third, cast.lead]

    def any_choice(case, choices):
        choice = rng.choice(choices)
        return rng.choice([1, 2]) if choice == "exclude" and case.report else choice

    def act(case, by):
        action, stage = rng.choice("vvvvvudddrms"), case.plan.kind
        if action == "v":
            vote(cast, case, by, any_choice(case, ["include", *stage.choices]))
        elif action == "u":
            voting.take_back(cast.review, case.pk, by=by)
        elif action == "d":
            decide(cast, case, by, any_choice(case, stage.outcomes), "Because")
        elif action == "r":
            refer(cast, case, by)
        elif action == "m":
            merge(cast.review, [case.record_id, rng.choice(Record.objects.all()).pk], by=by)
        else:
            separate(cast.review, rng.choice(Record.objects.all()), by=by)

    with undone():
        add_cases(cast, 3)
        members = [member(cast.review, each) for each in people]
        for _ in range(50):
            with contextlib.suppress(Refused):
                act(rng.choice(Case.objects.filter(is_active=True).order_by("pk")), rng.choice(people))
        first, second = cases_at(cast), cases_at(cast, FULL_TEXTS)
        assert [each.record for each in first] == list(Record.objects.kept().order_by("pk"))
        assert [each.record for each in second] == [each.record for each in first if each.outcome == "include"]
        assert cast.review.studies.included().count() == sum(each.outcome == "include" for each in second)
        for case in first + second:
            waiting = [each for each in members if case in waiting_for(each)]
            assert case.seats.count() == 2
            assert bool(waiting) == (case.state in Case.UNSETTLED)
            assert all(Standing(case, each).role for each in waiting)
