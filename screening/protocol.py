"""Changing the criteria, the reasons for exclusion and each stage's rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from reviews.edits import edit
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from screening.models import Case, Criteria, Plan, Reason, Step
from screening.outcomes import reseat, tally_all
from studies.names import fold, tidy


@transaction.atomic
def edit_criteria(review: Review, *, seen: Mapping[str, Any], wanted: Mapping[str, Any], by: User, reason: str) -> None:
    lock(review)
    criteria, _ = Criteria.objects.get_or_create(review=review)
    edit(criteria, seen=seen, wanted=wanted, review=review, by=by, called="the protocol", about=review, reason=reason)


@transaction.atomic
def set_reasons(review: Review, wanted: Sequence[tuple[int | None, str]], *, by: User, reason: str) -> None:
    """The whole list in order, each with its id if it has one. One that is left out is retired, and its votes stay."""
    lock(review)
    stored = {each.pk: each for each in review.reasons.all()}
    before = [each.label for each in stored.values() if not each.is_retired]
    labels = [tidy(label) for _, label in wanted]
    if not labels or len(set(map(fold, labels))) < len(labels):
        raise Refused("Each reason must be given only once." if labels else "Give at least one reason for exclusion.")
    named = {pk for pk, _ in wanted}
    earlier = {fold(each.label): each for each in stored.values() if each.pk not in named}
    review.reasons.update(is_retired=True)
    for position, ((pk, _), label) in enumerate(zip(wanted, labels, strict=True)):
        each = stored.get(pk or 0) or earlier.get(fold(label)) or Reason(review=review)
        each.label, each.position, each.is_retired = label, position, False
        each.save()
    if labels != before:
        changes = {"before": "\n".join(before), "after": "\n".join(labels), "reason": reason}
        record(review, by, "changed the reasons for exclusion in the protocol", about=review, **changes)


def edit_plan(plan: Plan, *, seen: Mapping[str, Any], wanted: Mapping[str, Any], by: User, reason: str) -> None:
    """It applies to the records that have no outcome yet."""
    review, before = plan.review, (plan.votes, plan.percent)
    called = f"the protocol for {str(plan).lower()}"
    edit(plan, seen=seen, wanted=wanted, review=review, by=by, called=called, about=review, reason=reason)
    if (plan.votes, plan.percent) != before:
        reseat(plan, list(plan.cases.filter(is_active=True, state=Case.State.OPEN).values_list("pk", flat=True)))
    if plan.conflicts == Plan.Conflicts.EITHER:
        untouched = plan.cases.filter(state=Case.State.CONFLICT, outcome="").exclude(steps__kind=Step.Kind.PROPOSE)
        tally_all(plan, list(untouched.values_list("pk", flat=True)), among=untouched)
