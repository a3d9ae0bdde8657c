from django.db import models

from reviews.models import Review


class FlowSettings(models.Model):
    """What a review's PRISMA diagram cannot count for itself."""

    review = models.OneToOneField(Review, models.CASCADE, related_name="+")
    has_one_arm = models.BooleanField("count other methods in the same arm as databases", default=False)
    typed = models.JSONField(null=True, help_text="The counts of the stages that were done elsewhere.")

    def __str__(self) -> str:
        return "the PRISMA diagram"
