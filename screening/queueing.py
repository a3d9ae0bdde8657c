"""Which records a reviewer reads next."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.utils import timezone

from reviews.locking import lock
from reviews.models import User
from screening.learning import ranked_cases
from screening.models import Plan, Seat
from screening.voting import may_take_seats

# Where any two screen, a record that is on someone's screen is theirs for this long.
CLAIM = timedelta(minutes=15)
RANKED_AT_FIRST = 25  # A fresh order has an open seat near its top.


def own_seats(plan: Plan, person: User) -> QuerySet[Seat]:
    return plan.seats.filter(reviewer=person, voted_at=None, case__is_active=True)


def free_seats(plan: Plan, person: User) -> QuerySet[Seat]:
    """Those that this person could take."""
    if not may_take_seats(plan, person):
        return plan.seats.none()
    return _not_theirs(plan, person).filter(reviewer=None)


def lapsed_seats(plan: Plan, person: User) -> QuerySet[Seat]:
    if not may_take_seats(plan, person):
        return plan.seats.none()
    others = plan.review.members.values("user")  # Named, so that the index finds their few open seats.
    lapsed = _not_theirs(plan, person).filter(reviewer__in=others, blind_choice="")
    return lapsed.filter(claimed_at__lt=timezone.now() - CLAIM)


def _not_theirs(plan: Plan, person: User) -> QuerySet[Seat]:
    return plan.seats.filter(~Exists(Seat.objects.filter(case=OuterRef("case"), reviewer=person)), voted_at=None)


@transaction.atomic
def next_cases(plan: Plan, person: User, *, count: int, held: Collection[int]) -> list[int]:
    """Up to `count` cases besides those on the person's screen. Free seats among them become theirs."""
    lock(plan.review)
    found: dict[int, int] = {}
    for seats in _in_order(plan, person, count, held):
        for seat, case in seats:
            if len(found) < count:
                found.setdefault(case, seat)
        if len(found) == count:
            break
    if may_take_seats(plan, person):
        plan.seats.filter(pk__in=found.values(), turn=1).update(reviewer=person, claimed_at=timezone.now())
    return list(found)


def _in_order(plan: Plan, person: User, count: int, held: Collection[int]) -> Iterator[list[tuple[int, int]]]:
    """A pilot; then the likeliest, if ranked; then their own, free and lapsed seats, in the order of import."""

    def first(seats: QuerySet[Seat]) -> list[tuple[int, int]]:
        return list(seats.exclude(case__in=held).order_by("turn", "pk").values_list("pk", "case")[: 2 * count])

    own, free = own_seats(plan, person), free_seats(plan, person)
    if plan.ranks:
        yield first(own.filter(turn=0))
        ranked = [each for each in ranked_cases(plan, person) if each not in held]
        size = RANKED_AT_FIRST
        while ranked:
            yield _open_among(plan, person, ranked[:size])
            ranked, size = ranked[size:], 4 * size
    yield first(own)
    # From where they left off, so as not to pass again over all that only waits for a partner.
    latest = plan.seats.filter(reviewer=person).exclude(voted_at=None).order_by("-voted_at").values_list("pk").first()
    yield first(free.filter(turn=1, pk__gt=latest[0] if latest else 0))
    yield first(free)
    yield first(lapsed_seats(plan, person))


def _open_among(plan: Plan, person: User, cases: list[int]) -> list[tuple[int, int]]:
    is_cast = ExpressionWrapper(Q(voted_at__isnull=False), BooleanField())  # Not the time, which is slow to parse.
    rows = list(Seat.objects.filter(case__in=cases).values_list("pk", "case", "reviewer", is_cast))
    seats = {case: pk for pk, case, who, _ in rows if who is None} if may_take_seats(plan, person) else {}
    seats |= {case: 0 if has_vote else pk for pk, case, who, has_vote in rows if who == person.pk}
    return [(seats[case], case) for case in cases if seats.get(case)]
