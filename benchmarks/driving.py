"""Using an installation from outside, as people do. Any failure stops the run, so that no error is ever timed."""

import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, sleep

import httpx
from django.conf import settings

from benchmarks.figures import FEWEST_RUNS, Figure
from reviews.models import User
from tests.cast import client_of
from tests.installation import Installation

SETTLING_SECONDS = 4  # The worker starts a second after the first page.


def signed_in(installation: Installation, user: User) -> httpx.Client:
    return sign_in(httpx.Client(base_url=installation.url, trust_env=False, timeout=600), user)


def sign_in(client: httpx.Client, user: User) -> httpx.Client:
    token = secrets.token_hex(16)
    session = client_of(user).cookies[settings.SESSION_COOKIE_NAME].value
    client.cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: token}
    client.headers["X-CSRFToken"] = token
    client.event_hooks = {"response": [_check]}
    return client


def _check(response: httpx.Response) -> None:
    is_sent_on = response.request.method == "POST" and "?next=" not in response.headers.get("Location", "?next=")
    if response.status_code != httpx.codes.OK and not is_sent_on:
        response.read()
        message = f"{response.request.method} {response.url} gave status {response.status_code}."
        raise httpx.HTTPStatusError(message, request=response.request, response=response)


def command(installation: Installation, *arguments: str) -> None:
    if (result := installation.run(*arguments)).returncode:
        sys.exit(f"concord {' '.join(arguments)} failed: {result.stderr}")


def starting_and_idling(installation: Installation) -> Iterator[Figure]:
    samples = []
    for _ in range(1 + FEWEST_RUNS):
        start = perf_counter()
        with installation.serving():
            samples.append((perf_counter() - start) * 1000)
    yield Figure("Start: from `concord serve` to its first answer", samples[1:], 2000)
    with installation.serving() as server:
        sleep(SETTLING_SECONDS)
        sizes = resident_sizes(server.pid)
    yield Figure("Memory when idle: the largest process", [max(sizes)], 150, "MiB")
    yield Figure("Memory when idle: supervisor, web process and worker together", [sum(sizes)], None, "MiB")


def resident_sizes(group: int) -> list[float]:
    """In MiB, for each process of a group."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "rss="], text=True)
    return [int(size) / 1024 for pgid, size in map(str.split, listing.splitlines()) if int(pgid) == group]


def peak_size(group: int) -> float:
    """In MiB, the most that any process of a group has held. Only Linux keeps that."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "pid="], text=True)
    files = [Path(f"/proc/{pid}/status") for pgid, pid in map(str.split, listing.splitlines()) if int(pgid) == group]
    peaks = [int(size) for file in files if file.exists() for size in re.findall(r"VmHWM:\s*(\d+)", file.read_text())]
    return max(peaks, default=float("nan")) / 1024
