import errno
import sqlite3
from datetime import timedelta

import psycopg
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from references import uploading
from reviews import disk, jobs, uploads
from reviews.disk import DISK_FULL, is_for_lack_of_space
from reviews.jobs import MOST_ATTEMPTS, queue_unfinished_jobs, start_job
from reviews.models import Job
from tests import sample_jobs
from tests.cast import client_of

pytestmark = pytest.mark.django_db(transaction=True)


def no_space(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


def need_room(job):
    return "/" if job.title == "Room" else no_space()


def lose_the_database(job, *, times):
    if job.attempts <= times:
        raise OperationalError("server closed the connection unexpectedly")
    return "/"


def send_a_file(cast, **headers):
    url = reverse("references:upload", args=[cast.review.slug])
    return client_of(cast.lead).post(url, {"files": SimpleUploadedFile("a.ris", b"TY  - JOUR")}, headers=headers)


def test_full_databases_are_known_through_djangos_wrapping():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as full:
        database.execute("CREATE TABLE notes (text)")
    database.close()
    for cause, expected in [(full.value, True), (psycopg.errors.DiskFull(), True), (PermissionError(13, ""), False)]:
        wrapped = OperationalError()
        wrapped.__cause__ = cause
        assert is_for_lack_of_space(wrapped) is expected


def test_job_waits_out_a_full_disk_however_long_that_takes(cast):
    job = start_job(need_room, by=cast.ann, title="Full")
    for _ in range(MOST_ATTEMPTS + 1):
        Job.objects.update(held_until=timezone.now() - timedelta(seconds=1))
        queue_unfinished_jobs()
    assert DISK_FULL in client_of(cast.ann).get(job.get_absolute_url()).text
    Job.objects.update(title="Room", held_until=timezone.now() - timedelta(seconds=1))
    queue_unfinished_jobs()
    assert Job.objects.get().state == Job.State.DONE


def test_jobs_page_names_a_full_disk_that_the_worker_could_not_record(cast, monkeypatch):
    job = Job.objects.create(user=cast.ann, title="Count")
    monkeypatch.setattr(disk, "free_bytes", lambda folder: 0)
    assert DISK_FULL in client_of(cast.ann).get(job.get_absolute_url()).text


@pytest.mark.parametrize(("times", "state"), [(1, Job.State.DONE), (99, Job.State.FAILED)])
def test_job_that_loses_the_database_starts_again_but_not_for_ever(cast, times, state):
    start_job(lose_the_database, by=cast.ann, title="Count", times=times)
    for _ in range(MOST_ATTEMPTS):
        queue_unfinished_jobs()
    assert Job.objects.get().state == state


def test_outcome_is_recorded_once_the_database_is_back(cast, monkeypatch):
    update, errors = QuerySet.update, [OperationalError("starting up")] * 2

    def unsteady(rows, **fields):
        if "next_url" in fields and errors:
            raise errors.pop()
        return update(rows, **fields)

    monkeypatch.setattr(QuerySet, "update", unsteady)
    monkeypatch.setattr(jobs, "RETRY_SECONDS", 0)
    start_job(sample_jobs.count, by=cast.ann, title="Count", to=1)
    assert (errors, Job.objects.values_list("state", "attempts").get()) == ([], (Job.State.DONE, 1))


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["page", "script"])
def test_write_that_meets_a_full_disk_says_so(cast, monkeypatch, headers):
    monkeypatch.setattr(uploading, "upload", no_space)
    response = send_a_file(cast, **headers)
    assert (response.status_code, DISK_FULL in response.text) == (507, True)


def test_upload_may_not_take_the_room_that_answers_need(cast, monkeypatch):
    monkeypatch.setattr(uploads, "free_bytes", lambda folder: disk.RESERVE)
    assert send_a_file(cast).status_code == 507
    assert not cast.review.searches.exists()


def test_file_that_does_not_fit_leaves_nothing_behind():
    class TooLong(ContentFile):
        def chunks(self, chunk_size=None):
            yield b"The part that fits"
            no_space()

    with pytest.raises(OSError, match="No space"):
        default_storage.save("too-long", TooLong(b""))
    assert not default_storage.exists("too-long")
