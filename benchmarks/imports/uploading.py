"""Taking a file from upload to ready to screen, as the pages do."""

from collections.abc import Callable
from pathlib import Path
from time import sleep

import httpx
from django.urls import reverse

from references.entry import Entry
from references.writers import to_ris
from reviews.models import Job, Review


def write_ris(path: Path, entries: list[Entry]) -> Path:
    with path.open("wb") as file:
        file.writelines(to_ris(entries))
    return path


def wait_for_jobs(meanwhile: Callable[[], object] = lambda: None) -> None:
    while Job.objects.filter(state__in=Job.UNFINISHED).exists():
        meanwhile()
        sleep(0.1)
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise SystemExit(f"{failed} failed: {failed.message}")


def import_file(lead: httpx.Client, review: Review, path: Path, meanwhile: Callable[[], object] = lambda: None) -> None:
    with path.open("rb") as file:
        lead.post(reverse("references:upload", args=[review.slug]), files={"files": file})
    wait_for_jobs(meanwhile)
    prefix = f"search-{review.searches.pending().get().pk}"
    details = {f"{prefix}-source": "Fictional", f"{prefix}-arm": "database"}
    lead.post(reverse("references:searches", args=[review.slug]), data=details)
    wait_for_jobs(meanwhile)
