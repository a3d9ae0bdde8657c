"""Importing fictional records with abstracts, and then browsing and exporting them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter, sleep

import httpx
from django.urls import reverse

from benchmarks.driving import SETTLING_SECONDS, command, peak_size, signed_in
from benchmarks.duplicates.corpus import corpus
from benchmarks.figures import Figure, timed
from benchmarks.imports.uploading import import_file, write_ris
from references.models import Record
from reviews.models import Review
from reviews.setup import create_review
from tests.cast import person
from tests.installation import Installation

PAGE_MS = 150


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    user, seconds = person("Importer"), []
    with installation.serving() as server, signed_in(installation, user) as lead:
        sleep(SETTLING_SECONDS)
        for size in (10_000 * scale, 100_000 * scale):
            review, slack = create_review(lead=user, title=f"Fictional search of {size}"), 2 if seconds else 1
            path = write_ris(installation.data / "search.ris", corpus(size)[0])
            others = _Others(lead, review)
            start = perf_counter()
            import_file(lead, review, path, others.work)
            seconds.append(perf_counter() - start)
            target = 12 * seconds[0] if seconds[1:] else 10 * scale
            yield Figure(f"{size:,} records: from upload to ready", seconds[-1:], target, "s", decimals=1)
            yield Figure("A page meanwhile", others.reads, PAGE_MS)
            yield Figure("A save meanwhile", others.writes, PAGE_MS)
            yield Figure("Peak memory of any process", [peak_size(server.pid)], 1536 * scale, "MiB")
            yield from _pages(lead, review, PAGE_MS * slack)
            yield from _files(installation, lead, review, path)


class _Others:
    """Somebody who goes on working during the import."""

    def __init__(self, client: httpx.Client, review: Review) -> None:
        self.client, self.review, self.numbers = client, review, count()
        self.reads: list[float] = []
        self.writes: list[float] = []

    def work(self) -> None:
        start = perf_counter()
        self.client.get(reverse("reviews:team", args=[self.review.slug]))
        middle = perf_counter()
        self.client.post(reverse("reviews:account"), data={"name": f"Importer {next(self.numbers)} (fictional)"})
        self.reads.append((middle - start) * 1000)
        self.writes.append((perf_counter() - middle) * 1000)


def _pages(client: httpx.Client, review: Review, target: float) -> Iterator[Figure]:
    records = reverse("references:records", args=[review.slug])
    record = Record.objects.of(review).duplicates().latest("pk")
    pages = {
        "Records": records,
        "Records, finding a word": f"{records}?q={re.findall('[a-z]+', record.abstract or record.title)[-1]}",
        "A record with its duplicates": record.get_absolute_url(),
        "Searches": reverse("references:searches", args=[review.slug]),
        "Possible duplicates": reverse("references:duplicates", args=[review.slug]),
    }
    for name, url in pages.items():
        yield timed(name, target, partial(client.get, url))


def _files(installation: Installation, client: httpx.Client, review: Review, path: Path) -> Iterator[Figure]:
    url = reverse("references:download", args=[review.slug])
    actions = {
        f"Download all as {each.upper()}": partial(client.get, f"{url}?format={each}") for each in ("ris", "csv")
    }
    for name in ("convert", "dedupe"):
        actions[f"`{name}`"] = partial(command, installation, name, str(path), "--output", "out.csv")
    for name, action in actions.items():
        start = perf_counter()
        action()
        yield Figure(name, [perf_counter() - start], None, "s", decimals=1)
