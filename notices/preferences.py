"""Each person's choice of mail, and the link that turns it off without signing in."""

from django.core import signing
from django.urls import reverse

from notices.models import Mailbox
from reviews.models import User

_SALT = "notices.stop"


def pace_of(user: User) -> str:
    return (Mailbox.objects.filter(user=user).first() or Mailbox()).pace


def choose_pace(user: User, pace: Mailbox.Pace) -> None:
    Mailbox.objects.update_or_create(user=user, defaults={"pace": pace})


def stop_path(user: User) -> str:
    """It never expires, since an old mail's link should work, and it can do nothing else."""
    return reverse("notices:stop", args=[signing.Signer(salt=_SALT).sign(str(user.pk))])


def owner_of(token: str) -> User | None:
    try:
        return User.objects.filter(pk=int(signing.Signer(salt=_SALT).unsign(token))).first()
    except signing.BadSignature:
        return None
