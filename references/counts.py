"""How many records each search gave, and how many of them were duplicates."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from references.models import Record
from reviews.models import Review


@dataclass(frozen=True)
class RecordCounts:
    found: Counter[int]  # By search.
    duplicates: Counter[int]

    @property
    def all_found(self) -> int:
        return self.found.total()

    @property
    def all_duplicates(self) -> int:
        return self.duplicates.total()

    @property
    def all_kept(self) -> int:
        return self.all_found - self.all_duplicates


def record_counts(review: Review) -> RecordCounts:
    rows = list(Record.objects.of(review).values_list("search").annotate(Count("pk"), Count("duplicate_of")).order_by())
    return RecordCounts(Counter({pk: found for pk, found, _ in rows}), Counter({pk: twins for pk, _, twins in rows}))
