"""Concord as an operator runs it: real processes, on a data directory and a port of their own."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]

WAIT_FOR_A_JOB = """
import time
from reviews.jobs import start_job
from reviews.models import Job, User
from tests import sample_jobs

user = User.objects.get_or_create(email="operator@example.org")[0]
job = start_job(sample_jobs.{function}, by=user, title="Sample", **{arguments})
while job.state == Job.State.QUEUED or (job.state == Job.State.RUNNING and {to_the_end}):
    time.sleep(0.05)
    job.refresh_from_db()
print(job.next_url)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def inherited_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(("CONCORD_", "DJANGO_"))}


class Installation:
    def __init__(self, folder, command=(sys.executable, ROOT / "manage.py"), **variables):
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = folder / "data"
        environment = {**inherited_environment(), "CONCORD_DATA_DIR": str(self.data), **variables}
        self.options = {"cwd": folder, "env": environment, "text": True}

    def run(self, *arguments):
        return subprocess.run([*self.command, *arguments], capture_output=True, timeout=120, **self.options)

    @contextmanager
    def running(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([*self.command, *arguments], start_new_session=True, **pipes, **self.options) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def serving(self, *arguments):
        with self.running(*(arguments or ["serve"]), "--port", str(self.port)) as process:
            process.greeting = process.stdout.readline()
            assert process.greeting.startswith("Concord is running"), process.stderr.read()
            yield process

    def get(self, path, **headers):
        return httpx.get(self.url + path, headers=headers, follow_redirects=True, trust_env=False, timeout=60)

    def wait_for_job(self, function, to_the_end=True, **arguments):
        """Starts one of the sample jobs from another process, and gives the URL that the worker ended it with."""
        script = WAIT_FOR_A_JOB.format(function=function, arguments=arguments, to_the_end=to_the_end)
        result = self.run("shell", "--no-imports", "--command", script)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()
