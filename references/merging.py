"""Merging records by hand, keeping them apart, and undoing either."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from references.follower import follower
from references.groups import complete, members_of
from references.locking import lock_records
from references.models import Doubt, Record
from reviews.history import record
from reviews.models import Review, User
from reviews.refusal import Refused

MOST_AT_ONCE = 5  # More are surely ticked for a download.


@transaction.atomic
def merge(review: Review, records: Collection[int], *, by: User) -> list[Record]:
    """Join these records' groups. Returns their kept records, and first the one that is still kept."""
    from references.matching.completing import best_of

    lock_records(review)
    chosen = Record.objects.of(review).filter(pk__in=records)
    groups = list(Record.objects.filter(pk__in={each.kept_id for each in chosen}).order_by("pk"))
    if not 2 <= len(groups) <= MOST_AT_ONCE:
        raise Refused(f"Tick from 2 to {MOST_AT_ONCE} records that are not merged with each other already.")
    furthest = follower().furthest([each.pk for each in groups])
    candidates = [each for each in groups if each.pk in furthest]
    kept = candidates[best_of([each.original for each in candidates])]
    others = [each for each in groups if each != kept]
    Record.objects.filter(duplicate_of__in=others).update(duplicate_of=kept)
    for other in others:
        other.duplicate_of, other.joined, other.merged_by = kept, kept, by
        other.save(update_fields=["duplicate_of", "joined", "merged_by"])
        record(review, by, f"merged {other} into {kept}", about=kept)
    complete([kept.pk])
    follower().follow(review, Record.objects.filter(pk__in=[each.pk for each in groups]))
    return [kept, *others]


@transaction.atomic
def separate(review: Review, duplicate: Record, *, by: User, ask_again: bool = False) -> None:
    """Undo one merge. Those that had been merged into this record go with it."""
    lock_records(review)
    duplicate.refresh_from_db()
    if (kept := duplicate.duplicate_of) is None:
        return
    joined, leaving = dict(members_of([kept.pk]).values_list("pk", "joined")), {duplicate.pk}
    while following := {pk for pk, to in joined.items() if to in leaving} - leaving:
        leaving |= following
    Record.objects.filter(pk__in=leaving - {duplicate.pk}).update(duplicate_of=duplicate)
    Record.objects.filter(pk=duplicate.pk).update(duplicate_of=None, joined=None, merged_by=None)
    complete([kept.pk, duplicate.pk])
    follower().follow(review, Record.objects.filter(pk__in=[kept.pk, duplicate.pk]))
    if not ask_again:
        _doubts_between(kept.pk, duplicate.pk).update(kept_apart_by=by)
    record(review, by, f"separated {duplicate} from {kept}", about=kept)


def _doubts_between(one: int, other: int) -> QuerySet[Doubt]:
    ones, others = (members_of([each]).values("pk") for each in (one, other))
    return Doubt.objects.filter(Q(first__in=ones, second__in=others) | Q(first__in=others, second__in=ones))


@transaction.atomic
def keep_apart(doubt: Doubt, *, by: User, undo: bool = False) -> None:
    lock_records(doubt.review)
    first, second = (Record.objects.get(pk=pk) for pk in (doubt.first_id, doubt.second_id))
    if first.kept_id == second.kept_id:
        raise Refused("Someone has just merged these two. Open the record to separate them.")
    _doubts_between(first.kept_id, second.kept_id).update(kept_apart_by=None if undo else by)
    record(doubt.review, by, f"put {doubt} back in the queue" if undo else f"kept {doubt} apart")
