from django.db import models

from reviews.models import Job, User
from screening.models.protocol import Plan


class Ranking(models.Model):
    """The records that one person is likeliest to include, as last learned."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="rankings")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    cases = models.JSONField(default=list, help_text="The ids of the first few hundred, in order.")
    asked_at = models.DateTimeField(null=True, help_text="When it was last found to be out of date.")
    learned_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["plan", "reviewer"], name="one_ranking_each")]

    def __str__(self) -> str:
        return f"{self.reviewer}: {self.plan}"
