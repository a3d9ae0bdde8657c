from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviews.models.accounts import User


class Review(models.Model):
    class Purpose(models.TextChoices):
        PROGNOSTIC = "prognostic", "Prognostic"
        DIAGNOSTIC = "diagnostic", "Diagnostic"

    PICOTS = ("population", "index_model", "comparator", "outcome", "timing", "setting")

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=300)
    purpose = models.CharField("kind of models", max_length=20, choices=Purpose, default=Purpose.PROGNOSTIC)
    scope = models.TextField(blank=True)
    study_types = models.TextField("types of studies", blank=True)
    population = models.TextField(blank=True)
    index_model = models.TextField(blank=True)
    comparator = models.TextField(blank=True)
    outcome = models.TextField(blank=True)
    timing = models.TextField(blank=True)
    setting = models.TextField(blank=True)
    source = models.TextField(blank=True, help_text="Where imported data came from. Shown with every table.")
    needs_sign_off = models.BooleanField("the partner signs off each reconciliation", default=True)
    form_keys = models.JSONField(default=list, help_text="The forms that it uses. Empty until a lead chooses.")
    protocol_fixed_at = models.DateTimeField(null=True, help_text="The first vote. A later change is an amendment.")
    example = models.SlugField(blank=True, help_text="The example that this review was made from, if any.")
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, help_text="It is closed to everyone, until it is recovered or erased.")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    def picots(self) -> list[tuple[str, str]]:
        return [(field.replace("_", " ").capitalize(), getattr(self, field)) for field in self.PICOTS]

    def workers(self) -> models.QuerySet[User]:
        """The people who can be given work: current leads and reviewers."""
        members = self.members.current().exclude(role=Role.VIEWER)
        return User.objects.filter(pk__in=members.values("user")).order_by("name", "pk")


class Role(models.TextChoices):
    LEAD = "lead", "Lead"
    REVIEWER = "reviewer", "Reviewer"
    VIEWER = "viewer", "Viewer"


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        """Those who have access: not removed, and not in a deleted review."""
        return self.filter(retired_at=None, review__deleted_at=None)


class Member(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD

    @property
    def can_work(self) -> bool:
        return self.role != Role.VIEWER


class Event(models.Model):
    """One line of a review's history. Every member reads these, so none may hold an answer."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    subject = models.CharField(max_length=40, blank=True, db_index=True)
    text = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.actor or 'Concord'} {self.text}"
