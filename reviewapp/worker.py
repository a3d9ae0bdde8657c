"""The worker, which does one job at a time."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from celery.signals import task_postrun, task_prerun
from django.db import Error, close_old_connections, connection
from kombu.exceptions import OperationalError

from reviewapp.celery import app
from reviewapp.health import note_worker_alive
from reviewapp.job_log import log_end, log_start
from reviewapp.schedule import run_due_routines
from reviews.jobs import queue_unfinished_jobs

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 10


def work(heartbeat: Path | None = None) -> None:
    """Runs until the process is ended. A job that this cuts short is run again, so there is nothing to wind down."""
    task_prerun.connect(lambda **_: close_old_connections(), weak=False)
    task_prerun.connect(log_start)
    task_postrun.connect(log_end)
    chores: dict[str, Callable[[], None]] = {
        "Showing that the worker is alive": partial(_beat, heartbeat),
        "Queueing unfinished jobs": queue_unfinished_jobs,
        "Looking up scheduled work": run_due_routines,
    }
    for name, chore in chores.items():
        threading.Thread(target=_repeat, args=[name, chore], daemon=True).start()
    logger.info("The worker has started.")
    # The solo pool, because Celery's default one needs fork(), which Windows lacks.
    app.WorkController(
        pool_cls="solo", concurrency=1, without_mingle=True, without_gossip=True, without_heartbeat=True
    ).start()


def _repeat(name: str, chore: Callable[[], None]) -> None:
    """No error ends it: a database, a broker or a disk that is away comes back."""
    while True:
        try:
            chore()
        except (Error, OperationalError, OSError) as error:
            logger.warning("%s failed: %s", name, error)
        except Exception:
            logger.exception("%s failed", name)
        connection.close()
        time.sleep(SWEEP_SECONDS)


def _beat(heartbeat: Path | None) -> None:
    note_worker_alive()
    if heartbeat:
        heartbeat.touch()
