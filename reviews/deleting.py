"""Deleting a review, and recovering it. Neither changes anything in it: `erasing` does that, once the time is up."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DateTimeField, ExpressionWrapper, F, QuerySet
from django.utils import timezone

from reviews.history import record
from reviews.jobs import queue_unfinished_jobs
from reviews.locking import lock
from reviews.models import Member, Review, Role, User
from reviews.refusal import Refused

GRACE = timedelta(days=30)


def recovery_limit() -> datetime:
    """A review that was deleted at this time, or before, can no longer be recovered."""
    return timezone.now() - GRACE


def renew_grace() -> None:
    """A backup may be restored to rescue a deleted review, which the worker must not then erase at once."""
    Review.objects.exclude(deleted_at=None).update(deleted_at=timezone.now())


def recoverable_by(user: User) -> QuerySet[Review]:
    """Each has `recoverable_until`."""
    leads = Member.objects.filter(user=user, role=Role.LEAD, retired_at=None)
    reviews = Review.objects.filter(pk__in=leads.values("review"), deleted_at__gt=recovery_limit())
    until = ExpressionWrapper(F("deleted_at") + GRACE, DateTimeField())
    return reviews.annotate(recoverable_until=until).order_by("deleted_at")


@transaction.atomic
def delete_review(review: Review, *, by: User) -> None:
    lock(review)
    if not review.members.current().filter(user=by, role=Role.LEAD).exists():
        raise Refused("Only a lead can delete a review, and only one that is not deleted already.")
    review.deleted_at = timezone.now()
    review.save(update_fields=["deleted_at"])
    record(review, by, "deleted the review")


@transaction.atomic
def recover_review(review: Review, *, by: User) -> None:
    lock(review)
    if not recoverable_by(by).filter(pk=review.pk).exists():
        raise Refused(f"Only a lead can recover a review, and only in the {GRACE.days} days after it is deleted.")
    review.deleted_at = None
    review.save(update_fields=["deleted_at"])
    record(review, by, "recovered the review")
    transaction.on_commit(lambda: queue_unfinished_jobs(), robust=True)
