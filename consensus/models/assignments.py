from typing import ClassVar

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from consensus.definition import Form, form_from_json
from consensus.instrument import INSTRUMENTS, Instrument
from consensus.modes import Mode, Team
from consensus.scope import Scope
from reviews.models import Review, User
from studies.models import Study


class FormVersion(models.Model):
    """A form as one review uses it. Never changed: a change is a new version."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="form_versions")
    key = models.CharField(max_length=40)
    number = models.PositiveIntegerField()
    definition = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "key", "number"], name="one_form_version_a_number")]

    def __str__(self) -> str:
        return f"{self.form.title}, version {self.number}"

    @property
    def form(self) -> Form:
        return form_from_json(self.definition)


class FormPlan(models.Model):
    """The mode that a review usually gives a form."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="form_plans")
    key = models.CharField(max_length=40)
    mode = models.CharField(max_length=10, choices=Mode)
    dual_percent = models.PositiveSmallIntegerField(default=0, help_text="The random share that is done dually anyway.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "key"], name="one_plan_a_form")]

    def __str__(self) -> str:
        return f"{self.key}: {self.mode}"


class Staffed(models.Model):
    mode = models.CharField(max_length=10, choices=Mode)
    first = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    second = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    third = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                condition=~Q(first=F("second")) & ~Q(first=F("third")) & ~Q(second=F("third")),
                name="%(class)s_has_different_people",
            )
        ]

    @property
    def team(self) -> Team:
        return Team(Mode(self.mode), self.first, self.second, self.third)

    @property
    def pair_ids(self) -> list[int]:
        return [pk for pk in (self.first_id, self.second_id) if pk]

    def seat(self, team: Team) -> None:
        self.mode, self.first, self.second, self.third = team.mode, team.first, team.second, team.third


class Assignment(Staffed):
    """One form for one study, and the people who have it now."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    key = models.CharField(max_length=40)
    sampled = models.BooleanField(default=False, help_text="Drawn at random to be done by two reviewers.")

    class Meta(Staffed.Meta):
        constraints = [
            *Staffed.Meta.constraints,
            models.UniqueConstraint(fields=["study", "key"], name="one_assignment_a_form"),
        ]

    def __str__(self) -> str:
        return f"{self.instrument.form.title} for {self.study}"

    def get_absolute_url(self) -> str:
        return reverse("consensus:agreed", args=[self.study.review.slug, self.pk])

    @property
    def instrument(self) -> Instrument:
        return INSTRUMENTS[self.key]


class Round(Staffed):
    """One pass of an assignment. Its mode and people are those of the time."""

    class State(models.TextChoices):
        ANSWERING = "answering"
        DORMANT = "dormant"  # All that it covers has left the outline. It wakes if that comes back.
        RECONCILING = "reconciling"
        SIGNING = "signing"
        REFERRED = "referred"
        AGREED = "agreed"
        CANCELLED = "cancelled"

    UNREVEALED = (State.ANSWERING, State.DORMANT)
    SETTLING = (State.RECONCILING, State.SIGNING, State.REFERRED)
    OPEN = (*UNREVEALED, *SETTLING)

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    form_version = models.ForeignKey(FormVersion, models.RESTRICT, related_name="rounds")
    state = models.CharField(max_length=12, choices=State, default=State.ANSWERING, db_index=True)
    covers = models.JSONField(default=dict)
    carries = models.JSONField(default=dict, help_text="Agreed tables that the sheets start from, to add columns.")
    is_correction = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    exposed = models.BooleanField(default=False, help_text="Answers to its items could already be read.")
    with_pair = models.PositiveIntegerField(default=0, help_text="How many topics wait for the pair.")
    with_third = models.PositiveIntegerField(default=0, help_text="How many topics wait for the third reviewer.")
    recorded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    signed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    waived = models.BooleanField(default=False, help_text="A lead signed in place of the partner.")
    agreed_at = models.DateTimeField(null=True, blank=True)

    class Meta(Staffed.Meta):
        constraints = [
            *Staffed.Meta.constraints,
            models.UniqueConstraint(fields=["assignment", "number"], name="one_round_a_number"),
            models.CheckConstraint(
                condition=Q(state="agreed", agreed_at__isnull=False) | ~Q(state="agreed") & Q(agreed_at=None),
                name="agreed_round_has_its_time",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.assignment}, round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("consensus:reconcile", args=[self.assignment.study.review.slug, self.pk])

    @property
    def scope(self) -> Scope:
        return Scope.from_json(self.covers)

    @property
    def carried(self) -> Scope:
        return Scope.from_json(self.carries)

    @property
    def starts_again(self) -> bool:
        """Whether a lead had the whole form done afresh. No other blind round has a reason."""
        return bool(self.reason) and not self.is_correction
