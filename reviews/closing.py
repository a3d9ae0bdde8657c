"""The operator closes an account, or opens it again. Its answers and its place in the history stay."""

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.utils import timezone

from reviews.history import record
from reviews.locking import lock
from reviews.models import Invitation, Member, Role, User
from reviews.refusal import Refused
from reviews.team import others_who_can_sign_in


@transaction.atomic
def close_account(user: User, *, successor: User | None = None, free_address: bool = False) -> None:
    """`successor` leads the reviews that would be left without a lead. One that nobody else can open stays theirs."""
    if successor and not User.objects.filter(User.CAN_SIGN_IN, pk=successor.pk).exclude(pk=user.pk).exists():
        raise Refused(f"{successor.email} cannot take over. Name someone else, who can sign in.")
    if successor and successor.email_is_unproven:
        raise Refused(
            f"{successor} gave the address {successor.email}, and has not confirmed it. "
            f"Give its owner the link from `concord invite {successor.email}`, and try again once they have used it."
        )
    for member in user.memberships.select_related("review").order_by("review_id"):
        lock(member.review)
        member.refresh_from_db()
        if member.retired_at is None:
            _leave(member, successor)
    Invitation.objects.open().filter(created_by=user).update(closed_at=timezone.now())
    SocialAccount.objects.filter(user=user).delete()
    user.is_active = False
    user.set_unusable_password()  # So that no session or link revives if the account is opened again.
    if free_address:
        user.email = f"closed-{user.pk}@concord.invalid"
    user.save(update_fields=["is_active", "password", "email"])


def _leave(member: Member, successor: User | None) -> None:
    review, others = member.review, others_who_can_sign_in(member)
    if member.is_lead and not others.filter(role=Role.LEAD).exists():
        if successor and (others.exists() or not review.example):
            review.members.update_or_create(user=successor, defaults={"role": Role.LEAD, "retired_at": None})
            record(review, None, f"made {successor} a lead, at the operator's command")
        elif others.exists():
            raise Refused(f"{member.user.email} is the only lead of “{review}”. Name the next with --successor EMAIL.")
        else:
            return
    member.retired_at = timezone.now()
    member.save(update_fields=["retired_at"])
    record(review, None, f"removed {member.user} from the team, as the operator closed their account")


def reopen_account(user: User) -> None:
    if user.is_active:
        raise Refused(f"The account of {user.email} is not closed.")
    user.is_active = True
    user.save(update_fields=["is_active"])
