"""Giving cases the outcomes that they got elsewhere. Nothing that was voted or decided here is overwritten."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from reviews.bulk import batches, insert_rows
from reviews.locking import lock
from reviews.models import User
from screening.models import Case, Plan, Seat, Step
from screening.outcomes import conclude
from screening.rules import Ballot, Choice
from screening.voting import add_step, check_ballot

# An include makes a full text or a study, which takes many queries, so few of them share a transaction.
INCLUDES_AT_ONCE = 20


def untouched(cases: QuerySet[Case]) -> QuerySet[Case]:
    """Those that are open and have no vote. One that was taken back after the reveal still counts as a vote."""
    votes = Seat.objects.filter(case=OuterRef("pk"), voted_at__isnull=False)
    return cases.filter(~Exists(votes), is_active=True, state=Case.State.OPEN, is_revealed=False)


def impose(case: Case, ballot: Ballot, *, by: User, text: str = "") -> bool:
    """Returns whether the case took the outcome. The caller holds the review's lock."""
    check_ballot(case.plan, ballot, case.plan.kind.outcomes)
    if not untouched(Case.objects.filter(pk=case.pk)).update(is_pilot=False):
        return False
    case.refresh_from_db(fields=["is_active", "is_pilot", "is_revealed", "outcome"])
    case.seats.all().delete()
    add_step(case, by, Step.Kind.IMPORT, ballot, text)
    conclude(case, ballot, Case.How.IMPORTED)
    return True


def impose_all(plan: Plan, cases: Iterable[int], ballot: Ballot, *, by: User, text: str = "") -> int:
    """One outcome for many of a plan's cases, in short transactions of its own. Returns how many took it."""
    check_ballot(plan, ballot, plan.kind.outcomes)
    count = 0
    for batch in batches(cases):
        if ballot.choice is not Choice.INCLUDE:
            count += _end(plan, batch, ballot, by, text)
            continue
        for start in range(0, len(batch), INCLUDES_AT_ONCE):
            with transaction.atomic():
                lock(plan.review)
                some = plan.cases.filter(pk__in=batch[start : start + INCLUDES_AT_ONCE]).order_by("pk")
                count += sum(impose(case, ballot, by=by, text=text) for case in some)
    return count


@transaction.atomic
def _end(plan: Plan, batch: list[int], ballot: Ballot, by: User, text: str) -> int:
    """Nothing follows from an open case's getting any outcome but include, so these need no `conclude`."""
    lock(plan.review)
    found = untouched(Case.objects.filter(pk__in=batch)).values_list("pk", "plan")
    free = [pk for pk, its_plan in found if its_plan == plan.pk]
    Seat.objects.filter(case__in=free).delete()
    rows = [(pk, by.pk, Step.Kind.IMPORT.value, ballot.choice.value, ballot.reason, text) for pk in free]
    insert_rows(Step, ["case", "by", "kind", "choice", "reason", "text"], rows)
    return Case.objects.filter(pk__in=free).update(
        state=Case.State.SETTLED, how=Case.How.IMPORTED, outcome=ballot.choice, reason=ballot.reason, is_pilot=False
    )
