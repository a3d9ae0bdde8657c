from datetime import UTC, date, datetime

from django.db import models
from django.db.models import F
from django.utils import timezone

from reviews.models import Member, Review, User

NEVER = datetime(1970, 1, 1, tzinfo=UTC)


class NoticeQuerySet(models.QuerySet["Notice"]):
    def standing(self) -> "NoticeQuerySet":
        return self.filter(raised_at__isnull=False, member__in=Member.objects.current())

    def of(self, user: User) -> "NoticeQuerySet":
        return self.filter(raised_at__isnull=False, member__in=user.memberships.current())

    def unread(self) -> "NoticeQuerySet":
        return self.filter(raised_at__gt=F("read_through"))


class Notice(models.Model):
    """All of one person's tasks of one kind, in one part of a review. It outlives them, to recall what was told."""

    class Kind(models.TextChoices):
        ASSIGNED = "assigned", "Assigned to you"
        RECONCILE = "reconcile", "Ready to reconcile"
        SIGN = "sign", "Waiting for your sign-off"
        CONFIRM = "confirm", "A correction to confirm"
        REFERRED = "referred", "Referred to you"
        DUE = "due", "Reminder"

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    part = models.CharField(max_length=40, blank=True, help_text="A stage's key, or blank for all work on studies.")
    tasks = models.JSONField(default=dict, help_text="When each came, or null for one that this person caused.")
    text = models.TextField(blank=True)
    url = models.TextField(blank=True)
    raised_at = models.DateTimeField(null=True, help_text="The latest of those times. With none, it is not shown.")
    read_through = models.DateTimeField(default=NEVER)
    mailed_through = models.DateTimeField(default=NEVER)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "kind", "part"], name="one_notice_a_kind")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.text}"

    @property
    def times(self) -> list[datetime]:
        return [datetime.fromisoformat(each) for each in self.tasks.values() if each]

    @property
    def is_unread(self) -> bool:
        return self.raised_at is not None and self.raised_at > self.read_through


class Mailbox(models.Model):
    """How one person wants to be mailed, and how that is going."""

    class Pace(models.TextChoices):
        PROMPT = "prompt", "As things happen"
        DIGEST = "digest", "A daily digest"
        NONE = "none", "No mail"

    user = models.OneToOneField(User, models.CASCADE, related_name="mailbox")
    pace = models.CharField(max_length=10, choices=Pace, default=Pace.PROMPT)
    mailed_at = models.DateTimeField(default=NEVER)
    held_until = models.DateTimeField(default=NEVER, help_text="A worker is sending, or waits to try again.")

    def __str__(self) -> str:
        return f"{self.user}: {self.get_pace_display()}"


class DueDate(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="due_dates", db_index=False)
    stage = models.CharField(max_length=40, help_text="The key of a screening stage, or of a form.")
    day = models.DateField()
    set_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "stage"], name="one_due_date_a_stage")]

    def __str__(self) -> str:
        return f"{self.stage}: {self.day}"


class Watch(models.Model):
    """Whether a review's notices need working out again."""

    review = models.OneToOneField(Review, models.CASCADE, related_name="watch")
    is_changed = models.BooleanField(default=True)
    looked_on = models.DateField(default=date.min, help_text="Reset during a look, so that one cut short is redone.")
    rests_until = models.DateTimeField(default=NEVER)

    def __str__(self) -> str:
        return str(self.review)


class Bookmark(models.Model):
    """How far an append-only table has been read."""

    table = models.CharField(max_length=60, unique=True)
    latest = models.BigIntegerField(default=0, help_text="Its highest id at the last reading.")
    earlier = models.BigIntegerField(default=0, help_text="And at the reading before that.")

    def __str__(self) -> str:
        return self.table
