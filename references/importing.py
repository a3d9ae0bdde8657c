"""Importing searches. Records are written in batches and stay hidden, until one last step makes them all count."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from msgspec.structs import astuple

from references.entry import Entry
from references.follower import follower
from references.groups import complete, kept_for, originals
from references.locking import lock_records
from references.models import Doubt, Record, Search
from references.models.records import COLUMNS
from references.readers.reading import Unreadable
from references.undoing import clear
from references.uploading import read_search, searches_url, stored_preview
from reviews.bulk import batches, insert_rows, update_rows
from reviews.history import record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, Review, User
from reviews.refusal import Refused

MAX_RECORDS = 500_000  # In a review. Matching holds them all in memory.


@transaction.atomic
def start_import(review: Review, searches: Sequence[Search], *, by: User) -> Job:
    lock_records(review)
    pending = review.searches.pending().filter(pk__in=[each.pk for each in searches])
    previews = [stored_preview(each) for each in pending]
    if not searches or len(previews) < len(searches) or not all(each.is_ready for each in previews):
        raise Refused("Those files are not ready to import. Look at the previews again.")
    total = Record.objects.of(review).count() + sum(each.count for each in previews)
    if total > MAX_RECORDS:
        raise Refused(f"That would make {total:,} records, and a review can have {MAX_RECORDS:,}.")
    job = start_job(import_job, by=by, review=review, title="Importing", searches=[each.pk for each in searches])
    pending.update(job=job)
    return job


def import_job(job: Job, searches: list[int]) -> str:
    chosen = Search.objects.filter(pk__in=searches)
    review = chosen[0].review
    if pending := list(chosen.pending()):
        _match(job, review, pending, _store(job, pending))
        _reveal(review, pending, job.user)
    job.report(0, 0, "Completing the kept records from their duplicates…")
    complete(kept_for(Record.objects.filter(search__in=searches)))
    job.report(0, 0, "Getting the records ready to screen…")
    follower().follow(review, Record.objects.of(review))
    return (
        chosen[0].records.get().get_absolute_url() if chosen[0].is_typed and not searches[1:] else searches_url(review)
    )


def _store(job: Job, searches: list[Search]) -> list[Entry]:
    total, stored = sum(stored_preview(each).count for each in searches), list[Entry]()
    for search in searches:
        job.report(len(stored), total, f"Reading {search.name}…")
        clear(search)
        try:
            entries = read_search(search).entries
        except Unreadable as error:
            raise Refused(f"Nothing was imported. {search.name}: {error}") from error
        for batch in batches(enumerate(entries, 1)):
            rows = ((search.pk, position, *astuple(entry)) for position, entry in batch)
            insert_rows(Record, ["search", "position", *COLUMNS], rows)
            stored += (entry for _, entry in batch)
            job.report(len(stored), total, f"Storing {len(stored):,} of {total:,} records…")
    return stored


def _match(job: Job, review: Review, searches: list[Search], new: list[Entry]) -> None:
    """A record that is already in the review stays the kept one, so that decisions about it stand."""
    from references.matching.completing import best_of
    from references.matching.finding import find_duplicates

    job.report(0, 0, "Looking for duplicates…")
    ids, settled, entries = [], [], []
    for pk, kept_pk, entry in originals(Record.objects.of(review)):
        ids.append(pk)
        settled.append(kept_pk)
        entries.append(entry)
    ids += Record.objects.filter(search__in=searches).order_by("pk").values_list("pk", flat=True)
    entries += new
    matches = find_duplicates(entries, settled)

    groups = defaultdict(list)
    for index in range(len(settled), len(entries)):
        groups[matches.groups[index]].append(index)
    links = []
    for first, members in groups.items():
        if first < len(settled):
            kept = settled[first]
        else:
            kept = ids[members[best_of([entries[index] for index in members]) if members[1:] else 0]]
        links += [(kept, kept, ids[index]) for index in members if ids[index] != kept]
    update_rows(Record, ["duplicate_of", "joined"], links)
    doubts = [(review.pk, ids[each.first], ids[each.second], each.reason, each.likeness) for each in matches.doubts]
    insert_rows(Doubt, ["review", "first", "second", "reason", "likeness"], doubts)


@transaction.atomic
def _reveal(review: Review, searches: list[Search], by: User) -> None:
    lock(review)
    for search in searches:
        search.state = Search.State.IMPORTED
        search.save(update_fields=["state"])
        count, duplicates = search.records.count(), search.records.duplicates().count()
        record(review, by, f"imported {search}", after=f"Records: {count:,}. Duplicates among them: {duplicates:,}.")
