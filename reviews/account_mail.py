"""Mail that carries a link. It is sent at once, so that the page can say if that failed, and is stored nowhere."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse

from reviews import links
from reviews.accounts import password_path
from reviews.models import Invitation, User
from reviews.refusal import Refused

logger = logging.getLogger(__name__)

ASK = "Ask the person who runs Concord for a link to set a password."
IGNORE = "If you did not ask for this, ignore it. Nothing has changed."


def _send(address: str, subject: str, *paragraphs: str) -> None:
    if not settings.SENDS_MAIL:
        raise Refused("This installation of Concord sends no mail.")
    try:
        send_mail(" ".join(subject.split()), "\n\n".join(paragraphs) + "\n", None, [address])
    except (OSError, ValueError) as error:
        logger.error("Mail could not be sent: %s", error)
        raise Refused("The mail could not be sent. Try again later, or tell the person who runs Concord.") from error


def _offer(action: str, path: str) -> str:
    return f"{action} with this link. It works once, within {links.LIFETIME.days} days:\n\n{settings.BASE_URL}{path}"


def mail_invitation(invitation: Invitation) -> None:
    _send(
        invitation.mailed_to,
        f"Join the review “{invitation.review}”",
        f"{invitation.created_by} invites you to “{invitation.review}” in Concord, as a {invitation.role}.",
        f"This link works once, until {invitation.expires_at:%d %B %Y}:",
        settings.BASE_URL + invitation.get_absolute_url(),
    )


def mail_password_link(email: str) -> None:
    """Every address gets a mail, so that neither the page nor its timing tells who has an account."""
    user = User.objects.filter(email=email, is_active=True).first()
    if user is None:
        text = f"No account at {settings.BASE_URL} has this address. You may have used another."
    elif user.email_is_unproven:
        text = f"The account at {settings.BASE_URL} never confirmed this address, so mail cannot reset it. {ASK}"
    elif not user.has_usable_password() and User.objects.filter(User.CAN_SIGN_IN, pk=user.pk).exists():
        text = f"You have no password. Sign in with {settings.OIDC_NAME} at {settings.BASE_URL}"
    else:
        text = _offer("Set a new password", password_path(user))
    _send(email, "Your Concord password", text, IGNORE)


def mail_sign_up_link(email: str) -> None:
    if User.objects.filter(email=email).exists():
        text = f"This address already has an account. Sign in at {settings.BASE_URL}{reverse('account_login')}"
    else:
        text = _offer("Create your account", links.sign_up_path(email))
    _send(email, "Your Concord account", text, IGNORE)


def mail_confirmation_link(user: User) -> None:
    _send(
        user.email,
        "Confirm your address for Concord",
        _offer("So that you can reset your password by mail, confirm your address", links.confirmation_path(user)),
        "If you did not make this account, tell the person who runs Concord.",
    )
