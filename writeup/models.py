from django.db import models
from django.utils import timezone

from references.models.searches import upload_path
from reviews.models import Review, User


class Layout(models.Model):
    """What a lead has chosen to show in one table."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="layouts")
    table = models.CharField(max_length=40)
    choice = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "table"], name="one_layout_a_table")]

    def __str__(self) -> str:
        return self.table


class Snapshot(models.Model):
    """Everything that the tables are made from, as it stood. It is never changed."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=100)
    taken_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    taken_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField(help_text="Each `material.Source` by its key, as MessagePack, compressed by zlib.")

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["review", "name"], name="one_snapshot_a_name")]

    def __str__(self) -> str:
        return self.name


class Archive(models.Model):
    """The latest zip of each kind that one person asked for."""

    class Kind(models.TextChoices):
        WRITE_UP = "write-up"
        DEPOSIT = "deposit"

    review = models.ForeignKey(Review, models.CASCADE, related_name="archives")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WRITE_UP)
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    file = models.FileField(upload_to=upload_path)

    def __str__(self) -> str:
        return f"{self.review.slug}-{self.kind}.zip"
