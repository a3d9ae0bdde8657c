import pytest
from django.urls import reverse

from reviews.refusal import Refused
from screening.models import Case, Plan
from screening.piloting import end_pilot, pilots_of, start_pilot
from screening.queueing import next_cases
from screening.voting import take_back
from tests.cast import client_of
from tests.screening.play import ABSTRACTS, add_cases, decide, vote
from tests.screening.test_assigning import evenly, give

URL = reverse("screening:pilot", args=["trial-run", ABSTRACTS])


def start(cast, size, people=None):
    start_pilot(cast.review, ABSTRACTS, size=size, people=people or [cast.ann, cast.bob, cast.third], by=cast.lead)
    return list(pilots_of(Plan.of(cast.review, ABSTRACTS))[-1].cases.order_by("pk"))


def all_vote(cast, case, *choices):
    for person, choice in zip([cast.ann, cast.bob, cast.third], choices, strict=False):
        vote(cast, case, person, choice, note=f"Note of {person.pk}")


def test_everyone_gets_the_same_unvoted_sample_first_even_after_assigning_again(cast):
    cases = add_cases(cast, 10)
    for case in cases[:4]:
        vote(cast, case, cast.spare, "exclude")
    drawn = start(cast, 3)
    give(cast, evenly(cast.ann, cast.bob))
    assert set(drawn) == set(sorted(cases[4:], key=lambda case: case.lot)[:3])
    for person in (cast.ann, cast.bob, cast.third):
        assert next_cases(Plan.of(cast.review, ABSTRACTS), person, count=3, held=[]) == [each.pk for each in drawn]


def test_the_page_shows_a_record_only_once_all_have_voted_and_differences_first(cast):
    add_cases(cast, 3)
    assert client_of(cast.lead).post(URL, {"size": 3, "people": [cast.ann.pk, cast.bob.pk, cast.third.pk]}).url == URL
    same, different, blind = Case.objects.order_by("pk")
    all_vote(cast, blind, "include", "exclude")
    assert b"Note of" not in client_of(cast.lead).get(URL).content
    all_vote(cast, same, "include", "maybe", "include")
    all_vote(cast, different, "include", "include", "exclude")
    page = client_of(cast.viewer).get(URL).context
    assert [(row.case, row.differs) for row in page["grid"]] == [(different, True), (same, False)]
    assert [person[2:] for person in page["people"]] == [(3, 3), (3, 3), (2, 3)]
    assert [(found.count, round(found.percent)) for _, found in page["rows"]] == [(2, 67), (2, 100), (2, 50), (2, 50)]


def test_ending_a_pilot_keeps_the_votes_and_returns_records_with_too_few(cast):
    add_cases(cast, 5)
    give(cast, evenly(cast.ann, cast.spare))
    agreed, conflict, lone, unread, withdrawn = start(cast, 5)
    all_vote(cast, agreed, "exclude", "exclude")
    all_vote(cast, conflict, "include", "exclude")
    all_vote(cast, lone, "include")
    all_vote(cast, withdrawn, "exclude", "exclude", "include")
    take_back(cast.review, withdrawn.pk, by=cast.third)
    client_of(cast.lead).post(reverse("screening:end_pilot", args=["trial-run", ABSTRACTS]))
    assert list(Case.objects.order_by("pk").values_list("state", "is_pilot", "is_revealed")) == [
        ("settled", True, True),
        ("conflict", True, True),
        ("open", False, False),
        ("open", False, False),
        ("conflict", True, True),
    ]
    assert set(lone.seats.values_list("reviewer", "choice")) == {(cast.ann.pk, "include"), (cast.spare.pk, "")}
    assert {each.reviewer for each in unread.seats.all()} == {cast.ann, cast.spare}
    decide(cast, withdrawn, cast.ann, "exclude")
    assert withdrawn.outcome == "exclude"


def test_a_second_pilot_has_its_own_records_and_figures(cast):
    add_cases(cast, 4)
    first, _ = start(cast, 2)
    all_vote(cast, first, "include", "exclude")
    end_pilot(cast.review, ABSTRACTS, by=cast.lead)
    second = start(cast, 3, [cast.ann, cast.bob])
    all_vote(cast, second[0], "exclude", "exclude")
    assert (len(second), first in second) == (3, False)
    for query, case, percent in [("?number=1", first, 0), ("", second[0], 100)]:
        page = client_of(cast.ann).get(URL + query).context
        assert ([row.case for row in page["grid"]], page["rows"][0][1].percent) == ([case], percent)


def test_a_pilot_that_cannot_work_is_refused_with_its_cause(cast):
    add_cases(cast, 2)
    for cause, size, people in [
        ("Too few", 3, None),
        ("from 1 to 500", 501, None),
        ("at least two", 1, [cast.ann]),
        ("leads and reviewers", 1, [cast.ann, cast.bob, cast.viewer]),
    ]:
        with pytest.raises(Refused, match=cause):
            start(cast, size, people)
    with pytest.raises(Refused, match="No pilot"):
        end_pilot(cast.review, ABSTRACTS, by=cast.lead)
    start(cast, 1)
    with pytest.raises(Refused, match="already running"):
        start(cast, 1)
    assert client_of(cast.ann).post(URL, {"size": 1}).status_code == 403
