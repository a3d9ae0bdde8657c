from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from screening.ranking.curve import HEIGHT, WIDTH, curve_of
from tests.cast import client_of
from tests.screening.play import add_cases, both_vote, vote


def page(cast, person):
    return client_of(person).get(reverse("screening:discovery", args=[cast.review.slug]))


def counts(cast, person):
    return [(each.read, each.found, each.since_last) for each in page(cast, person).context["curves"].values()]


def test_it_charts_ones_own_votes_and_the_teams_outcomes_in_the_order_read(cast):
    cases = add_cases(cast, 5)
    both_vote(cast, cases[3], "maybe")
    both_vote(cast, cases[1], "exclude")
    both_vote(cast, cases[0], "exclude")
    both_vote(cast, cases[2], "include", "exclude")
    vote(cast, cases[4], cast.bob, "include")
    assert counts(cast, cast.ann) == [(4, 2, 0), (3, 1, 2)]
    assert counts(cast, cast.viewer) == [(3, 1, 2)]
    assert page(cast, cast.ann).text.count("<polyline") == 2


def test_a_review_without_records_has_nothing_to_chart(cast):
    assert "None yet." in page(cast, cast.lead).text


@given(st.lists(st.booleans(), max_size=40), st.integers(1, 60))
def test_a_curve_rises_within_its_chart(pattern, repeats):
    points = curve_of(pattern * repeats).points
    assert points[0] == (0, HEIGHT)
    assert len(points) <= WIDTH + 1
    assert points == sorted(points, key=lambda point: (point[0], -point[1]))
    assert all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for x, y in points)
