"""Groups of duplicates as they are stored, and completing each kept record from its group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from references.entry import FIELDS, Entry
from references.models import Record, Search
from references.models.records import COLUMNS, RecordQuerySet, entry_from
from reviews.bulk import batches, update_rows

_COMPLETED = [name for name in FIELDS if name not in ("record_id", "notes")]


def originals(records: QuerySet[Record]) -> Iterator[tuple[int, int, Entry]]:
    """Each record's id, its kept record's id, and its entry as the search returned it."""
    for pk, kept, own, *values in records.order_by("pk").values_list("pk", "duplicate_of", "own", *COLUMNS).iterator():
        yield pk, kept or pk, entry_from(values, own)


def members_of(kept: Iterable[int]) -> RecordQuerySet:
    # Through the join, so that the planner starts from these few ids and not from the whole search.
    return Record.objects.filter(Q(pk__in=kept) | Q(duplicate_of__in=kept), search__state=Search.State.IMPORTED)


def kept_for(records: RecordQuerySet) -> set[int]:
    """The ids of the records that stand for the duplicates among these."""
    return set(filter(None, records.duplicates().values_list("duplicate_of", flat=True)))


def complete(kept: Iterable[int]) -> None:
    """Work out again what these records take from their duplicates. Doing it twice changes nothing."""
    from references.matching.completing import completion

    for batch in batches(sorted(kept)):
        groups: defaultdict[int, dict[int, Entry]] = defaultdict(dict)
        for pk, kept_pk, entry in originals(members_of(batch)):
            groups[kept_pk][pk] = entry
        completed = set(members_of(batch).exclude(own=None).values_list("pk", flat=True))
        rows = []
        for kept_pk, entries in groups.items():
            for pk, entry in entries.items():
                others = [each for other, each in entries.items() if other != pk] if pk == kept_pk else []
                taken: dict[str, Any] = completion(entry, others) if others else {}
                if taken or pk in completed:
                    own = {name: getattr(entry, name) for name in taken} or None
                    rows.append([own, *(taken.get(name, getattr(entry, name)) for name in _COMPLETED), pk])
        update_rows(Record, ["own", *_COMPLETED], rows)
