"""Backing up and restoring the large review, with its records and a PDF's worth of bytes for each study."""

import os
import random
import subprocess
from collections.abc import Iterator
from time import perf_counter

from django.core.files.base import ContentFile
from django.db import connection

from benchmarks.figures import Figure
from benchmarks.review.building import STUDIES
from benchmarks.review.suite import large_review
from benchmarks.screening.building import add_records
from references.models import Document
from tests.installation import Installation

RECORDS, PDF_BYTES = 10_000, 10**6
# A child starts with its parent's peak memory, so a small process stands between this one and the command.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    cast, _ = large_review(scale)
    add_records(cast.review, cast.lead, RECORDS * scale)
    for number in range(STUDIES * scale):
        document = Document(review=cast.review, added_by=cast.lead, name=f"{number}.pdf", is_read=True)
        document.file.save("", ContentFile(random.Random(number).randbytes(PDF_BYTES)))
    connection.close()
    print(f"{RECORDS * scale:,} records, and {STUDIES * scale:,} uploads of 1 MB.\n")

    file, folder = installation.data.parent / "backup.zip", installation.data.parent / "restored"
    folder.mkdir()
    installation.run("backup", file)  # Compiles the modules.
    yield from _measured("`backup`", installation, "backup", file)
    yield Figure("The backup's size", [file.stat().st_size / 10**6], None, "MB")
    yield from _measured("`restore` into a new SQLite installation", Installation(folder), "restore", file)
    yield from _measured("`restore --replace`, with its safety backup", installation, "restore", file, "--replace")


def _measured(name: str, installation: Installation, *arguments: str | os.PathLike[str]) -> Iterator[Figure]:
    start, python = perf_counter(), installation.command[0]
    peak = subprocess.check_output([python, "-c", _MEASURE, *installation.command, *arguments], **installation.options)
    yield Figure(name, [perf_counter() - start], None, "s", decimals=1)
    yield Figure(f"{name}: peak memory", [int(peak) / 1024], None, "MiB")
