import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from consensus.models import Sheet
from reviews.models import Job, Review, User


class Upload(models.Model):
    """A spreadsheet on its way in. It may hold blind answers, so only its uploader ever sees any of this."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    review = models.ForeignKey(Review, models.CASCADE, related_name="assessment_uploads")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="upload", blank=True, help_text="Deleted once it is imported.")
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="None for agreed data.")
    submits = models.BooleanField(default=True)
    mapping = models.TextField(blank=True, help_text="JSON. Empty for Concord's own export, which needs none.")
    report = models.TextField(blank=True, help_text="JSON: the forecast, and then the result.")
    obstacle = models.TextField(blank=True, help_text="Why there is no forecast.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    uploaded_at = models.DateTimeField(default=timezone.now)
    imported_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("intake:upload", args=[self.review.slug, self.key])


class HeldSheet(models.Model):
    """A reviewer's sheet that an import filled. A second reviewer's file makes a pair with it."""

    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="held")
    filled_at = models.DateTimeField(help_text="The sheet's `saved_at`, for as long as nobody has edited it.")
    submits = models.BooleanField(help_text="It was imported as finished.")

    def __str__(self) -> str:
        return str(self.sheet)
