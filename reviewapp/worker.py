"""The worker, which does one job at a time."""

import logging
import threading
import time
from pathlib import Path

from celery.signals import task_prerun
from django.db import DatabaseError, close_old_connections, connection
from kombu.exceptions import OperationalError

from reviewapp.celery import app
from reviewapp.schedule import run_due_routines
from reviews.jobs import queue_unfinished_jobs

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 10


def work(heartbeat: Path | None = None) -> None:
    """Runs until the process is ended. A job that this cuts short is run again, so there is nothing to wind down."""
    task_prerun.connect(lambda **_: close_old_connections(), weak=False)
    threading.Thread(target=_sweep, args=[heartbeat], daemon=True).start()
    threading.Thread(target=_keep_schedule, daemon=True).start()
    # The solo pool, because Celery's default one needs fork(), which Windows lacks.
    app.WorkController(
        pool_cls="solo", concurrency=1, without_mingle=True, without_gossip=True, without_heartbeat=True
    ).start()


def _sweep(heartbeat: Path | None) -> None:
    while True:
        try:
            queue_unfinished_jobs()
        except (DatabaseError, OperationalError) as error:
            logger.warning("Unfinished jobs could not be queued: %s", error)
        else:
            if heartbeat:
                heartbeat.touch()
        connection.close()
        time.sleep(SWEEP_SECONDS)


def _keep_schedule() -> None:
    while True:
        try:
            run_due_routines()
        except DatabaseError as error:
            logger.warning("Scheduled work could not be looked up: %s", error)
        connection.close()
        time.sleep(SWEEP_SECONDS)
