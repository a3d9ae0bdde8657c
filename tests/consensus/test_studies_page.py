import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from consensus.modes import Mode
from consensus.sharing import Plan, share_out
from consensus.spreading import Pair
from reviews.team import remove_member
from tests.cast import client_of
from tests.consensus.play import give, make_study, member, sheet_of

URL = "/r/trial-run/studies/"


def labels(reply):
    return [each.study.label for each in reply.context["page"]]


def test_an_empty_list_offers_to_add_studies_only_to_those_who_can(cast):
    assert "Paste a list" in client_of(cast.ann).get(URL).text
    assert "Paste a list" not in client_of(cast.viewer).get(URL).text


def test_each_person_gets_a_button_to_their_own_sheet(cast):
    assignment = give(cast, make_study(cast)[0], "charms")
    page = client_of(cast.ann).get(URL).text
    assert sheet_of(assignment, cast.ann).get_absolute_url() in page
    assert sheet_of(assignment, cast.bob).get_absolute_url() not in page
    assert "Ann (fictional), Bob (fictional)" in page


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=+vanloo++", ["Van Loo 2020"]),
        ("stage=assigned", ["Klein 2018"]),
        ("stage=not-assigned", ["Klein 2018", "Van Loo 2020"]),
        ("stage=not-assigned&form=charms", ["Van Loo 2020"]),
        ("stage=agreed", []),
        ("stage=nonsense&page=x", ["Klein 2018", "Van Loo 2020"]),
        ("person={third}", ["Klein 2018"]),
        ("waiting={third}", []),
        ("waiting={ann}", ["Klein 2018"]),
        ("person=nonsense", []),
    ],
)
def test_the_list_is_filtered(cast, query, expected):
    give(cast, make_study(cast, "Klein 2018")[0], "charms")
    make_study(cast, "Van Loo 2020")
    reply = client_of(cast.viewer).get(f"{URL}?{query.format(third=cast.third.pk, ann=cast.ann.pk)}")
    assert labels(reply) == expected


def test_only_a_lead_is_offered_the_handover_of_stuck_work(cast):
    give(cast, make_study(cast)[0], "charms")
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    assert f"hand-over/{cast.bob.pk}/" in client_of(cast.lead).get(URL).text
    assert "hand-over" not in client_of(cast.ann).get(URL).text


def test_a_long_list_has_pages_and_takes_no_more_queries(cast):
    client, counts, pair = client_of(cast.ann), [], Pair(cast.ann, cast.bob)
    for batch in (range(2), range(2, 60)):
        studies = [cast.review.studies.create(label=f"Fictional {number:02}") for number in batch]
        share_out(cast.review, studies, {"charms": Plan(Mode.DUAL)}, people=pair, by=cast.lead)
        with CaptureQueriesContext(connection) as queries:
            client.get(URL)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert labels(client.get(URL, {"page": 2})) == [f"Fictional {number}" for number in range(50, 60)]
