"""Joining a review by a link. An invitation grants a role, and never any power over an existing account."""

from django.db import transaction
from django.utils import timezone

from reviews.accounts import DeadLink, create_account
from reviews.history import record
from reviews.locking import lock
from reviews.models import Invitation, Review, Role, User
from reviews.models.invitations import digest_of
from reviews.refusal import Refused
from reviews.team import lock_as_lead


@transaction.atomic
def invite(review: Review, *, role: Role, invitee: str = "", email: str = "", by: User) -> Invitation:
    lock_as_lead(review, by)
    invitation = Invitation(review=review, role=role, invitee=invitee, mailed_to=email.lower(), created_by=by)
    invitation.issue()
    record(review, by, f"made {invitation}")
    return invitation


def _lock_open(invitation: Invitation, by: User) -> None:
    lock_as_lead(invitation.review, by)
    if not Invitation.objects.open().filter(pk=invitation.pk).exists():
        raise Refused("That invitation has already been used or revoked, or has expired. Check who is in the team.")
    invitation.refresh_from_db()


@transaction.atomic
def renew(invitation: Invitation, *, by_mail: bool, by: User) -> None:
    """Gives it a new link. One that a lead has seen proves nothing about an address, so that is forgotten."""
    _lock_open(invitation, by)
    if not by_mail:
        invitation.invitee = invitation.invitee or invitation.mailed_to[:100]
        invitation.mailed_to = ""
    invitation.created_by, invitation.created_at = by, timezone.now()
    invitation.issue()
    record(invitation.review, by, f"renewed {invitation}")


@transaction.atomic
def revoke(invitation: Invitation, *, by: User) -> None:
    _lock_open(invitation, by)
    _close(invitation)
    record(invitation.review, by, f"revoked {invitation}")


def _close(invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(closed_at=timezone.now())


def open_invitation(token: str) -> Invitation:
    invitation = (
        Invitation.objects.open().select_related("review", "created_by").filter(digest=digest_of(token)).first()
    )
    if invitation is None:
        raise DeadLink("This invitation has been used or revoked, or has expired. Ask the review's lead for a new one.")
    return invitation


@transaction.atomic
def accept(token: str, *, user: User) -> None:
    review = open_invitation(token).review
    lock(review)
    invitation = open_invitation(token)
    if member := review.members.filter(user=user).first():
        if member.retired_at is None:
            raise Refused(f"You are already a {member.role} in this review. Only a lead can change your role.")
        if member.retired_at > invitation.created_at:
            raise Refused("This invitation was made before you were removed from the team. Ask a lead for a new one.")
    _close(invitation)
    review.members.update_or_create(user=user, defaults={"role": invitation.role, "retired_at": None})
    record(review, user, f"joined as a {invitation.role}, invited by {invitation.created_by}")


@transaction.atomic
def accept_as_newcomer(token: str, *, email: str, name: str, password: str) -> User:
    is_proven = open_invitation(token).mailed_to == email.lower()
    user = create_account(email=email, name=name, password=password, is_proven=is_proven)
    accept(token, user=user)
    return user
