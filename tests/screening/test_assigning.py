from collections import Counter

import pytest
from django.urls import reverse

from reviews.models import Role
from reviews.refusal import Refused
from reviews.team import change_role, remove_member
from screening import assigning
from screening.assigning import Pairing, assign, count_stranded, deal_job, forecast
from screening.dealing import Team, every_pair
from screening.models import Case, Plan
from screening.voting import take_back
from tests.cast import client_of
from tests.consensus.play import member
from tests.references.imports import finished
from tests.screening.play import (
    ABSTRACTS,
    FULL_TEXTS,
    add_cases,
    both_vote,
    decide,
    full_text_of,
    set_rules,
    vote,
)

ANY, PAIRS, ANCHOR, EVEN = Plan.Scheme


def evenly(*people):
    return Pairing(EVEN, every_pair([each.pk for each in people]))


def give(cast, pairing, stage=ABSTRACTS, reason="A test"):
    return assign(cast.review, stage, pairing, by=cast.lead, reason=reason)


def plan_of(cast, stage=ABSTRACTS):
    return Plan.of(cast.review, stage)


def to_do(cast, stage=ABSTRACTS):
    return Counter(plan_of(cast, stage).seats.filter(voted_at=None).values_list("reviewer", flat=True))


def post(cast, headers=None, **data):
    return client_of(cast.lead).post(reverse("screening:assign", args=["trial-run", ABSTRACTS]), data, headers=headers)


@pytest.mark.parametrize("votes", Plan.Votes.values)
@pytest.mark.parametrize("scheme", [PAIRS, ANCHOR, EVEN])
def test_the_forecast_is_what_gets_assigned(cast, scheme, votes):
    cases = add_cases(cast, 17)
    set_rules(cast, votes=votes, percent=50)
    vote(cast, cases[3], cast.ann, "include")
    vote(cast, cases[9], cast.lead, "exclude")
    pairing = Pairing(scheme, [Team((cast.ann.pk, cast.bob.pk), 2), Team((cast.ann.pk, cast.spare.pk))])
    expected = forecast(plan_of(cast), pairing)
    give(cast, pairing)
    assert (to_do(cast), expected.stranded) == (expected.to_do, 0)


def test_records_that_arrive_one_by_one_even_out(cast):
    people = [cast.ann, cast.bob, cast.third, cast.spare]
    set_rules(cast, votes="one")
    give(cast, evenly(*people))
    for number in range(8):
        add_cases(cast, 1, start=number)
    assert to_do(cast) == {each.pk: 2 for each in people}


def test_new_full_texts_are_dealt_by_their_own_plan(cast):
    give(cast, evenly(cast.lead, cast.third, cast.spare), FULL_TEXTS)
    for case in add_cases(cast, 3):
        full_text_of(cast, case)
    assert to_do(cast, FULL_TEXTS) == {cast.lead.pk: 2, cast.third.pk: 2, cast.spare.pk: 2}


@pytest.mark.parametrize("goes", [remove_member, lambda who, by: change_role(who, role=Role.VIEWER, by=by)])
def test_when_someone_goes_only_their_unvoted_seats_move(cast, goes):
    give(cast, evenly(cast.ann, cast.bob))
    done, anns, bobs, _ = add_cases(cast, 4)
    both_vote(cast, done, "exclude")
    vote(cast, anns, cast.ann, "include")
    vote(cast, bobs, cast.bob, "include")
    cast_votes = list(plan_of(cast).seats.exclude(voted_at=None).order_by("pk").values())
    goes(member(cast.review, cast.bob), by=cast.lead)
    assert count_stranded(plan_of(cast)) == 2
    assert b"2 votes have nobody" in post(cast).content

    give(cast, evenly(cast.ann, cast.spare))
    assert list(plan_of(cast).seats.exclude(voted_at=None).order_by("pk").values()) == cast_votes
    assert anns.seats.get(voted_at=None).reviewer == cast.spare
    assert (to_do(cast).total(), to_do(cast)[cast.bob.pk], count_stranded(plan_of(cast))) == (4, 0, 0)


def test_any_two_with_one_person_left_is_not_stranded_in_silence(cast):
    first, _ = add_cases(cast, 2)
    give(cast, Pairing(ANY, [Team((cast.ann.pk,)), Team((cast.bob.pk,))]))
    assert not vote(cast, first, cast.spare, "include")
    assert vote(cast, first, cast.ann, "include")
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    assert count_stranded(plan_of(cast)) == forecast(plan_of(cast), Pairing.of(plan_of(cast))).stranded == 2


def test_a_vote_taken_back_after_the_reveal_by_someone_who_left_blocks_nothing(cast):
    case = both_vote(cast, add_cases(cast, 1)[0], "include", "exclude")
    take_back(cast.review, case.pk, by=cast.bob)
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    assert count_stranded(plan_of(cast)) == 1
    give(cast, Pairing(ANY))
    decide(cast, case, cast.ann, "include")
    assert (case.state, count_stranded(plan_of(cast))) == (Case.State.SETTLED, 0)


def test_only_a_change_to_an_earlier_plan_needs_a_reason(cast):
    give(cast, evenly(cast.ann, cast.bob), reason="")
    give(cast, evenly(cast.ann, cast.bob), reason="")
    with pytest.raises(Refused, match="reason"):
        give(cast, evenly(cast.ann, cast.spare), reason="")
    give(cast, evenly(cast.ann, cast.spare), reason="Bob is away")
    event = cast.review.events.latest("pk")
    assert ("Bob" in event.before, "Spare" in event.after, event.reason) == (True, True, "Bob is away")


def test_many_records_are_dealt_by_a_job_that_can_run_again(cast, monkeypatch):
    monkeypatch.setattr(assigning, "BATCH", 2)
    add_cases(cast, 7)
    pairing = evenly(cast.ann, cast.bob, cast.spare)
    expected, job = forecast(plan_of(cast), pairing).to_do, give(cast, pairing)
    finished(job)
    assert to_do(cast) == expected
    deal_job(job, **job.arguments)
    assert to_do(cast) == expected


def test_the_page_previews_without_writing_and_then_assigns(cast):
    add_cases(cast, 6)
    data = {"scheme": "anchor", "anchor": cast.ann.pk, "people": [cast.ann.pk, cast.bob.pk, cast.spare.pk]}
    data |= {f"part-{cast.bob.pk}": 2, "third": cast.third.pk, "share-0": "hidden, and so not read"}
    preview = post(cast, {"HX-Request": "true"}, **data)
    assert to_do(cast) == {None: 12}
    assert post(cast, **data).status_code == 302
    assert to_do(cast) == preview.context["forecast"].to_do == {cast.ann.pk: 6, cast.bob.pk: 4, cast.spare.pk: 2}
    page = client_of(cast.lead).get(reverse("screening:assign", args=["trial-run", ABSTRACTS]))
    assert page.context["form"].as_shown().pairing() == Pairing.of(plan_of(cast))
    assert plan_of(cast).third == cast.third


def test_a_plan_that_cannot_work_is_refused_with_its_cause(cast):
    ann, bob = cast.ann.pk, cast.bob.pk
    pair = {"scheme": "pairs", "first-0": ann, "second-0": bob}
    for cause, data in {
        "Choose a way": {},
        "Choose who screens": {"scheme": "pairs"},
        "two different people": pair | {"second-0": ann},
        "each pair needs two": pair | {"first-1": cast.spare.pk},
        "only once": pair | {"first-1": bob, "second-1": ann},
        "whole number": pair | {"share-0": "0"},
        "no longer a lead or a reviewer": pair | {"third": cast.viewer.pk},
        "at least two people": {"scheme": "even", "people": [ann]},
        "Tick who": {"scheme": "any"},
        "screens everything": {"scheme": "anchor", "people": [ann, bob]},
    }.items():
        assert cause in post(cast, **data).context["refusal"]
    assert not cast.review.events.exists()
