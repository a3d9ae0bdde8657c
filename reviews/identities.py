"""Which account someone gets when they first come through the OpenID Connect provider."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from reviews.accounts import create_account
from reviews.invitations import accept, open_invitation
from reviews.models import User
from reviews.refusal import Refused


def is_connected(user: User) -> bool:
    return bool(SocialAccount.objects.filter(user=user, provider=settings.OIDC_ISSUER).exists())


@transaction.atomic
def admit(*, email: str, is_verified: bool, name: str, token: str = "") -> User:
    """`token` is that of the invitation they came from. A new account accepts it.

    An address leads to an existing account only when both sides have proved it. An account that already has an
    identity takes no second one this way, since organisations give a leaver's address to someone else.
    """
    if not email:
        raise Refused("Your sign-in provider gave Concord no email address. Tell the person who runs Concord.")
    email, name = email.lower(), (name or email)[:100]
    if user := User.objects.select_for_update(no_key=True).filter(email=email).first():
        if is_verified and user.is_active and not user.email_is_unproven and not is_connected(user):
            user.name = user.name or name
            user.save(update_fields=["name"])
            return user
        raise Refused(
            f"Concord cannot tell that the account of {email} is yours. If it is, sign in with its password, and "
            "connect it under Your account. Otherwise, tell the person who runs Concord."
        )
    if not token and not settings.OPEN_SIGNUP:
        raise Refused(f"{email} has no account here. Ask your review's lead for an invitation, and open its link.")
    is_proven = is_verified or bool(token and open_invitation(token).mailed_to == email)
    user = create_account(email=email, name=name, password=None, is_proven=is_proven)
    if token:
        accept(token, user=user)
    return user


@transaction.atomic
def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Refused("You have no password, so that is your only way to sign in.")
    SocialAccount.objects.filter(user=user).delete()
