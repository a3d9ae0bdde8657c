import uuid

from django.db import models
from django.utils import timezone

from reviews.models import Job, Review, User


class Arm(models.TextChoices):
    """Where PRISMA 2020 counts a source. The first two share an arm of its diagram."""

    DATABASE = "database", "Database"
    REGISTER = "register", "Register"
    OTHER = "other", "Other methods"


def upload_path(instance: models.Model, name: str) -> str:
    """Nothing of the uploaded name, which is anybody's text."""
    return f"{instance._meta.model_name}/{uuid.uuid4().hex}"


class SearchQuerySet(models.QuerySet["Search"]):
    def imported(self) -> "SearchQuerySet":
        return self.filter(state=Search.State.IMPORTED)

    def pending(self) -> "SearchQuerySet":
        return self.filter(state=Search.State.PENDING)

    def busy(self) -> "SearchQuerySet":
        return self.filter(job__state__in=Job.UNFINISHED)


class Search(models.Model):
    """One uploaded file, or one typed record. Its records count only while it is imported."""

    class State(models.TextChoices):
        PENDING = "pending"
        IMPORTED = "imported"
        DISCARDED = "discarded"

    review = models.ForeignKey(Review, models.CASCADE, related_name="searches")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    source = models.CharField(max_length=200, blank=True)
    searched_on = models.DateField("date of the search", null=True, blank=True)
    query = models.TextField(blank=True)
    arm = models.CharField("PRISMA arm", max_length=10, choices=Arm, default=Arm.DATABASE)

    file = models.FileField(upload_to=upload_path)
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    is_typed = models.BooleanField(default=False)
    mapping = models.JSONField(null=True, help_text="For a spreadsheet: each column's field, if a person chose them.")
    preview = models.JSONField(null=True, help_text="A `Preview`, once the file has been read.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="The latest work on it.")
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    objects = SearchQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.source} ({self.name})" if self.source else self.name
