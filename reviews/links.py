"""The link that creates an installation's first account."""

from datetime import timedelta

from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.db import transaction
from django.urls import reverse

from reviews.accounts import DeadLink, account_for, set_up
from reviews.models import User

LIFETIME = timedelta(days=3)
SALT = "reviews.first_account"


def first_account_path() -> str | None:
    """None once anyone can sign in."""
    if User.objects.filter(User.CAN_SIGN_IN).exists():
        return None
    return reverse("reviews:first_account", args=[signing.dumps("", salt=SALT)])


def check_first_account_link(token: str) -> None:
    if first_account_path() is None:
        raise DeadLink("This link has been used: the first account exists. Sign in, or ask a lead to invite you.")
    try:
        signing.loads(token, salt=SALT, max_age=LIFETIME)
    except signing.BadSignature:
        raise DeadLink("This link has expired, or is incomplete. Start Concord again to get a new one.") from None


@transaction.atomic
def create_first_account(token: str, *, email: str, name: str, password: str) -> User:
    """The link is the operator's, so it may take up an account that a command made without a password."""
    # There may be no user to lock yet, so rivals queue on the one row that stands for the table of users.
    ContentType.objects.select_for_update().get(app_label="reviews", model="user")
    check_first_account_link(token)
    return set_up(account_for(email), name=name, password=password)
