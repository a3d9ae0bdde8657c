from django.db import models
from django.db.models import Q
from django.utils import timezone

from consensus.models.assignments import Round
from reviews.models import User
from studies.models import Evaluation


class Decision(models.Model):
    """One step in settling a topic. Only ever added; the latest on a topic stands."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="decisions")
    topic = models.CharField(max_length=250)
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=10)
    values = models.JSONField(default=dict)
    partner_slot = models.CharField(max_length=40, blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    as_third = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "topic", "version"], name="one_decision_a_version"),
            models.CheckConstraint(condition=Q(as_third=False) | ~Q(reason=""), name="third_reviewer_gives_a_reason"),
        ]

    def __str__(self) -> str:
        return f"{self.topic}: {self.action}"


class Comment(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="comments")
    topic = models.CharField(max_length=250)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Dispute(models.Model):
    """A proposed change to an evaluation that someone else is working from."""

    class Change(models.TextChoices):
        RETIRE = "retire", "remove it from the outline"
        RESTORE = "restore", "bring it back"
        RECLASSIFY = "reclassify", "change its kind"

    class State(models.TextChoices):
        OPEN = "open"
        REFERRED = "referred"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    UNSETTLED = (State.OPEN, State.REFERRED)

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="disputes")
    change = models.CharField(max_length=12, choices=Change)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    raised_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    reply = models.TextField(blank=True, help_text="Why it was referred.")
    by_third = models.BooleanField(default=False, help_text="A third reviewer settled it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["evaluation"], condition=Q(state__in=["open", "referred"]), name="one_dispute_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"{self.evaluation}: {self.get_change_display()}"
