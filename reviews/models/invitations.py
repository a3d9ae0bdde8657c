import hashlib
import secrets
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from reviews.models.accounts import User
from reviews.models.teams import Review, Role

LIFETIME = timedelta(days=14)


def new_token() -> str:
    return secrets.token_hex(20)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_expiry() -> datetime:
    return timezone.now() + LIFETIME


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(closed_at=None, expires_at__gt=timezone.now(), review__deleted_at=None)


class Invitation(models.Model):
    """A link that lets one person join a review in one role.

    Its token is not stored. It is made from the seed and the secret key, so the database alone gives nobody a link.
    """

    review = models.ForeignKey(Review, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    invitee = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for. Only a reminder.")
    digest = models.CharField(max_length=64, unique=True)
    seed = models.CharField(max_length=40, default="", db_default="")
    mailed_to = models.EmailField(default="", db_default="", help_text="Nobody else was shown the link.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=new_expiry)
    closed_at = models.DateTimeField(null=True, blank=True, help_text="When it was used or revoked.")

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"an invitation for a {self.role}" + (f" ({self.invitee})" if self.invitee else "")

    def get_absolute_url(self) -> str:
        return reverse("reviews:join", args=[self.token])

    @property
    def token(self) -> str:
        return salted_hmac("reviews.invitation", self.seed, algorithm="sha256").hexdigest()[:40]

    @property
    def can_be_shown(self) -> bool:
        """A link that was made under another secret key still works, but cannot be worked out again."""
        return not self.mailed_to and digest_of(self.token) == self.digest

    def issue(self) -> None:
        """Saves it with a new link, in place of any earlier one."""
        self.seed, self.expires_at = new_token(), new_expiry()
        self.digest = digest_of(self.token)
        self.save()
