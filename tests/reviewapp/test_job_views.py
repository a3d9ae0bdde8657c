import pytest

from reviews.models import Job
from reviews.team import remove_member
from tests.cast import client_of


@pytest.fixture
def job(cast):
    return Job.objects.create(user=cast.ann, review=cast.review, title="Count")


def test_only_its_owner_sees_a_job(cast, job, client):
    assert client_of(cast.ann).get(job.get_absolute_url()).status_code == 200
    assert client_of(cast.lead).get(job.get_absolute_url()).status_code == 404
    assert client.get(job.get_absolute_url()).url.startswith("/accounts/login/")


def test_removed_member_no_longer_sees_their_job(cast, job):
    remove_member(cast.review.members.get(user=cast.ann), by=cast.lead)
    assert client_of(cast.ann).get(job.get_absolute_url()).status_code == 404


def test_finished_job_goes_on_to_its_result(cast, job):
    Job.objects.update(state=Job.State.DONE, next_url="/result/")
    assert client_of(cast.ann).get(job.get_absolute_url()).url == "/result/"


def test_failed_job_shows_its_message_as_text_and_stops_polling(cast, job):
    Job.objects.update(state=Job.State.FAILED, message="There is <b>nothing</b> to count.")
    page = client_of(cast.ann).get(job.get_absolute_url()).text
    assert "&lt;b&gt;nothing" in page
    assert "hx-trigger" not in page
