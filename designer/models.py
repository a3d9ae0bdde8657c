from django.db import models
from django.utils import timezone

from consensus.definition import Form, form_from_json
from consensus.models import FormVersion
from reviews.models import Review, User


class Draft(models.Model):
    """A form's next version, which the leads share. Nobody answers it until it is published."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="form_drafts")
    key = models.CharField(max_length=40)
    definition = models.TextField()
    saved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "key"], name="one_draft_a_form")]

    def __str__(self) -> str:
        return f"{self.form.title}, draft"

    @property
    def form(self) -> Form:
        return form_from_json(self.definition)


class Publication(models.Model):
    """Who published a version, and why."""

    version = models.OneToOneField(FormVersion, models.CASCADE, related_name="publication")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    is_finished = models.BooleanField(default=False, help_text="Every study has been brought up to it.")

    def __str__(self) -> str:
        return str(self.version)
