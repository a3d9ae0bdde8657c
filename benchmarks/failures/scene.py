"""The work that a failure interrupts, and what must be true afterwards."""

import io
import secrets
import threading
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic, sleep

import httpx
from django.db import DatabaseError, connection
from django.urls import reverse

from benchmarks.duplicates.corpus import corpus
from benchmarks.load.reviewer import Reviewer, add_reviewers
from benchmarks.sites import Site
from references.models import Record
from references.writers import to_ris
from reviews.models import Job, Review
from reviews.setup import create_review
from screening.models import Case
from tests.cast import Cast

IMPORTED = 10_000
PATIENCE_SECONDS = 180


class Failed(Exception):
    """Concord did not do what the drill requires."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failed(otherwise)


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = monotonic() + PATIENCE_SECONDS
    while True:
        try:
            if condition():
                return
        except DatabaseError:
            connection.close()  # The drill's own connection went with the database.
        require(monotonic() < deadline, f"Waited {PATIENCE_SECONDS} s for {what}.")
        sleep(0.02)


class Scene:
    def __init__(self, site: Site, cast: Cast) -> None:
        self.site, self.cast, self.lead = site, cast, site.client(cast.lead)
        self.reviewers = add_reviewers(site, cast, pairs=2, records=10_000)
        self._file = b"".join(to_ris(corpus(IMPORTED)[0]))

    @contextmanager
    def saving(self) -> Iterator[list[httpx.HTTPError]]:
        """Everyone saves and votes throughout, and can still do so at the end. Gives what they met on the way."""
        stopping, errors = threading.Event(), []

        def work(reviewer: Reviewer) -> None:
            while not stopping.wait(0.05):
                try:
                    reviewer.save()
                    reviewer.vote()
                except httpx.HTTPError as error:
                    errors.append(error)

        with ThreadPoolExecutor(len(self.reviewers)) as pool:
            working = [pool.submit(work, each) for each in self.reviewers]
            try:
                self.wait_for_saves()
                yield errors
                self.wait_for_saves()
            finally:
                stopping.set()
                for each in working:
                    each.result()
        lost = sum(each.count_lost() for each in self.reviewers)
        require(not lost, f"{lost} confirmed writes are missing.")

    def wait_for_saves(self) -> None:
        goals = {each: each.confirmed + 20 for each in self.reviewers}
        wait_until(lambda: all(each.confirmed >= goal for each, goal in goals.items()), "everyone's saves")

    @property
    def confirmed(self) -> int:
        return sum(each.confirmed for each in self.reviewers)

    def new_review(self) -> Review:
        return create_review(lead=self.cast.lead, title=f"Fictional drill {secrets.token_hex(4)}")

    def upload(self, review: Review) -> Job:
        self.lead.post(reverse("references:upload", args=[review.slug]), files={"files": ("drill.ris", self._file)})
        return review.jobs.latest("pk")

    def start_import(self) -> Job:
        review = self.new_review()
        finish(self.upload(review))
        prefix = f"search-{review.searches.get().pk}"
        details = {f"{prefix}-source": "Fictional", f"{prefix}-arm": "database"}
        self.lead.post(reverse("references:searches", args=[review.slug]), data=details)
        return review.jobs.latest("pk")

    def check_import(self, job: Job) -> None:
        finish(job)
        counted, stored = Record.objects.of(job.review), Record.objects.filter(search__review=job.review)
        expected = job.review.searches.get().preview["count"]
        require(counted.count() == stored.count() == expected, f"{stored.count()} of {expected} records are stored.")
        cases = Case.objects.filter(plan__review=job.review, is_active=True).exclude(seats=None)
        require(cases.count() == counted.kept().count(), "Not every kept record is ready to screen.")
        kept = {Record.objects.of(each).kept().count() for each in self._imported_reviews()}
        require(len(kept) == 1, "The same file gave different duplicates.")

    def _imported_reviews(self) -> list[Review]:
        return list(Review.objects.filter(searches__name="drill.ris", searches__state="imported"))

    def start_export(self) -> Job:
        self.lead.post(reverse("writeup:make_archive", args=[self.cast.review.slug]))
        return self.cast.lead.jobs.latest("pk")

    def check_export(self, job: Job) -> None:
        finish(job)
        review = self.cast.review
        content = self.lead.get(reverse("writeup:archive", args=[review.slug, review.archives.get().pk])).content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            require(archive.namelist() and archive.testzip() is None, "The archive is damaged.")

    def stored_files(self) -> int:
        return sum(each.is_file() for each in (self.site.data / "uploads").rglob("*"))


def under_way(job: Job) -> Job:
    wait_until(Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, done__gt=0).exists, f"“{job}” to get going")
    return job


def finish(job: Job) -> None:
    wait_until(Job.objects.filter(pk=job.pk).exclude(state__in=Job.UNFINISHED).exists, f"“{job}” to end")
    job.refresh_from_db()
    require(job.state == Job.State.DONE, f"“{job}” failed: {job.message}")


def check_all_or_nothing(job: Job) -> None:
    counted = Record.objects.of(job.review).count()
    require(counted in (0, job.review.searches.get().preview["count"]), "Part of the import counts.")
