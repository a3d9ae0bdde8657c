from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from reviews.models import Review, Role
from reviews.refusal import Refused
from screening import voting
from screening.blinding import visible_steps, visible_votes
from screening.models import Case, Plan, Seat, Step
from screening.progress import left_for
from screening.queueing import next_cases
from screening.rules import Ballot, Choice, verdict
from tests.cast import make_cast, person
from tests.consensus.play import give, member
from tests.reviews.racing import race
from tests.screening.play import ABSTRACTS, FULL_TEXTS, add_cases, both_vote, cases_at, full_text_of, set_rules, vote


@pytest.fixture
def case(cast):
    return add_cases(cast, 1)[0]


def take_back(cast, case, by):
    voting.take_back(cast.review, case.pk, by=by)
    case.refresh_from_db()


def test_a_vote_is_its_authors_alone_and_gives_no_outcome_until_the_partner_votes(cast, case):
    vote(cast, case, cast.ann, "exclude", "A note")
    assert (case.state, case.outcome) == ("open", "")
    for viewer in (cast.bob, cast.lead, None):
        assert [*visible_votes(viewer), *visible_steps(viewer)] == []
    vote(cast, case, cast.bob, "exclude")
    assert (case.outcome, case.how, visible_votes(cast.viewer).count()) == ("exclude", "agreed", 2)


@pytest.mark.parametrize(
    ("conflicts", "ann", "bob", "state", "outcome"),
    [
        ("discuss", "include", "maybe", "settled", "include"),
        ("discuss", "maybe", "maybe", "settled", "include"),
        ("discuss", "maybe", "exclude", "conflict", ""),
        ("either", "maybe", "exclude", "settled", "include"),
        ("either", "exclude", "exclude", "settled", "exclude"),
    ],
)
def test_what_two_votes_come_to(cast, case, conflicts, ann, bob, state, outcome):
    set_rules(cast, conflicts=conflicts)
    both_vote(cast, case, ann, bob)
    assert (case.state, case.outcome, len(cases_at(cast, FULL_TEXTS))) == (state, outcome, outcome == "include")


@given(st.lists(st.sampled_from(Choice).map(Ballot), min_size=1, max_size=5), st.booleans(), st.randoms())
def test_a_record_is_excluded_only_if_everyone_says_so_in_whatever_order(ballots, either, random):
    outcome = verdict(ballots, either_includes=either)
    assert (outcome == Ballot(Choice.EXCLUDE)) == all(each.choice is Choice.EXCLUDE for each in ballots)
    assert outcome == verdict(random.sample(ballots, len(ballots)), either_includes=either)


def test_a_third_vote_is_kept_but_never_counted_or_shown(cast, case):
    both_vote(cast, case, "exclude")
    assert vote(cast, case, cast.spare, "include", "Too late") is False
    assert case.outcome == "exclude"
    assert [visible_steps(each).filter(text="Too late").count() for each in (cast.spare, cast.ann)] == [1, 0]


def test_sending_a_vote_twice_stores_it_once(cast, case):
    for _ in range(2):
        vote(cast, case, cast.ann, "include")
    assert (case.state, case.steps.count()) == ("open", 1)


def test_a_slip_after_the_reveal_can_be_undone_but_the_blind_vote_stays_on_record(cast, case):
    both_vote(cast, case, "exclude", "include")
    take_back(cast, case, cast.bob)
    assert case.state == "open"
    vote(cast, case, cast.bob, "exclude")
    assert (case.outcome, case.how, case.seats.get(reviewer=cast.bob).blind_choice) == (
        "exclude",
        "discussed",
        "include",
    )


def test_undoing_an_inclusion_takes_back_its_full_text_until_that_has_a_vote(cast, case):
    full_text = full_text_of(cast, case)
    take_back(cast, case, cast.bob)
    assert cases_at(cast, FULL_TEXTS) == []
    vote(cast, case, cast.bob, "maybe")
    assert cases_at(cast, FULL_TEXTS) == [full_text]
    vote(cast, full_text, cast.ann, "include")
    with pytest.raises(Refused, match="next stage"):
        take_back(cast, case, cast.bob)


def test_an_included_full_text_becomes_a_study_until_that_is_undone(cast, case):
    full_text = both_vote(cast, full_text_of(cast, case), "include")
    assert cast.review.studies.get().label == f"{case.record.authors.split(',')[0]} 2020"
    take_back(cast, full_text, cast.bob)
    assert not cast.review.studies.exists()
    vote(cast, full_text, cast.bob, "include")
    give(cast, cast.review.studies.get(), "charms")
    with pytest.raises(Refused, match="next stage"):
        take_back(cast, full_text, cast.bob)


def test_a_full_text_is_excluded_with_one_of_the_reviews_own_reasons(cast, case):
    full_text = full_text_of(cast, case)
    foreign = Review.objects.create(slug="other").reasons.create(label="Theirs", position=0)
    for ballot in (Ballot(Choice.EXCLUDE), Ballot(Choice.EXCLUDE, foreign.pk), Ballot(Choice.MAYBE)):
        with pytest.raises(Refused):
            voting.vote(cast.review, full_text.pk, ballot, by=cast.ann)
    assert both_vote(cast, full_text, 2, 1).state == "conflict"


def test_going_down_to_one_vote_settles_what_has_one_and_leaves_conflicts_alone(cast):
    half_done, conflict, fresh = add_cases(cast, 3)
    vote(cast, half_done, cast.ann, "exclude")
    both_vote(cast, conflict, "include", "exclude")
    set_rules(cast, votes="one")
    assert [(each.state, each.how) for each in cases_at(cast)] == [
        ("settled", "single"),
        ("conflict", ""),
        ("open", ""),
    ]
    assert fresh.seats.count() == 1
    set_rules(cast, conflicts="either")
    assert (cases_at(cast)[1].outcome, cases_at(cast)[1].how) == ("include", "either")


def test_a_random_share_gets_a_second_vote(cast):
    set_rules(cast, votes="sample", percent=25)
    cases = add_cases(cast, 200)
    assert 20 < Seat.objects.count() - 200 < 85
    assert all(each.seats.count() == 1 + (each.lot < 0.25) for each in cases)


def test_records_on_someones_screen_are_theirs_until_the_claim_lapses(cast):
    ids, plan = [each.pk for each in add_cases(cast, 3)], Plan.of(cast.review, ABSTRACTS)
    fetch = partial(next_cases, plan, count=2, held=[])
    assert [fetch(each) for each in (cast.ann, cast.bob, cast.spare)] == [ids[:2], ids[:2], ids[2:]]
    assert left_for(plan, member(cast.review, cast.spare)) == 1
    Seat.objects.filter(reviewer=cast.ann).update(claimed_at=timezone.now() - timedelta(hours=1))
    assert sorted(next_cases(plan, cast.spare, count=5, held=ids[2:])) == ids[:2]


def test_ten_reviewers_at_once_lose_no_vote_and_no_record_gets_a_third(transactional_db):
    cast = make_cast()
    add_cases(cast, 60)
    people = [cast.review.members.create(user=person(f"Voter{at}"), role=Role.REVIEWER).user for at in range(10)]

    def work(user):
        review, cast_votes = Review.objects.get(), []
        while batch := next_cases(Plan.of(review, ABSTRACTS), user, count=3, held=[]):
            for pk in batch:
                assert voting.vote(review, pk, Ballot(Choice.INCLUDE if pk % 5 else Choice.EXCLUDE), by=user)
                cast_votes.append((pk, user.pk))
        return cast_votes

    votes = [each for found in race(*(partial(work, user) for user in people)) for each in found]
    assert sorted(votes) == sorted(visible_votes(None).values_list("case", "reviewer"))
    assert len(votes) == 120
    assert set(Case.objects.at(cast.review, ABSTRACTS).values_list("state", flat=True)) == {"settled"}
    assert len(cases_at(cast, FULL_TEXTS)) == 48


def test_ten_reviewers_on_one_record_fill_two_seats_and_the_rest_are_kept(transactional_db):
    cast = make_cast()
    (case,) = add_cases(cast, 1)
    people = [cast.review.members.create(user=person(f"Voter{at}"), role=Role.REVIEWER).user for at in range(10)]
    counted = race(*(partial(voting.vote, cast.review, case.pk, Ballot(Choice.EXCLUDE), by=each) for each in people))
    assert (sum(counted), case.seats.count(), Step.objects.count()) == (2, 2, 10)
