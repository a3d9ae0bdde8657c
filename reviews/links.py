"""Signed links: to create an installation's first account, to sign up, and to confirm an address."""

from datetime import timedelta

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.db import transaction
from django.urls import reverse

from reviews.accounts import DeadLink, account_for, create_account, set_up
from reviews.models import User
from reviews.refusal import Refused

LIFETIME = timedelta(days=3)
SALT = "reviews.first_account"
SIGN_UP_SALT, CONFIRM_SALT = "reviews.sign_up", "reviews.confirm"


def first_account_path() -> str | None:
    """None once anyone can sign in."""
    if User.objects.filter(User.CAN_SIGN_IN).exists():
        return None
    return reverse("reviews:first_account", args=[signing.dumps("", salt=SALT)])


def check_first_account_link(token: str) -> None:
    if first_account_path() is None:
        raise DeadLink("This link has been used: the first account exists. Sign in, or ask a lead to invite you.")
    _read(token, SALT, "Start Concord again to get a new one.")


def _read(token: str, salt: str, remedy: str) -> str:
    try:
        return str(signing.loads(token, salt=salt, max_age=LIFETIME))
    except signing.BadSignature:
        raise DeadLink(f"This link has expired, or is incomplete. {remedy}") from None


@transaction.atomic
def create_first_account(token: str, *, email: str, name: str, password: str) -> User:
    """The link is the operator's, so it may take up an account that a command made without a password."""
    # There may be no user to lock yet, so rivals queue on the one row that stands for the table of users.
    ContentType.objects.select_for_update().get(app_label="reviews", model="user")
    check_first_account_link(token)
    return set_up(account_for(email), name=name, password=password)


def sign_up_path(email: str) -> str:
    """Nothing is stored until the link is used, so asking for one claims no address."""
    return reverse("reviews:finish_sign_up", args=[signing.dumps(email, salt=SIGN_UP_SALT)])


def address_signing_up(token: str) -> str:
    if not settings.OPEN_SIGNUP:
        raise DeadLink("Sign-up is now by invitation. Ask your review's lead for one.")
    email = _read(token, SIGN_UP_SALT, "Sign up again to get a new one.")
    if User.objects.filter(email=email).exists():
        raise DeadLink("This link has been used: the account exists. Sign in to it.")
    return email


def finish_sign_up(token: str, *, name: str, password: str) -> User:
    return create_account(email=address_signing_up(token), name=name, password=password)


def confirmation_path(user: User) -> str:
    return reverse("reviews:confirm_address", args=[signing.dumps(user.email, salt=CONFIRM_SALT)])


def check_confirmation_link(token: str, user: User) -> None:
    """It takes both the mailbox and the account, so that an idle click cannot vouch for a stranger's account."""
    if _read(token, CONFIRM_SALT, "Your account's page can send a new one.") != user.email:
        raise Refused(f"This link is for another account. You are signed in as {user.email}.")
    if not user.email_is_unproven:
        raise DeadLink("This link has been used: your address is confirmed.")


def confirm_address(token: str, *, user: User) -> None:
    check_confirmation_link(token, user)
    User.objects.filter(pk=user.pk).update(email_is_unproven=False)
