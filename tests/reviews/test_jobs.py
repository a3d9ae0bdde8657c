import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from reviewapp import celery
from reviews import jobs
from reviews.jobs import MOST_ATTEMPTS, queue_unfinished_jobs, run_job, start_job
from reviews.models import Job
from tests import sample_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def run(function, cast, **arguments):
    job = start_job(function, by=cast.ann, title="Count", **arguments)
    job.refresh_from_db()
    return job


def abandoned(cast, *, attempts, held_for):
    return Job.objects.create(
        user=cast.ann,
        function="tests.sample_jobs.count",
        arguments={"to": 1},
        state=Job.State.RUNNING,
        attempts=attempts,
        held_until=timezone.now() + timedelta(seconds=held_for),
    )


def outlast_the_first_hold(job):
    while Job.objects.get(pk=job.pk).held_until == job.held_until:
        time.sleep(0.01)
    return "/renewed/"


def test_job_reports_progress_and_ends_with_a_url(cast):
    job = run(sample_jobs.count, cast, to=3)
    assert (job.state, job.done, job.total, job.next_url) == (Job.State.DONE, 3, 3, "/?counted=3")


def test_job_waits_for_the_commit(cast):
    with transaction.atomic():
        assert run(sample_jobs.count, cast, to=1).state == Job.State.QUEUED
    assert Job.objects.get().state == Job.State.DONE


def test_refusal_becomes_the_jobs_message(cast):
    job = run(sample_jobs.refuse, cast)
    assert (job.state, job.message) == (Job.State.FAILED, "There is <b>nothing</b> to count.")


def test_unexpected_error_is_logged_and_not_shown(cast, caplog):
    job = run(sample_jobs.crash, cast)
    assert job.state == Job.State.FAILED
    assert "private detail" in caplog.text
    assert "private detail" not in job.message


def test_job_started_while_the_broker_is_down_runs_later(cast, monkeypatch):
    def refuse_connection(pk):
        raise OperationalError("Connection refused")

    with monkeypatch.context() as patch:
        patch.setattr(celery.run_job, "delay", refuse_connection)
        assert run(sample_jobs.count, cast, to=1).state == Job.State.QUEUED
    queue_unfinished_jobs()
    assert Job.objects.get().state == Job.State.DONE


def test_second_message_runs_neither_a_running_job_nor_a_finished_one(cast):
    run_job(run(sample_jobs.get_queued_again, cast).pk)
    assert Job.objects.values_list("state", "attempts").get() == (Job.State.DONE, 1)


@pytest.mark.parametrize(
    ("attempts", "held_for", "state"),
    [(1, 600, Job.State.RUNNING), (1, -1, Job.State.DONE), (MOST_ATTEMPTS, -1, Job.State.FAILED)],
    ids=["worker is alive", "worker died", "job keeps killing its worker"],
)
def test_running_job_is_taken_over_only_when_its_hold_lapses(cast, attempts, held_for, state):
    abandoned(cast, attempts=attempts, held_for=held_for)
    queue_unfinished_jobs()
    assert Job.objects.get().state == state


def test_long_job_has_its_hold_renewed(cast, monkeypatch):
    monkeypatch.setattr(jobs, "HOLD", timedelta(milliseconds=60))
    job = run(outlast_the_first_hold, cast)
    assert (job.next_url, job.held_until) == ("/renewed/", None)
