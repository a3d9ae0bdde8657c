from django.db import models
from django.urls import reverse

from reviews.models import Review
from synthesis.spec import LONGEST_TITLE


class Analysis(models.Model):
    """What to pool, and how. It holds no result: that is computed from the agreed answers whenever it is shown."""

    class Kind(models.TextChoices):
        """Each is also the name of its page's URL."""

        PERFORMANCE = "performance", "Model performance"
        ACCURACY = "accuracy", "Test accuracy"

    review = models.ForeignKey(Review, models.CASCADE, related_name="analyses")
    title = models.CharField(max_length=LONGEST_TITLE)
    kind = models.CharField(max_length=12, choices=Kind)
    spec = models.TextField(help_text="Its kind's struct, as JSON.")
    version = models.PositiveIntegerField(default=1, help_text="Rises with each change, which shows up a stale tab.")
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse(f"synthesis:{self.kind}", args=[self.review.slug, self.pk])
