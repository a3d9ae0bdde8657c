"""Job functions for the tests."""

import os

from reviews.jobs import queue_unfinished_jobs, run_job
from reviews.refusal import Refused


def count(job, *, to):
    job.report(to, to, "Counting")
    return f"/?counted={to}"


def refuse(job):
    raise Refused("There is <b>nothing</b> to count.")


def crash(job):
    raise KeyError("private detail")


def get_queued_again(job):
    queue_unfinished_jobs()
    run_job(job.pk)
    return "/"


def die(job):
    os._exit(9)
