import secrets
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviews.models.accounts import User
from reviews.models.teams import Review, Role

LIFETIME = timedelta(days=14)


def new_token() -> str:
    return secrets.token_hex(20)


def new_expiry() -> datetime:
    return timezone.now() + LIFETIME


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(closed_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that lets one person join a review in one role."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    invitee = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for. Only a reminder.")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=new_expiry)
    closed_at = models.DateTimeField(null=True, blank=True, help_text="When it was used or revoked.")

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"an invitation for a {self.role}" + (f" ({self.invitee})" if self.invitee else "")

    def get_absolute_url(self) -> str:
        return reverse("reviews:join", args=[self.token])
