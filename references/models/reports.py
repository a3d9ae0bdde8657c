from django.db import models

from reviews.models import Review


class Report(models.Model):
    """One publication whose full text is sought."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="reports")
    title = models.TextField(blank=True)
    authors = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    journal = models.TextField("journal, volume and pages", blank=True)
    doi = models.CharField("DOI", max_length=300, blank=True)
    abstract = models.TextField(blank=True)

    def __str__(self) -> str:
        parts = [self.authors, self.title, self.journal, str(self.year or ""), self.doi and f"doi:{self.doi}"]
        return ". ".join(part.rstrip(".") for part in parts if part)
