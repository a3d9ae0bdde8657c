"""Taking in files, and reading them for a preview. Nothing here adds a record."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse

from references.entry import Entry
from references.models import Search
from references.preview import Preview, preview_of
from references.readers.limits import MAX_FILE_BYTES
from references.readers.reading import Reading, Unreadable
from references.storing import with_file
from reviews.history import record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, Review, User
from reviews.refusal import Refused
from reviews.stored_files import remove_on_commit


def searches_url(review: Review) -> str:
    return reverse("references:searches", args=[review.slug])


def stored_preview(search: Search) -> Preview:
    return msgspec.convert(search.preview or {}, Preview)


def read_search(search: Search, *, keeps_cells: bool = False) -> Reading:
    from references.readers.files import read_file  # Only the worker reads files.

    return read_file(Path(search.file.path), search.mapping, keeps_cells=keeps_cells)


def upload(review: Review, files: Sequence["File[Any]"], *, by: User) -> list[str]:
    """Has the worker read the new files. Returns a message about each that was left out."""
    left_out = [
        f"{file.name} has {file.size // 10**6} MB, and the limit is {MAX_FILE_BYTES // 10**6} MB. Export it in parts."
        for file in files
        if file.size > MAX_FILE_BYTES
    ]
    searches = [with_file(Search(review=review, added_by=by), file) for file in files if file.size <= MAX_FILE_BYTES]
    new = []
    with transaction.atomic():
        lock(review)
        for search in searches:
            if twin := review.searches.exclude(state=Search.State.DISCARDED).filter(digest=search.digest).first():
                left_out.append(f"{search.name} was left out: it is the same file as {twin}, which is already here.")
                search.file.delete(save=False)
            else:
                search.save()
                new.append(search.pk)
        if new:
            _start_reading(review, new, by)
    return left_out


def typed_search(review: Review, entry: Entry, *, by: User, **fields: Any) -> Search:
    """A typed record is kept as a file of one, so that it is matched, counted and undone like any other."""
    from references.writers import to_ris

    file = ContentFile(b"".join(to_ris([entry])), name=entry.title[:80] or entry.doi)
    return _previewed(Search(review=review, added_by=by, is_typed=True, **fields), file, Reading("Typed in", [entry]))


def search_of(review: Review, entries: list[Entry], name: str, *, by: User, **fields: Any) -> Search:
    """These entries as a file that waits to be imported."""
    from references.writers import to_csv

    file = ContentFile(b"".join(to_csv(entries)), name=name)
    return _previewed(Search(review=review, added_by=by, **fields), file, Reading("CSV", entries))


def _previewed(search: Search, file: "File[Any]", reading: Reading) -> Search:
    """For a file that Concord wrote itself, and so need not read."""
    search.preview = msgspec.to_builtins(preview_of(reading))
    with_file(search, file).save()
    return search


def _check_pending(search: Search) -> None:
    lock(search.review)
    if not search.review.searches.pending().filter(pk=search.pk).exists():
        raise Refused(f"{search} is no longer waiting to be imported.")
    if search.review.searches.busy().filter(pk=search.pk).exists():
        raise Refused(f"Concord is working on {search}. Try again when that has finished.")


@transaction.atomic
def read_again(search: Search, *, mapping: Sequence[str] | None, by: User) -> None:
    _check_pending(search)
    Search.objects.filter(pk=search.pk).update(mapping=mapping, preview=None)
    _start_reading(search.review, [search.pk], by)


@transaction.atomic
def discard(search: Search, *, by: User) -> None:
    _check_pending(search)
    remove_on_commit(search.file)
    # With no preview, nothing offers to read it again.
    Search.objects.filter(pk=search.pk).update(state=Search.State.DISCARDED, file="", preview=None)
    record(search.review, by, f"discarded the upload {search}")


def _start_reading(review: Review, searches: list[int], by: User) -> None:
    job = start_job(read_job, by=by, review=review, title="Reading the files", searches=searches)
    Search.objects.filter(pk__in=searches).update(job=job)


def read_job(job: Job, searches: list[int]) -> str:
    for done, search in enumerate(Search.objects.filter(pk__in=searches)):
        job.report(done, len(searches), f"Reading {search.name}…")
        try:
            reading = read_search(search)
        except Unreadable as error:
            preview = Preview(refusal=str(error))
        else:
            preview = preview_of(reading)
            search.source = search.source or (reading.source or Path(search.name).stem)[:200]
            search.query = search.query or reading.query
        search.preview = msgspec.to_builtins(preview)
        search.save(update_fields=["preview", "source", "query"])
    return searches_url(search.review)
