"""Runs the web process and the worker as children, and sees that neither outlives this process.

A child imports this module before Django is set up, so it imports no models.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

logger = logging.getLogger(__name__)


def serve(
    *, address: str, port: int, local_address: str, processes: int, with_worker: bool, when_ready: Callable[[], None]
) -> None:
    """Serves until Ctrl-C or SIGTERM. `when_ready` is called once a page has really been served."""
    server = Granian(
        "concord",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=8,
        # Each thread keeps a database connection, which is worth keeping through a pause.
        blocking_threads_idle_timeout=600,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    if sys.platform != "win32":
        # Granian takes a hang-up as "reload", and so would outlive a closed terminal.
        on_hang_up = signal.getsignal(signal.SIGHUP)
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    stopping = threading.Event()

    def after_start() -> None:
        while not _answers(local_address, port):
            if stopping.wait(0.03):
                return
        when_ready()
        if with_worker:
            _keep_worker_running(stopping)

    supervisor = threading.Thread(target=after_start)
    supervisor.start()
    try:
        server.serve(target_loader=_web_process, wrap_loader=False)
    finally:
        stopping.set()
        supervisor.join()


def _answers(address: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(address, port, timeout=5)) as connection:
            connection.request("GET", "/", headers={"Host": "localhost"})
            connection.getresponse().read()
    except OSError:
        return False
    return True


def _keep_worker_running(stopping: threading.Event) -> None:
    # The pause leaves the processor to the first page, and slows a worker that keeps dying.
    while not stopping.wait(1):
        worker = multiprocessing.get_context("spawn").Process(target=_worker_process, name="worker")
        worker.start()
        while worker.is_alive():
            if stopping.wait(1):
                worker.terminate()
                worker.join()
                return
        logger.error("The worker stopped with exit code %s, and is being started again.", worker.exitcode)


def _web_process() -> WSGIHandler:
    _end_with_parent()
    # After each query, a save waits this long for a thread that is drawing a page. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    return get_wsgi_application()


def _worker_process() -> None:
    # Ctrl-C reaches every process in the terminal, and the parent ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _end_with_parent()
    django.setup()
    from reviewapp.worker import work

    work()


def _end_with_parent() -> None:
    """Covers a parent that is killed outright, and cannot stop its children."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
