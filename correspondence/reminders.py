"""Whose reminders to write to authors have come due."""

from django.db.models import QuerySet
from django.utils import timezone

from correspondence.models import Entry
from correspondence.threads import Standing, Thread, by_urgency, threads_of
from reviews.models import Member, Review


def has_come(review: Review) -> QuerySet[Entry]:
    """Blind or replaced ones too, so it tells only whether there is anything to work out."""
    return Entry.objects.filter(review=review, remind_on__lte=timezone.localdate())


def due_for(member: Member) -> list[Thread]:
    """A reminder is for whoever set it, and for the leads once that person can no longer work here."""
    review = member.review
    come = has_come(review)
    if not member.can_work or not (come if member.is_lead else come.filter(by=member.user_id)).exists():
        return []
    workers = set(review.workers().values_list("pk", flat=True))
    return [
        each
        for each in by_urgency(threads_of(review, member.user))
        if each.standing is Standing.DUE
        and each.reminder
        and (each.reminder.by_id == member.user_id or (member.is_lead and each.reminder.by_id not in workers))
    ]
