from django.db import models
from django.utils import timezone

from references.models.reports import Report
from references.models.searches import upload_path
from reviews.models import Job, Review, User


class DocumentQuerySet(models.QuerySet["Document"]):
    def waiting(self) -> "DocumentQuerySet":
        return self.filter(report=None, is_set_aside=False)

    def busy(self) -> "DocumentQuerySet":
        return self.filter(is_read=False, job__state__in=Job.UNFINISHED)


class Document(models.Model):
    """One uploaded PDF. It is never deleted: without a report it waits for one, or has been set aside."""

    class Placed(models.TextChoices):
        DOI = "doi", "Matched by DOI"
        TITLE = "title", "Matched by title"
        PERSON = "person", "Placed by hand"

    review = models.ForeignKey(Review, models.CASCADE, related_name="documents")
    report = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="documents")
    placed = models.CharField(max_length=10, choices=Placed, blank=True, help_text="Matching never overrules a person.")
    suggestions = models.JSONField(default=list, help_text="The ids of likely reports, the likeliest first.")
    is_set_aside = models.BooleanField(default=False)

    file = models.FileField(upload_to=upload_path)
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    is_read = models.BooleanField(default=False)
    is_scan = models.BooleanField(default=False)
    problem = models.TextField(blank=True, help_text="Why it could not be read.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="The latest reading of it.")
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["review", "digest"], name="documents_by_digest")]

    def __str__(self) -> str:
        return self.name
