"""Undoing an import. The file stays, so it can be imported again."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Q

from references.follower import follower
from references.groups import complete, kept_for
from references.locking import lock_records
from references.models import Doubt, Record, Search
from references.uploading import searches_url
from reviews.bulk import batches, update_rows
from reviews.history import record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, User
from reviews.refusal import Refused


def _check_unused(search: Search) -> None:
    if count := follower().count_voted_on(search.records.all()):
        raise Refused(f"{search} cannot be undone, since there are votes or work on {count:,} of its records.")


@transaction.atomic
def start_undo(search: Search, *, by: User) -> Job:
    lock_records(search.review)
    imported = search.review.searches.imported().filter(pk=search.pk)
    if not imported:
        raise Refused(f"{search} is not imported.")
    _check_unused(search)
    job = start_job(undo_job, by=by, review=search.review, title="Undoing an import", search=search.pk)
    imported.update(job=job)
    return job


def undo_job(job: Job, search: int) -> str:
    undone = Search.objects.get(pk=search)
    job.report(0, 0, f"Taking out the records of {undone}…")
    if undone.state == Search.State.IMPORTED:
        _hide(undone, job.user)
    records = Record.objects.of(undone.review)
    complete(kept_for(records).union(records.exclude(own=None).values_list("pk", flat=True)))
    follower().follow(undone.review, records)
    clear(undone)
    return searches_url(undone.review)


@transaction.atomic
def _hide(search: Search, by: User) -> None:
    """A group that loses its kept record is kept through its oldest remaining one, and inherits its doubts."""
    lock(search.review)
    _check_unused(search)
    search.state = Search.State.PENDING
    search.save(update_fields=["state"])
    going = dict(search.records.values_list("pk", "duplicate_of"))
    groups = defaultdict(list)
    staying = Record.objects.of(search.review).duplicates().order_by("pk")
    for pk, kept, joined in staying.values_list("pk", "duplicate_of", "joined"):
        groups[kept or pk].append((pk, joined))
    heirs = {kept: members[0][0] for kept, members in groups.items() if kept in going}
    links: list[tuple[int | None, int | None, int]] = []
    for kept, members in groups.items():
        heir = heirs.get(kept, kept)
        for pk, joined in members:
            if pk == heir:
                links.append((None, None, pk))
            elif heir != kept or joined in going:
                links.append((heir, heir if joined in going else joined, pk))
    update_rows(Record, ["duplicate_of", "joined"], links)

    def stand_in(pk: int) -> int:
        kept = going.get(pk) or pk
        return heirs.get(kept, kept)

    doubts = Doubt.objects.filter(Q(first__search=search) | Q(second__search=search))
    moved = [
        (stand_in(first), stand_in(second), pk) for pk, first, second in doubts.values_list("pk", "first", "second")
    ]
    update_rows(Doubt, ["first", "second"], moved)
    follower().follow(search.review, search.records.all())
    record(search.review, by, f"undid the import of {search}")


def clear(search: Search) -> None:
    """Delete the hidden records that an undo, or an import that was cut short, left."""
    hidden = Record.objects.filter(search__review=search.review).exclude(search__state=Search.State.IMPORTED)
    linked = hidden.duplicates().values_list("pk", flat=True)
    update_rows(Record, ["duplicate_of", "joined"], [(None, None, pk) for pk in linked])
    for batch in batches(list(search.records.values_list("pk", flat=True))):
        Record.objects.filter(pk__in=batch).only("pk").delete()
