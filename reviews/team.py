"""Changing who is in a review's team, and in which role."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.history import record
from reviews.locking import lock
from reviews.models import Member, Review, Role, User
from reviews.refusal import Refused


def lock_as_lead(review: Review, user: User) -> None:
    """Another lead may have taken the role away while this request waited."""
    lock(review)
    if not review.members.current().filter(user=user, role=Role.LEAD).exists():
        raise Refused("Only a lead of this review can change its team.")


def _lock_member(member: Member, by: User) -> None:
    lock_as_lead(member.review, by)
    member.refresh_from_db()
    if member.retired_at:
        raise Refused(f"{member.user} has been removed from the team. Invite them to bring them back.")


def others_who_can_sign_in(member: Member) -> QuerySet[Member]:
    others = member.review.members.filter(retired_at=None).exclude(pk=member.pk)
    return others.filter(user__in=User.objects.filter(User.CAN_SIGN_IN))


def _step_down(lead: Member) -> None:
    review = lead.review
    if not others_who_can_sign_in(lead).filter(role=Role.LEAD).exists():
        raise Refused("A review needs a lead who can sign in. Make someone else a lead first.")
    review.invitations.open().filter(created_by=lead.user).update(closed_at=timezone.now())


@transaction.atomic
def change_role(member: Member, *, role: Role, by: User) -> None:
    _lock_member(member, by)
    if member.role == role:
        return
    if member.is_lead:
        _step_down(member)
    record(member.review, by, f"changed the role of {member.user}", before=member.get_role_display(), after=role.label)
    member.role = role
    member.save(update_fields=["role"])


@transaction.atomic
def remove_member(member: Member, *, by: User) -> None:
    """Access ends at once. Their answers and their place in the history stay."""
    _lock_member(member, by)
    if member.is_lead:
        _step_down(member)
    member.retired_at = timezone.now()
    member.save(update_fields=["retired_at"])
    record(member.review, by, f"removed {member.user} from the team")
