import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.views import defaults

from tests.cast import client_of

FORM = "application/x-www-form-urlencoded"


def test_unknown_host_is_told_which_setting_allows_it(client):
    response = client.get("/", headers={"Host": "elsewhere.example.org"})
    assert response.status_code == 400
    assert "CONCORD_BASE_URL" in response.text


@pytest.mark.parametrize(
    ("body", "status"),
    [("&".join(["study=1"] * 5_000), 200), ("&".join(["study=1"] * 10_001), 400), ("a=" + "x" * 5 * 2**20, 400)],
    ids=["thousands of checkboxes", "too many fields", "too large"],
)
def test_form_is_accepted_up_to_the_stated_limits(db, client, body, status):
    assert client.post("/accounts/login/", body, content_type=FORM).status_code == status


def test_stale_form_says_how_to_keep_what_was_typed(db):
    response = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert response.status_code == 403
    assert "copy anything that you typed" in response.text


def test_missing_page_leads_back_to_the_reviews(cast):
    response = client_of(cast.outsider).get(f"/r/{cast.review.slug}/")
    assert response.status_code == 404
    assert "Go to your reviews" in response.text


def test_forbidden_page_gives_the_reason(rf):
    assert "Only a lead" in defaults.permission_denied(rf.get("/"), PermissionDenied("Only a lead")).text


def test_server_error_page_needs_no_database(rf):
    assert "details are in its log" in defaults.server_error(rf.get("/")).text
