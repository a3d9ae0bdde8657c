"""A log line at the start of each job, and one at its end. Its title and arguments can hold what people typed."""

import logging
import time

from celery import Task
from django.utils import timezone

from reviews.models import Job

logger = logging.getLogger(__name__)


def log_start(task: Task, args: list[int], **_: object) -> None:
    """Silent for a second message about a job that is finished, or that another worker holds."""
    free = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).exclude(held_until__gt=timezone.now())
    if job := free.filter(pk=args[0]).first():
        task.request.started = time.perf_counter()
        logger.info("Job %s (%s) started: try=%d user=%s", job.key, job.function, job.attempts + 1, job.user_id)


def log_end(task: Task, args: list[int], **_: object) -> None:
    if (started := task.request.get("started")) and (job := Job.objects.filter(pk=args[0]).first()):
        logger.info("Job %s (%s) ended: %s in %.1fs", job.key, job.function, job.state, time.perf_counter() - started)
