import pytest
from django.urls import reverse

from reviews.history import record
from reviews.models import Review
from reviews.setup import create_review
from tests.cast import client_of


def filled(response):
    """What the browser would post from this page, untouched."""
    values = {field.name: field.value() for field in response.context["form"]}
    return {name: value.replace("\n", "\r\n") if isinstance(value, str) else value for name, value in values.items()}


@pytest.fixture
def edit_url(cast):
    return reverse("reviews:edit_protocol", args=[cast.review.slug])


def test_a_title_is_enough_to_create_a_review_and_lead_it(cast):
    reply = client_of(cast.outsider).post(reverse("reviews:create"), {"title": "Rückfall: a fictional review"})
    membership = cast.outsider.memberships.get()
    assert (reply.url, membership.is_lead) == ("/r/ruckfall-a-fictional-review/", True)
    assert membership.review.needs_sign_off


def test_a_missing_title_keeps_what_was_typed(cast):
    page = client_of(cast.ann).post(reverse("reviews:create"), {"title": " ", "outcome": "Relapse <b>"})
    assert "Relapse &lt;b&gt;" in page.text
    assert Review.objects.count() == 1


def test_every_review_gets_a_free_slug(cast):
    wanted = [{"slug": "practice"}, {"slug": "practice"}, {"title": "抑郁"}, {"title": "x" * 300}]
    slugs = [create_review(lead=cast.lead, **{"title": "T"} | each).slug for each in wanted]
    assert slugs == ["practice", "practice-2", "review", "x" * 50]


def test_everyone_reads_the_protocol_and_only_leads_edit_it(cast, edit_url):
    page = client_of(cast.viewer).get(reverse("reviews:protocol", args=[cast.review.slug]))
    assert "Adults in remission" in page.text
    assert client_of(cast.ann).post(edit_url, {"title": "Mine"}).status_code == 403


def test_the_history_has_each_changed_field_before_and_after(cast, edit_url):
    Review.objects.update(timing="One year\nTwo years")
    lead = client_of(cast.lead)
    lead.post(edit_url, filled(lead.get(edit_url)) | {"population": "Adults", "needs_sign_off": False})
    changes = cast.review.events.order_by("pk").values_list("before", "after")
    assert list(changes) == [("Adults in remission", "Adults"), ("Yes", "No")]


def test_a_stale_tab_keeps_another_leads_edit_of_another_field(cast, edit_url):
    lead = client_of(cast.lead)
    tab = filled(lead.get(edit_url))
    lead.post(edit_url, tab | {"outcome": "Relapse"})
    lead.post(edit_url, tab | {"setting": "Primary care"})
    assert Review.objects.values_list("outcome", "setting").get() == ("Relapse", "Primary care")


def test_a_stale_tab_is_shown_both_values_before_it_can_overwrite(cast, edit_url):
    lead = client_of(cast.lead)
    tab = filled(lead.get(edit_url))
    lead.post(edit_url, tab | {"outcome": "Relapse", "timing": "Two years"})
    refused = lead.post(edit_url, tab | {"outcome": "Recurrence"})
    assert "now reads “Relapse”" in refused.text
    assert Review.objects.get().outcome == "Relapse"
    lead.post(edit_url, filled(refused))
    assert Review.objects.values_list("outcome", "timing").get() == ("Recurrence", "Two years")


def test_the_history_is_paged_in_a_few_queries_and_keeps_the_query_string(cast, django_assert_max_num_queries):
    for number in range(60):
        record(cast.review, cast.ann, f"did <thing> {number}.")
    viewer = client_of(cast.viewer)
    with django_assert_max_num_queries(6):
        page = viewer.get(reverse("reviews:history", args=[cast.review.slug]), {"q": "x"})
    assert "did &lt;thing&gt; 59." in page.text
    assert "&gt; 9." not in page.text
    assert "?q=x&amp;page=2" in page.text
