"""Giving open cases their planned seats. A seat with a vote is never moved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import Q, QuerySet

from reviews.bulk import batches, insert_rows
from reviews.locking import lock
from screening.dealing import Dealer, Dealt, Team, among
from screening.models import Case, Plan, Seat

# A seat whose vote was taken back after the reveal stays its reviewer's, since it holds their blind vote.
MOVABLE = Q(voted_at=None, blind_choice="")


def teams_of(plan: Plan) -> list[Team]:
    return [Team(tuple(people), share) for people, share in plan.teams]


def dealer_for(plan: Plan) -> Dealer:
    """Without whoever has left. Where any two screen, it deals to nobody, and people take seats as they go."""
    if plan.scheme == Plan.Scheme.ANY or not (teams := teams_of(plan)):
        return Dealer([])
    return Dealer(
        among(teams, set(plan.review.workers().values_list("pk", flat=True))),
        anchor=teams[0].people[0] if plan.scheme == Plan.Scheme.ANCHOR else None,
        dealt=Dealt({tuple(to) if isinstance(to, list) else to: count for to, count in plan.dealt}),
    )


def dealable(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.filter(is_active=True, state=Case.State.OPEN, is_pilot=False).order_by("pk")


def deal(
    plan: Plan, dealer: Dealer, lots: Iterable[tuple[int, float]], seats: QuerySet[Seat]
) -> Iterator[tuple[int, list[int], list[int | None]]]:
    """Each case, with those who keep their seat among `seats`, and those who get the others. It writes nothing."""
    kept = defaultdict(list)
    for case, reviewer in seats.exclude(MOVABLE).values_list("case", "reviewer"):
        kept[case].append(reviewer)
    for case, lot in lots:
        staying = kept.get(case, [])
        yield case, staying, dealer.deal(max(0, plan.votes_for(lot) - len(staying)), staying)


def seat(plan: Plan, cases: Iterable[int]) -> list[int]:
    """Deal these cases' seats that have no vote afresh, by the plan. Returns those that now need no further vote."""
    complete = []
    for batch in batches(cases):
        with transaction.atomic():
            lock(plan.review)
            plan.refresh_from_db(fields=["votes", "percent", "scheme", "teams", "dealt"])
            complete += _seat_batch(plan, batch)
    return complete


def _seat_batch(plan: Plan, batch: list[int]) -> list[int]:
    lots = dict(dealable(Case.objects.filter(pk__in=batch)).values_list("pk", "lot"))
    seats, dealer = Seat.objects.filter(case__in=lots), dealer_for(plan)
    seats.filter(MOVABLE).delete()
    hands = list(deal(plan, dealer, lots.items(), seats))
    insert_rows(Seat, ["plan", "case", "reviewer"], [(plan.pk, case, each) for case, _, new in hands for each in new])
    if dealer.teams:
        plan.dealt = [[list(to) if isinstance(to, tuple) else to, count] for to, count in dealer.dealt.items()]
        plan.save(update_fields=["dealt"])
    full = [case for case, _, new in hands if not new]
    pending = set(Seat.objects.filter(case__in=full, voted_at=None).values_list("case", flat=True))
    return [case for case in full if case not in pending]
