from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from consensus.models.assignments import Round
from reviews.models import User
from studies.models import Evaluation


class SheetQuerySet(models.QuerySet["Sheet"]):
    def standing(self) -> "SheetQuerySet":
        """The sheets that are, or will be, compared. Of two, the earlier is called the first."""
        return self.filter(retired_at=None).exclude(kind=Sheet.Kind.AGREED).order_by("pk")


class Sheet(models.Model):
    class Kind(models.TextChoices):
        OWN = "own"
        CHECK = "check"  # A checker's copy of the reviewer's sheet.
        PROPOSAL = "proposal"  # A copy of the agreed answers, to be corrected.
        BASELINE = "baseline"  # The agreed answers that a proposal is compared with.
        AGREED = "agreed"

    round = models.ForeignKey(Round, models.CASCADE, related_name="sheets")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OWN)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="sheets")
    blind = models.BooleanField(default=False, help_text="Its author could not have seen the other's answers.")
    hints_seen = models.JSONField(default=dict, help_text="Digests of the hints in view when it was submitted.")
    saved_at = models.DateTimeField(null=True, blank=True)
    submitted_at = models.DateTimeField(null=True, blank=True)
    revealed_at = models.DateTimeField(null=True, blank=True)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = SheetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "author"], condition=Q(retired_at=None), name="one_sheet_each"),
            models.UniqueConstraint(fields=["round"], condition=Q(kind="agreed"), name="one_agreed_sheet"),
            models.CheckConstraint(condition=Q(revealed_at=None) | Q(retired_at=None), name="revealed_sheets_stand"),
        ]

    def __str__(self) -> str:
        return f"{self.author or self.kind}: {self.round}"

    def get_absolute_url(self) -> str:
        return reverse("consensus:sheet", args=[self.round.assignment.study.review.slug, self.pk])

    @property
    def is_editable(self) -> bool:
        return self.round.state == Round.State.ANSWERING and not (self.submitted_at or self.retired_at)


class Row(models.Model):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="rows")
    evaluation = models.ForeignKey(Evaluation, models.RESTRICT, null=True, related_name="+")
    section = models.CharField(max_length=60)
    slot = models.CharField(max_length=40, blank=True)

    class Meta:
        # Two partial constraints, since SQLite ignores nulls_distinct.
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "evaluation", "section", "slot"],
                condition=Q(evaluation__isnull=False),
                name="one_evaluation_row",
            ),
            models.UniqueConstraint(
                fields=["sheet", "section", "slot"], condition=Q(evaluation=None), name="one_study_row"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.section} {self.slot}".strip()


class Answer(models.Model):
    """One version of one answer: a `Value`, stored. Only ever added, so the table is its own history."""

    row = models.ForeignKey(Row, models.CASCADE, related_name="answers", db_index=False)
    item = models.CharField(max_length=60)
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=16)
    text = models.TextField(blank=True)
    note = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    passages = models.TextField(blank=True, default="")
    source = models.CharField(max_length=12)
    basis = models.TextField(blank=True)
    settled = models.CharField(max_length=10, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "item", "version"], name="one_answer_a_version")]

    def __str__(self) -> str:
        return f"{self.item}, version {self.version}"
