from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from notices.models import Notice
from notices.preferences import pace_of
from tests.cast import client_of
from tests.consensus.play import sheet_of
from tests.notices.play import assigned, refresh
from tests.screening.play import add_cases


def read(user, **data):
    return client_of(user).post(reverse("notices:read"), {"shown_at": timezone.now().isoformat(), **data})


def test_the_masthead_counts_unread_notices_in_one_query(cast):
    assigned(cast)
    refresh()
    with CaptureQueriesContext(connection) as queries:
        page = client_of(cast.ann).get(reverse("home"))
    assert '1<span class="visually-hidden"> unread' in page.text
    assert sum("notices_notice" in each["sql"] for each in queries) == 1


def test_opening_a_notice_reads_it_and_leads_to_the_work(cast):
    assignment, _ = assigned(cast)
    refresh()
    notice = Notice.objects.of(cast.ann).get()
    assert read(cast.bob, open=notice.pk).url == reverse("notices:inbox")
    assert Notice.objects.of(cast.ann).unread()
    assert read(cast.ann, open=notice.pk).url == sheet_of(assignment, cast.ann).get_absolute_url()
    page = client_of(cast.ann).get(reverse("notices:inbox")).text
    assert "Fictional 2020" in page
    assert "unread" not in page


def test_marking_all_as_read_leaves_what_came_after_the_page(cast):
    assigned(cast)
    refresh()
    shown_at = Notice.objects.of(cast.ann).get().raised_at.isoformat()
    assert f'value="{shown_at}"' in client_of(cast.ann).get(reverse("notices:inbox")).text
    add_cases(cast, 1)
    refresh()
    read(cast.ann, shown_at=shown_at)
    assert Notice.objects.of(cast.ann).unread().get().part == "abstracts"


def test_a_person_chooses_their_mail_and_a_wrong_choice_is_refused(cast):
    client, url = client_of(cast.ann), reverse("notices:pace")
    client.post(url, {"pace": "digest"})
    assert client.post(url, {"pace": "hourly"}).status_code == 409
    assert pace_of(cast.ann) == "digest"


def test_the_count_of_all_tasks_includes_screening(cast):
    assigned(cast)
    add_cases(cast, 2)
    for url in (reverse("home"), cast.review.get_absolute_url()):
        assert "All 2 tasks" in client_of(cast.ann).get(url).text
