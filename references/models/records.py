from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from references.entry import FIELDS, Entry
from references.models.searches import Search
from reviews.models import Review, User

# An entry's fields as columns. Its `record_id` is the file's, which the table's own id would be mistaken for.
COLUMNS = tuple("id_in_file" if name == "record_id" else name for name in FIELDS)


def entry_from(columns: Sequence[Any], instead: dict[str, Any] | None = None) -> Entry:
    return Entry(**dict(zip(FIELDS, columns, strict=True)) | (instead or {}))


class RecordQuerySet(models.QuerySet["Record"]):
    def of(self, review: Review) -> "RecordQuerySet":
        """Every read starts here, since an import writes its records before they count."""
        return self.filter(search__in=review.searches.imported().values("pk"))

    def kept(self) -> "RecordQuerySet":
        return self.filter(duplicate_of=None)

    def duplicates(self) -> "RecordQuerySet":
        return self.filter(duplicate_of__isnull=False)


class Record(models.Model):
    """One citation as one search returned it, with what its duplicates add."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="records", db_index=False)
    position = models.PositiveIntegerField(help_text="In its file, from 1.")
    duplicate_of = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+")
    joined = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        help_text="The record that it was merged into. That one may have been merged since, which can be undone.",
    )
    merged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    own = models.JSONField(null=True, help_text="Its own values for the fields that were taken from duplicates.")

    id_in_file = models.TextField(blank=True)
    title = models.TextField(blank=True)
    authors = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    journal = models.TextField(blank=True)
    volume = models.TextField(blank=True)
    issue = models.TextField(blank=True)
    pages = models.TextField(blank=True)
    doi = models.TextField("DOI", blank=True)
    pmid = models.TextField("PMID", blank=True)
    kind = models.TextField("type", blank=True)
    url = models.TextField("URL", blank=True)
    keywords = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    notes = models.TextField(blank=True)

    objects = RecordQuerySet.as_manager()

    class Meta:
        # It answers every count and every page of ids without reading the wide rows.
        indexes = [models.Index(fields=["search", "duplicate_of"], name="records_of_a_search")]
        constraints = [
            models.CheckConstraint(
                condition=Q(duplicate_of=None, joined=None) | Q(duplicate_of__isnull=False, joined__isnull=False),
                name="a_duplicate_joined_a_record",
            )
        ]

    def __str__(self) -> str:
        return f"record {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("references:record", args=[self.search.review.slug, self.pk])

    @property
    def kept_id(self) -> int:
        return self.duplicate_of_id or self.pk

    @property
    def completed(self) -> Entry:
        return entry_from([getattr(self, column) for column in COLUMNS])

    @property
    def original(self) -> Entry:
        """As its search returned it."""
        return entry_from([getattr(self, column) for column in COLUMNS], self.own)

    @property
    def where_published(self) -> str:
        return self.completed.where_published


class DoubtQuerySet(models.QuerySet["Doubt"]):
    def of(self, review: Review) -> "DoubtQuerySet":
        searches = review.searches.imported().values("pk")
        return self.filter(review=review, first__search__in=searches, second__search__in=searches).annotate(
            first_kept=Coalesce("first__duplicate_of", "first"), second_kept=Coalesce("second__duplicate_of", "second")
        )

    def open(self) -> "DoubtQuerySet":
        """A merge settles a doubt without touching it, so undoing the merge brings it back."""
        return self.filter(kept_apart_by=None).exclude(first_kept=F("second_kept"))  # type: ignore[misc]


class Doubt(models.Model):
    """Two records whose groups may be one publication."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    first = models.ForeignKey(Record, models.CASCADE, related_name="+")
    second = models.ForeignKey(Record, models.CASCADE, related_name="+")
    reason = models.TextField()
    likeness = models.FloatField()
    kept_apart_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    objects = DoubtQuerySet.as_manager()

    class Meta:
        ordering = ["-likeness", "pk"]

    def __str__(self) -> str:
        return f"records {self.first_id} and {self.second_id}"
