from django.db import models

from reviews.models.accounts import User


class Job(models.Model):
    user = models.ForeignKey(User, models.PROTECT, related_name="jobs")

    def __str__(self) -> str:
        return f"Job {self.pk}"
