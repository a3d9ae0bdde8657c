"""Fictional records, and importing them as the pages and the worker would."""

import random

from django.core.files.base import ContentFile

from references.entry import Entry
from references.importing import start_import
from references.undoing import start_undo
from references.uploading import upload
from references.writers import to_csv
from reviews.jobs import run_job
from reviews.models import Job


def words(rng, count):
    return " ".join("".join(rng.choice("bcdfghklmnprstv") + rng.choice("aeiou") for _ in "abc") for _ in range(count))


def fictional(number, **fields):
    """The same number gives the same publication, and no two numbers give similar ones."""
    rng = random.Random(number)
    made = {"title": f"Fictional {words(rng, 8)}", "authors": f"{words(rng, 1).title()}, A.", "year": 2020}
    place = {"journal": "Fictional Medicine", "volume": str(number % 90 + 1), "pages": f"{number + 1}-{number + 9}"}
    return Entry(**made | place | fields)


def work():
    """Does the waiting jobs. A test's transaction never commits, so nothing would queue them."""
    for pk in Job.objects.filter(state=Job.State.QUEUED).exclude(function="").values_list("pk", flat=True):
        run_job(pk)


def finished(job):
    work()
    job.refresh_from_db()
    assert job.state == Job.State.DONE, job.message


def preview_file(cast, content, name="search.csv"):
    assert upload(cast.review, [ContentFile(content, name=name)], by=cast.lead) == []
    work()
    return cast.review.searches.last()


def preview_entries(cast, entries, **details):
    # The empty rows make each file differ, as a real export's date would.
    search = preview_file(cast, b"".join(to_csv(entries)) + b"\r\n" * cast.review.searches.count())
    cast.review.searches.filter(pk=search.pk).update(**{"source": "MEDLINE"} | details)
    return cast.review.searches.last()


def add_search(cast, entries, **details):
    finished(start_import(cast.review, [preview_entries(cast, entries, **details)], by=cast.lead))
    return cast.review.searches.last()


def undo_search(cast, search):
    finished(start_undo(search, by=cast.lead))
