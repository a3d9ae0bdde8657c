"""The two ways that Concord is run, each on scratch data, with the means to break it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

import httpx

from benchmarks.scratch import django_on, scratch_installation
from tests.deployment.stack import Stack
from tests.installation import Installation

if TYPE_CHECKING:
    from reviews.models import User


class Laptop:
    """`concord serve`."""

    has_services = False

    def __init__(self, installation: Installation) -> None:
        self._installation, self.data, self._running = installation, installation.data, ExitStack()

    def client(self, user: "User") -> httpx.Client:
        from benchmarks.driving import signed_in

        return signed_in(self._installation, user)

    @contextmanager
    def serving(self) -> Iterator[None]:
        with self._running:
            self._start()
            yield

    def _start(self) -> None:
        self._server = self._running.enter_context(self._installation.serving())
        # A pipe that nobody reads would fill, and stop the server.
        log = os.fdopen(os.dup(self._server.stderr.fileno()))
        threading.Thread(target=sys.stderr.writelines, args=[log], daemon=True).start()

    def kill_web(self) -> None:
        """With everything else that `serve` runs, and starts it again."""
        os.killpg(self._server.pid, signal.SIGKILL)
        self._running.close()
        self._start()

    def kill_worker(self) -> None:
        """It is the newest child of `serve`, which starts another."""
        os.kill(int(subprocess.check_output(["pgrep", "-n", "-P", str(self._server.pid)])), signal.SIGKILL)


class Team:
    """The processes of docker-compose.yml, reached through the proxy."""

    has_services = True

    def __init__(self, stack: Stack) -> None:
        self._stack, self.data = stack, stack.data

    def client(self, user: "User") -> httpx.Client:
        from benchmarks.driving import sign_in

        return sign_in(self._stack.client(), user)

    @contextmanager
    def serving(self) -> Iterator[None]:
        self._stack.start("web", "worker")
        try:
            yield
        finally:
            for name in {"web", "worker"}.intersection(self._stack.processes):
                self._stack.stop(name)

    def kill_web(self) -> None:
        self._kill("web")

    def kill_worker(self) -> None:
        self._kill("worker")

    def _kill(self, name: str) -> None:
        """And starts it again, as Compose would."""
        self._stack.kill(name)
        self._stack.start(name)

    @contextmanager
    def without(self, name: str) -> Iterator[None]:
        self._stack.stop(name)
        try:
            yield
        finally:
            self._stack.start(name)


Site = Laptop | Team


@contextmanager
def scratch_site(*, is_team: bool) -> Iterator[Site]:
    """Concord itself is not running until `serving`."""
    if not is_team:
        with scratch_installation() as installation:
            yield Laptop(installation)
        return
    with closing(Stack()) as stack:
        stack.write_secrets()
        stack.start("postgres", "redis", "proxy")
        with django_on(stack.environment | {"CONCORD_LOG_LEVEL": "warning"}):
            yield Team(stack)
