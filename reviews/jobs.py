"""Long work. A job is a database row and a function that is safe to run again."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Concatenate

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from reviews.disk import DISK_FULL, is_for_lack_of_space, is_full
from reviews.models import Job, Review, User
from reviews.refusal import Refused

logger = logging.getLogger(__name__)

# A worker renews its hold on a job while it lives, so a hold that has lapsed means that the worker died.
HOLD = timedelta(seconds=30)
MOST_ATTEMPTS = 3
RETRY_SECONDS = 1.0
WAITING_FOR_SPACE = f"{DISK_FULL} This work then carries on by itself."


def start_job(
    function: Callable[Concatenate[Job, ...], str],
    *,
    by: User,
    review: Review | None = None,
    title: str,
    **arguments: object,
) -> Job:
    """Has the worker call `function(job, **arguments)` once the current transaction commits.

    The function is defined at the top of its module, and its arguments are JSON. It returns the URL that the job's
    page goes on to, or raises `Refused`. It is run again if its worker dies, the database is lost or
    the disk fills.
    """
    path = f"{function.__module__}.{function.__qualname__}"
    job = Job.objects.create(user=by, review=review, title=title, function=path, arguments=arguments)
    # Robust: with the broker down the error is logged, and the row waits for `queue_unfinished_jobs`.
    transaction.on_commit(lambda: queue_job(job.pk), robust=True)
    return job


def queue_unfinished_jobs() -> None:
    """Queues the jobs whose message may have been lost, or whose worker died. A second message does no harm."""
    for pk in _waiting().order_by("pk").values_list("pk", flat=True):
        queue_job(pk)


def run_job(pk: int) -> None:
    """Does the job, unless it is finished or another worker holds it."""
    hold = {"state": Job.State.RUNNING, "held_until": timezone.now() + HOLD, "attempts": F("attempts") + 1}
    if not _waiting().filter(pk=pk).update(**hold):
        return
    job = Job.objects.get(pk=pk)
    _store(job, {"held_until": None} | _attempt(job))


def _attempt(job: Job) -> dict[str, object]:
    """Gives the fields that say how it went. An outage fails no job, since that could leave its work half done."""
    if job.attempts > MOST_ATTEMPTS:
        return _failed(f"The work was interrupted {MOST_ATTEMPTS} times. Start it again.")
    try:
        with _holding(job):
            return {"state": Job.State.DONE, "next_url": import_string(job.function)(job, **job.arguments)}
    except Refused as refusal:
        return _failed(str(refusal))
    except Exception as error:
        if is_for_lack_of_space(error):
            logger.error("Job %s (%s) is waiting for room on the disk", job.key, job.function)
            return {"held_until": timezone.now() + HOLD, "attempts": job.attempts - 1, "message": WAITING_FOR_SPACE}
        logger.exception("Job %s (%s) was cut short", job.key, job.function)
        if isinstance(error, OperationalError | InterfaceError):
            return {"state": Job.State.QUEUED, "message": "The database was interrupted. This work will start again."}
        return _failed("Concord hit an unexpected error. The server's log has the details.")


def _failed(message: str) -> dict[str, object]:
    return {"state": Job.State.FAILED, "message": message}


def _store(job: Job, fields: dict[str, object]) -> None:
    """Waits for a database that takes no writes, without which the worker could do nothing else anyway."""
    while True:
        try:
            Job.objects.filter(pk=job.pk, attempts=job.attempts).update(**fields)
        except (OperationalError, InterfaceError) as error:
            logger.warning("Job %s could not record its outcome: %s", job.key, error)
            connection.close_if_unusable_or_obsolete()
            time.sleep(RETRY_SECONDS)
        else:
            return


def _waiting() -> QuerySet[Job]:
    """A deleted review's jobs wait for its recovery. No join, or PostgreSQL could let two workers claim one job."""
    jobs = Job.objects.exclude(review__in=Review.objects.exclude(deleted_at=None))
    return jobs.filter(Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, held_until__lt=timezone.now()))


def queue_job(pk: int) -> None:
    if settings.CELERY_BROKER_URL.startswith("filesystem:") and is_full(settings.DATA_DIR):
        return  # The message would be an empty file, which stops the worker. `queue_unfinished_jobs` comes back to it.
    # Named in the settings because Celery belongs to the site, and is slow to import.
    import_string(settings.JOB_TASK).delay(pk)


@contextmanager
def _holding(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(HOLD.total_seconds() / 6):
            try:
                Job.objects.filter(pk=job.pk, attempts=job.attempts).update(held_until=timezone.now() + HOLD)
            except DatabaseError as error:
                logger.warning("Job %s could not renew its hold: %s", job.key, error)
            finally:
                connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
