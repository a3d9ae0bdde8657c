import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviews.models.accounts import User
from reviews.models.teams import Review


class Job(models.Model):
    """Long work, which the worker does. This row is the truth about it: the broker only carries its key."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    review = models.ForeignKey(Review, models.PROTECT, null=True, related_name="jobs")
    title = models.TextField()
    function = models.TextField()
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    held_until = models.DateTimeField(null=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(default="")
    next_url = models.TextField(default="")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.key])

    def report(self, done: int, total: int, message: str = "") -> None:
        """Shows progress on the job's page. Call it between transactions, or nobody sees it until they commit."""
        self.done, self.total, self.message = done, total, message
        self.save(update_fields=["done", "total", "message"])


class Routine(models.Model):
    """When a piece of scheduled work is next due. Moving that forward is how one worker of several claims it."""

    function = models.CharField(max_length=200, unique=True)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.function
