"""A pilot: the same random records for several people, so that they can compare how they read the criteria."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from reviews.bulk import BATCH, insert_rows
from reviews.history import events_of, record
from reviews.locking import lock
from reviews.models import Event, Review, User
from reviews.refusal import Refused
from screening.assigning import leave_to_discussion
from screening.models import Case, Plan, Seat, Step
from screening.outcomes import reseat, tally
from screening.rules import Stage
from screening.seating import MOVABLE, dealable

LARGEST = BATCH
_STARTED = "started a pilot of"


@dataclass(frozen=True)
class Pilot:
    plan: Plan
    number: int
    start: Event
    next_start: Event | None

    @property
    def cases(self) -> QuerySet[Case]:
        """Pilots never overlap, and draw only untouched records. So a record's first step says which it was in."""
        steps = Step.objects.filter(case=OuterRef("pk")).order_by("pk")
        cases = self.plan.cases.filter(is_active=True, is_pilot=True).alias(began=Subquery(steps.values("at")[:1]))
        since = Q(began__gte=self.start.at)
        return cases.filter(since & Q(began__lt=self.next_start.at) if self.next_start else since | Q(began=None))

    def progress(self) -> dict[int, tuple[int, int]]:
        """Votes cast and votes asked for, by reviewer's id."""
        rows = Seat.objects.filter(case__in=self.cases).values_list("reviewer").annotate(Count("voted_at"), Count("pk"))
        return {reviewer: (voted, seats) for reviewer, voted, seats in rows}


def pilots_of(plan: Plan) -> list[Pilot]:
    starts = list(events_of(plan.review, plan).filter(text__startswith=_STARTED).reverse()) if plan.pk else []
    return [Pilot(plan, at, *pair) for at, pair in enumerate(zip(starts, [*starts[1:], None], strict=False), 1)]


def unfinished(plan: Plan) -> QuerySet[Case]:
    """A pilot is running while there are any."""
    return Case.objects.at(plan.review, plan.kind).filter(is_pilot=True, state=Case.State.OPEN)


def untouched(plan: Plan) -> QuerySet[Case]:
    """Nobody has voted on these, not even to take it back."""
    steps = Step.objects.filter(case=OuterRef("pk"))
    return dealable(Case.objects.at(plan.review, plan.kind)).filter(~Exists(steps), is_revealed=False)


@transaction.atomic
def start_pilot(review: Review, stage: Stage, *, size: int, people: Collection[User], by: User) -> None:
    lock(review)
    plan, workers = Plan.stored(review, stage), [each for each in review.workers() if each in people]
    if unfinished(plan).exists():
        raise Refused("A pilot is already running. Wait for its votes, or end it first.")
    if len(workers) < len(set(people)):
        raise Refused("Only the team's leads and reviewers can be in a pilot.")
    if len(workers) < 2:
        raise Refused("A pilot compares people, so choose at least two.")
    if not 1 <= size <= LARGEST:
        raise Refused(f"A pilot has from 1 to {LARGEST} records.")
    drawn = sorted(untouched(plan).order_by("lot").values_list("pk", flat=True)[:size])
    if len(drawn) < size:
        raise Refused(f"Too few records are still without a vote: {len(drawn)}, for a pilot of {size}.")
    Case.objects.filter(pk__in=drawn).update(is_pilot=True)
    Seat.objects.filter(MOVABLE, case__in=drawn).delete()
    rows = [(plan.pk, case, person.pk, 0) for case in drawn for person in workers]
    insert_rows(Seat, ["plan", "case", "reviewer", "turn"], rows)
    after = f"A random sample of {size}, for {', '.join(map(str, workers))}."
    record(review, by, f"{_STARTED} {str(plan).lower()}", about=plan, after=after)


@transaction.atomic
def end_pilot(review: Review, stage: Stage, *, by: User) -> None:
    """The votes cast stand. A record with two or more is revealed, and the others go back to the plan."""
    lock(review)
    plan = Plan.of(review, stage)
    waiting = list(unfinished(plan).values_list("pk", flat=True))
    if not waiting:
        raise Refused("No pilot is running.")
    Seat.objects.filter(MOVABLE, case__in=waiting).delete()
    returned = []
    for case in Case.objects.filter(pk__in=waiting).prefetch_related("seats"):
        case.plan, seats = plan, list(case.seats.all())
        if case.is_revealed:
            leave_to_discussion(case)
        elif len(seats) > 1:
            tally(case, seats)
        else:
            returned.append(case.pk)
    Case.objects.filter(pk__in=returned).update(is_pilot=False)
    Seat.objects.filter(case__in=returned).update(turn=1)
    reseat(plan, returned)
    after = f"Records closed on the votes cast: {len(waiting) - len(returned)}. Returned to the plan: {len(returned)}."
    record(review, by, f"ended the pilot of {str(plan).lower()}", about=plan, after=after)
