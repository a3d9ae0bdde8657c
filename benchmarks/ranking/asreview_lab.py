"""ASReview LAB's server with its default model, driven through the requests that its own pages make."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import httpx

from tests.installation import free_port

PEER = ("asreview", "asreview==3.0.8", "numpy==2.4.6", "pandas==2.3.3", "scikit-learn==1.9.1", "scipy==1.17.1")
STARTING_SECONDS = 60


class Lab:
    def __init__(self, client: httpx.Client, group: int, records: Path, included: list[bool]) -> None:
        self.client, self.group, self.included = client, group, included
        with records.open("rb") as file:
            self.project = client.post("create", data={"mode": "oracle"}, files={"file": file}).json()["id"]
        self.shown: int | None = None

    def label(self, row: int, **more: int) -> None:
        data = {"record_id": row, "label": int(self.included[row]), **more}
        self.client.post(f"{self.project}/record/{row}", data=data)

    def start_ranking(self) -> None:
        self.client.put(f"{self.project}/review", data={"status": "review", "trigger_model": 1})

    def fetch(self) -> bool:
        record = self.client.get(f"{self.project}/get_record").json()["result"]
        self.shown = record and record["record_id"]
        return record is not None

    def vote(self) -> None:
        if self.shown is None:
            raise SystemExit("ASReview gave no record.")
        self.label(self.shown, retrain_model=1)
        self.fetch()


@contextmanager
def serving(python: Path, records: Path, included: list[bool]) -> Iterator[Lab]:
    port, options = free_port(), ["--host", "127.0.0.1", "--no-browser", "--skip-update-check"]
    hooks = {"response": [httpx.Response.raise_for_status]}
    with TemporaryDirectory() as folder:
        own = {"ASREVIEW_PATH": folder, "ASREVIEW_LAB_TASK_MANAGER_PORT": str(free_port())}
        with (
            subprocess.Popen(
                [python, "-I", "-m", "asreview", "lab", "--port", str(port), *options],
                cwd=folder,
                env=os.environ | own,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            ) as process,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}/api/projects/", event_hooks=hooks, trust_env=False, timeout=120
            ) as client,
        ):
            try:
                _await(client)
                yield Lab(client, process.pid, records, included)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _await(client: httpx.Client) -> None:
    deadline = monotonic() + STARTING_SECONDS
    while monotonic() < deadline:
        with suppress(httpx.ConnectError):
            client.get(client.base_url.join("/api/projects"))
            return
        sleep(0.1)
    raise SystemExit("ASReview did not start.")
