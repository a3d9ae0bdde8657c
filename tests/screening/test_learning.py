import threading
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from reviews.models import Job
from screening import learning, training
from screening.learning import keep_ranked, ranked_cases
from screening.models import Case, Criteria, Ranking
from screening.ranking.features import Features
from screening.ranking.ordering import replay
from tests.cast import client_of
from tests.references.imports import add_search, fictional, work
from tests.screening.play import both_vote, cases_at, set_rules, vote
from tests.screening.topical import is_model, text


def add(cast, numbers):
    add_search(cast, [fictional(number, **text(number)._asdict()) for number in numbers])
    return cases_at(cast)


@pytest.fixture
def cases(cast):
    training._shelf.cache_clear()  # Ids are used again from test to test.
    cast.review.population = ""
    cast.review.save()
    return add(cast, range(30))


@pytest.fixture
def plan(cast, cases):
    return set_rules(cast, ranks=True)


def relearned(plan, person):
    plan.rankings.update(learned_at=None)
    keep_ranked(plan, person)
    work()
    return ranked_cases(plan, person)


def turn(cast, person, **data):
    url = reverse("screening:turn", args=[cast.review.slug, "abstracts"])
    return [card["id"] for card in client_of(person).post(url, {"want": 1, **data}).json()["cards"]]


def jobs():
    return Job.objects.filter(function="screening.training.learn")


def models_among(cases):
    return {case.pk for number, case in enumerate(cases) if is_model(number)}


@pytest.mark.parametrize("choice", ["include", "maybe"])
def test_a_vote_brings_similar_records_forward_and_decides_none(cast, cases, plan, choice):
    turn(cast, cast.ann, case=cases[4].pk, ballot=choice, want=0)
    work()
    assert set(turn(cast, cast.ann, want=5)) == models_among(cases) - {cases[4].pk}
    assert not Case.objects.exclude(state=Case.State.OPEN).exists()


def test_the_app_reads_in_the_order_that_simulate_gives(cast, cases, plan):
    included, rows = [is_model(number) for number in range(30)], {case.pk: row for row, case in enumerate(cases)}
    vote(cast, cases[4], cast.ann, "include")
    read = [4, 0]
    for _ in range(12):
        turn(cast, cast.ann, case=cases[read[-1]].pk, ballot="include" if included[read[-1]] else "exclude", want=0)
        work()
        read += [rows[pk] for pk in turn(cast, cast.ann)]
    assert read == replay(Features(map(text, range(30))), included, [4, 0])[:14]


def test_the_order_does_not_depend_on_a_partners_blind_votes(cast, cases, plan):
    vote(cast, cases[4], cast.ann, "include")
    orders = [relearned(plan, cast.ann)]
    for choice in ("include", "exclude"):
        for case in cases[5:15]:
            vote(cast, case, cast.bob, choice)
        orders.append(relearned(plan, cast.ann))
    assert len(orders[0]) == 29
    assert orders[0] == orders[1] == orders[2]


def test_the_teams_outcomes_teach_everybody_and_are_not_offered_again(cast, cases, plan):
    both_vote(cast, cases[4], "include")
    order = relearned(plan, cast.third)
    assert order[0] in models_among(cases)
    assert cases[4].pk not in order


def test_the_keywords_give_the_first_order(cast, cases, plan):
    assert relearned(plan, cast.ann) == []
    Criteria.objects.create(review=cast.review, include_words="nomogram, prognos*")
    assert relearned(plan, cast.ann)[0] in models_among(cases)


def test_nothing_is_learned_unless_the_plan_asks(cast, cases):
    turn(cast, cast.ann, case=cases[4].pk, ballot="include")
    assert not jobs().exists()


def test_a_person_has_one_job_at_a_time_and_it_leaves_no_row(cast, cases, plan):
    for case in cases[:5]:
        turn(cast, cast.ann, case=case.pk, ballot="include")
    assert jobs().count() == 1
    work()
    turn(cast, cast.ann)
    assert not jobs().exists()


def test_votes_cast_during_a_job_are_learned_afterwards(cast, cases, plan, monkeypatch):
    vote(cast, cases[4], cast.ann, "include")
    rank = training.rank
    with monkeypatch.context() as patch:

        def interrupted(*arguments, **options):
            turn(cast, cast.ann, case=cases[9].pk, ballot="include")
            return rank(*arguments, **options)

        patch.setattr(training, "rank", interrupted)
        assert cases[9].pk in relearned(plan, cast.ann)
    work()
    assert cases[9].pk not in ranked_cases(plan, cast.ann)
    assert not jobs().exists()


def test_a_failed_job_is_replaced_after_a_pause(cast, plan):
    keep_ranked(plan, cast.ann)
    jobs().update(state=Job.State.FAILED)
    keep_ranked(plan, cast.ann)
    assert jobs().get().state == Job.State.FAILED
    Ranking.objects.update(asked_at=timezone.now() - timedelta(minutes=2))
    keep_ranked(plan, cast.ann)
    assert jobs().get().state == Job.State.QUEUED


def test_features_are_kept_until_records_arrive(cast, cases, plan, monkeypatch):
    built = []
    monkeypatch.setattr(training, "Features", lambda texts: built.append(1) or Features(texts))
    both_vote(cast, cases[4], "include")
    relearned(plan, cast.ann)
    relearned(plan, cast.bob)
    assert len(built) == 1
    newest = add(cast, [34])[-1]
    assert newest.pk in relearned(plan, cast.ann)[:6]


def test_a_vote_does_not_wait_for_the_broker(cast, cases, plan, monkeypatch, django_capture_on_commit_callbacks):
    answered, sent = threading.Event(), []
    monkeypatch.setattr(learning, "_send", lambda job: sent.append((job, answered.wait(10))))
    with django_capture_on_commit_callbacks(execute=True):
        turn(cast, cast.ann, case=cases[4].pk, ballot="include")
    answered.set()
    learning._sender.submit(int).result()
    assert sent == [(jobs().get().pk, True)]
