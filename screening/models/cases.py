from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from references.models import Record, Report
from reviews.models import Review, User
from screening.models.protocol import Plan, Reason
from screening.rules import Ballot, Choice, Stage

CHOICES = [(each.value, each.label) for each in Choice]


class CaseQuerySet(models.QuerySet["Case"]):
    def at(self, review: Review, stage: Stage) -> "CaseQuerySet":
        """The records that count at this stage."""
        return self.filter(plan__in=review.screening_plans.filter(stage=stage).values("pk"), is_active=True)


class Case(models.Model):
    """One record at one stage."""

    class State(models.TextChoices):
        OPEN = "open", "Waiting for votes"
        CONFLICT = "conflict", "In conflict"
        SIGNING = "signing", "Awaiting sign-off"
        REFERRED = "referred", "With the third reviewer"
        SETTLED = "settled", "Settled"

    class How(models.TextChoices):
        AGREED = "agreed", "Independent votes agreed"
        SINGLE = "single", "One reviewer"
        EITHER = "either", "Either reviewer included it"
        DISCUSSED = "discussed", "Settled by the reviewers"
        THIRD = "third", "Decided by the third reviewer"
        LEAD = "lead", "Decided by a lead"
        IMPORTED = "imported", "Imported"

    UNSETTLED = (State.CONFLICT, State.SIGNING, State.REFERRED)

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="cases", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="cases", db_index=False)
    report = models.ForeignKey(Report, models.RESTRICT, null=True, related_name="cases", help_text="Of a full text.")
    is_active = models.BooleanField(default=True, help_text="Not once it is a duplicate, or no longer goes forward.")
    lot = models.FloatField(help_text="Drawn once, from 0 to 1. The lowest get a second vote, or go in a pilot.")
    is_pilot = models.BooleanField(default=False)
    is_revealed = models.BooleanField(default=False, help_text="All its planned votes have existed at once.")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    outcome = models.CharField(max_length=14, choices=CHOICES, blank=True, help_text="It stands during a correction.")
    reason = models.ForeignKey(Reason, models.RESTRICT, null=True, related_name="+", db_index=False)
    how = models.CharField(max_length=10, choices=How, blank=True)

    objects = CaseQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["plan", "is_active", "state", "outcome"], name="cases_by_state")]
        constraints = [
            models.UniqueConstraint(fields=["record", "plan"], name="one_case_a_stage"),
            models.CheckConstraint(condition=~Q(state="open") | Q(outcome=""), name="no_outcome_before_the_votes"),
            models.CheckConstraint(condition=~Q(state="settled", outcome=""), name="settled_with_an_outcome"),
        ]

    def __str__(self) -> str:
        return f"record {self.record_id}"

    def get_absolute_url(self) -> str:
        return reverse("screening:case", args=[self.plan.review.slug, self.pk])

    @property
    def result(self) -> Ballot | None:
        return Ballot(Choice(self.outcome), self.reason_id) if self.outcome else None


class Seat(models.Model):
    """One planned vote. A vote counts only in a seat, so no record can get more than were planned."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="seats", db_index=False)
    case = models.ForeignKey(Case, models.CASCADE, related_name="seats", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    turn = models.PositiveSmallIntegerField(default=1, help_text="0 in a pilot, which comes first.")
    claimed_at = models.DateTimeField(null=True, help_text="When its reviewer took it, where anyone could have.")
    voted_at = models.DateTimeField(null=True)

    # Read these through `blinding.visible_votes`.
    choice = models.CharField(max_length=14, choices=CHOICES, blank=True)
    reason = models.ForeignKey(Reason, models.RESTRICT, null=True, related_name="+", db_index=False)
    note = models.TextField(blank=True)
    blind_choice = models.CharField(max_length=14, choices=CHOICES, blank=True, help_text="As it stood at the reveal.")

    class Meta:
        indexes = [models.Index(fields=["plan", "reviewer", "voted_at", "turn", "id"], name="seats_of_a_reviewer")]
        constraints = [
            models.UniqueConstraint(fields=["case", "reviewer"], name="one_seat_each"),
            models.CheckConstraint(
                condition=Q(choice="", voted_at=None) | (~Q(choice="") & ~Q(voted_at=None) & ~Q(reviewer=None)),
                name="a_vote_has_a_voter",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.reviewer or 'anyone'}: {self.case}"

    @property
    def ballot(self) -> Ballot:
        return Ballot(Choice(self.choice), self.reason_id)


class Step(models.Model):
    """A case's history, which is only ever added to. Read it through `blinding.visible_steps`."""

    class Kind(models.TextChoices):
        VOTE = "vote", "voted"
        CHANGE = "change", "changed their vote, after the reveal"
        SPARE = "spare", "voted, when no further vote was planned"
        UNDO = "undo", "took their vote back"
        COMMENT = "comment", "commented"
        PROPOSE = "propose", "proposed"
        SETTLE = "settle", "settled it"
        REFER = "refer", "referred it"
        TAKE_BACK = "take_back", "took the referral back"
        DECIDE = "decide", "decided, as third reviewer"
        OVERRULE = "overrule", "decided, as a lead"
        IMPORT = "import", "imported a decision"
        COLLIDE = "collide", "found another outcome on a duplicate"

    case = models.ForeignKey(Case, models.CASCADE, related_name="steps")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=10, choices=Kind)
    choice = models.CharField(max_length=14, choices=CHOICES, blank=True)
    reason = models.ForeignKey(Reason, models.RESTRICT, null=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.by or 'Concord'} {self.get_kind_display()}"

    @property
    def ballot(self) -> Ballot | None:
        return Ballot(Choice(self.choice), self.reason_id) if self.choice else None
