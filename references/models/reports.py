from django.db import models
from django.db.models import Q

from reviews.models import Review


class ReportQuerySet(models.QuerySet["Report"]):
    def screened_in(self) -> "ReportQuerySet":
        """Included at full text."""
        return self.filter(cases__is_active=True, cases__outcome="include")

    def held_back(self) -> "ReportQuerySet":
        """In screening, which has excluded them or has not included them yet."""
        return self.exclude(cases=None).exclude(pk__in=self.screened_in().values("pk"))

    def containing(self, text: str) -> "ReportQuerySet":
        """With each of these words in the authors, title, year or DOI."""
        fields, found = ("authors", "title", "year", "doi"), self
        for word in text.replace("\0", " ").split()[:20]:
            found = found.filter(Q(*((f"{name}__icontains", word[:300]) for name in fields), _connector=Q.OR))
        return found


class Report(models.Model):
    """One publication whose full text is sought."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="reports")
    title = models.TextField(blank=True)
    authors = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    journal = models.TextField("journal, volume and pages", blank=True)
    doi = models.CharField("DOI", max_length=300, blank=True)
    abstract = models.TextField(blank=True)

    objects = ReportQuerySet.as_manager()

    def __str__(self) -> str:
        parts = [self.authors, self.title, self.journal, str(self.year or ""), self.doi and f"doi:{self.doi}"]
        return ". ".join(part.rstrip(".") for part in parts if part)
