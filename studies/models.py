from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from references.models import Report
from reviews.models import Review, User
from studies.kinds import EvaluationKind


class StudyQuerySet(models.QuerySet["Study"]):
    def included(self) -> "StudyQuerySet":
        return self.filter(excluded_at=None)


class Study(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="studies")
    label = models.CharField(max_length=100)
    reports = models.ManyToManyField(Report, related_name="studies")
    former_reports = models.ManyToManyField(
        Report, related_name="former_studies", help_text="Those that left by linking or screening, and may come back."
    )
    excluded_at = models.DateTimeField(null=True, blank=True)
    exclusion_reason = models.TextField(blank=True)

    objects = StudyQuerySet.as_manager()

    class Meta:
        ordering = [Lower("label"), "pk"]
        constraints = [models.UniqueConstraint("review", Lower("label"), name="one_study_a_label")]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("consensus:study", args=[self.review.slug, self.pk])


class PredictionModel(models.Model):
    """Belongs to the review, since one study can validate a model that another study, or none here, developed."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="prediction_models")
    name = models.CharField(max_length=200)
    outside_source = models.TextField(blank=True, help_text="Where it was developed, if no included study did that.")

    def __str__(self) -> str:
        return self.name


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def current(self) -> "EvaluationQuerySet":
        return self.filter(retired_at=None)


class Evaluation(models.Model):
    """One model in one study: its development, or one external validation. Or one index test's accuracy."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="evaluations")
    model = models.ForeignKey(PredictionModel, models.RESTRICT, related_name="evaluations")
    kind = models.CharField(max_length=12, choices=[(kind.value, kind.label) for kind in EvaluationKind])
    cohort = models.CharField(max_length=100, blank=True, help_text="Tells two validations of one model apart.")
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        ordering = ["kind", "pk"]  # Development first.

    def __str__(self) -> str:
        name = str(self.model) if self.kind == EvaluationKind.ACCURACY else f"{self.model}: {self.kind}"
        return name + (f" ({self.cohort})" if self.cohort else "")


class Grouping(models.Model):
    """An entry in the codebook."""

    name = models.CharField(max_length=100)
    key = models.CharField(max_length=300, help_text="The name, folded so that case and spacing do not count.")
    definition = models.TextField(blank=True)

    class Meta:
        abstract = True
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["review", "key"], name="one_%(class)s_a_name")]

    def __str__(self) -> str:
        return self.name


class Category(Grouping):
    """A broad kind of predictor, such as demographics."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="categories")


class Construct(Grouping):
    """One idea that several predictors measure, such as social support."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="constructs")
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="constructs")


class Predictor(models.Model):
    """An entry in the review's vocabulary. Names from blind sheets never stand here.

    A synonym keeps its own synonyms and sorting, unused, so that undoing its merge brings them back.
    """

    review = models.ForeignKey(Review, models.CASCADE, related_name="predictors")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=600, help_text="The name, folded so that case and spacing do not count.")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="synonyms")
    is_coined = models.BooleanField(default=False, help_text="Made up for a merge, and so gone once that is undone.")
    unlike = models.ManyToManyField("self", help_text="Spelled alike, but declared to be different.")
    construct = models.ForeignKey(Construct, models.SET_NULL, null=True, related_name="predictors")
    category = models.ForeignKey(
        Category, models.SET_NULL, null=True, related_name="predictors", help_text="Counts only outside a construct."
    )

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(fields=["review", "key"], name="one_predictor_a_name"),
            models.CheckConstraint(condition=~models.Q(merged_into=models.F("id")), name="no_synonym_of_itself"),
        ]

    def __str__(self) -> str:
        return self.name
