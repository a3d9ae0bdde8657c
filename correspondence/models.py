from django.db import models
from django.db.models import Q
from django.utils import timezone

from consensus.models import Sheet
from references.models import Report
from reviews.models import Review, User
from studies.models import Evaluation, Study

_HAS_ONE_SUBJECT = Q(study=None, report__isnull=False) | Q(study__isnull=False, report=None)


class Filed(models.Model):
    """It stays with the study or report that it was made for, so linking them and splitting them again moves no row."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="author_%(class)s_set")
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField(blank=True)

    class Meta:
        abstract = True


class Mark(Filed):
    """One person's "ask the authors". Read it through `blinding.visible_marks`."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, null=True, related_name="+", help_text="It is as blind as this.")
    form = models.CharField(max_length=40, blank=True)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, null=True, related_name="+")
    item = models.CharField(max_length=60, blank=True, help_text="Blank for a question about no item.")
    slot = models.CharField(max_length=40, blank=True)
    topic = models.TextField(blank=True, help_text="The item and its row in words, as they were when it was marked.")
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(condition=_HAS_ONE_SUBJECT, name="a_mark_has_one_subject")]

    def __str__(self) -> str:
        return self.topic or self.text


class Outcome(models.TextChoices):
    ANSWERED = "answered", "Answered"
    UNAVAILABLE = "unavailable", "The authors could not say"
    UNANSWERED = "unanswered", "No answer"
    DROPPED = "dropped", "No longer needed"


class Entry(Filed):
    """One line of the log, which is only ever added to. Read it through `blinding.visible_entries`."""

    class Kind(models.TextChoices):
        CONTACT = "contact", "Contact named"
        ATTEMPT = "attempt", "Wrote to the authors"
        REPLY = "reply", "Reply received"
        REMINDER = "reminder", "Reminder changed"
        OUTCOME = "outcome", "Outcome"
        UNDO = "undo", "Undone"

    kind = models.CharField(max_length=10, choices=Kind)
    marks = models.ManyToManyField(Mark, related_name="entries", help_text="It is as blind as the blindest of these.")
    day = models.DateField(null=True, help_text="Of an attempt or a reply, if it is known.")
    name = models.CharField(max_length=200, blank=True)
    address = models.EmailField(blank=True)
    remind_on = models.DateField(null=True)
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(condition=_HAS_ONE_SUBJECT, name="an_entry_has_one_subject")]

    def __str__(self) -> str:
        return self.get_outcome_display() or self.get_kind_display()
