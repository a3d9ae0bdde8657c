"""Making accounts, the link that sets a password, and clearing a second factor."""

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from reviews.history import record
from reviews.models import User
from reviews.refusal import Refused


class DeadLink(Refused):
    """A one-time link that is used up, out of date, withdrawn or mistyped."""


def _find_or_add(email: str) -> tuple[User, bool]:
    try:
        address = User._meta.get_field("email").clean(email.strip().lower(), None)
    except ValidationError:
        raise Refused(f"“{email}” is not an email address. Give one like name@example.org.") from None
    return User.objects.get_or_create(email=address, defaults={"password": make_password(None)})


def account_for(email: str) -> User:
    """The account with this address. A new one has no name, and cannot sign in until its password is set."""
    user, _ = _find_or_add(email)
    _refuse_inactive(user)
    return user


def existing_account(email: str) -> User:
    if user := User.objects.filter(email=email.strip().lower(), is_fictional=False).first():
        return user
    raise Refused(f"No account has the address “{email}”.")


def _refuse_inactive(user: User) -> None:
    if not user.is_active:
        kind = "a fictional practice partner" if user.is_fictional else "a closed account"
        raise Refused(f"{user.email} is {kind}, and cannot sign in. Use another address.")


def set_up(user: User, *, name: str, password: str | None, is_proven: bool = True) -> User:
    if user.email_is_unproven:
        # Whoever typed the address may not be its owner, and must keep no way in.
        SocialAccount.objects.filter(user=user).delete()
    user.name, user.email_is_unproven = name, not is_proven
    user.set_password(password)
    user.save(update_fields=["name", "password", "email_is_unproven"])
    return user


@transaction.atomic
def create_account(*, email: str, name: str, password: str | None, is_proven: bool = True) -> User:
    """A new account. An existing one is never touched, even if it has no password yet."""
    user, is_new = _find_or_add(email)
    if not is_new:
        raise Refused(
            f"{user.email} already has an account. Sign in to it instead. "
            "If you have no password for it, ask the person who runs Concord for a link to set one."
        )
    return set_up(user, name=name, password=password, is_proven=is_proven)


def password_path(user: User) -> str:
    """A link that sets the password. Django's token dies when the password changes or the person signs in."""
    _refuse_inactive(user)
    return reverse("reviews:set_password", args=[user.pk, default_token_generator.make_token(user)])


def owner_of_link(pk: int, token: str) -> User:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        raise DeadLink("This link has been used, or has expired. The sign-in page says how to get a new one.")
    return user


@transaction.atomic
def set_password(pk: int, token: str, *, name: str, password: str) -> User:
    User.objects.select_for_update(no_key=True).filter(pk=pk).first()
    return set_up(owner_of_link(pk, token), name=name, password=password)


@transaction.atomic
def rename(user: User, *, name: str) -> None:
    """The history shows people by their present name, so each of their reviews records the change."""
    if name != user.name:
        for member in user.memberships.select_related("review"):
            record(member.review, user, "changed their name", before=user.name, after=name)
        user.name = name
        user.save(update_fields=["name"])


def has_second_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists())


def clear_second_factor(user: User) -> None:
    if not has_second_factor(user):
        raise Refused(f"{user.email} does not use two-factor sign-in.")
    Authenticator.objects.filter(user=user).delete()
