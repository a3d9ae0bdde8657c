"""Giving open cases their planned seats. A seat with a vote is never moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count

from reviews.bulk import batches, insert_rows
from reviews.locking import lock
from screening.dealing import Dealer, Team
from screening.models import Case, Plan, Seat


def teams_of(plan: Plan) -> list[Team]:
    return [Team(tuple(people), share) for people, share in plan.teams]


def dealer_for(plan: Plan) -> Dealer:
    """Without whoever has left. Where any two screen, it deals to nobody, and people take seats as they go."""
    workers = set(plan.review.workers().values_list("pk", flat=True)) if plan.teams else set()
    teams = [Team(tuple(each for each in people if each in workers), share) for people, share in teams_of(plan)]
    dealer = Dealer([] if plan.scheme == Plan.Scheme.ANY else teams, plan.scheme == Plan.Scheme.ANCHOR)
    dealer.dealt = Counter(dict(enumerate(plan.dealt)))
    return dealer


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
    waiting = Case.objects.filter(pk__in=batch, is_active=True, state=Case.State.OPEN, is_pilot=False)
    lots = dict(waiting.order_by("pk").values_list("pk", "lot"))
    seats, voted = Seat.objects.filter(case__in=lots), defaultdict(list)
    # A seat whose vote was taken back after the reveal stays its reviewer's, since it holds their blind vote.
    seats.filter(voted_at=None, blind_choice="").delete()
    pending = set()
    for case, reviewer, voted_at in seats.values_list("case", "reviewer", "voted_at"):
        voted[case].append(reviewer)
        if not voted_at:
            pending.add(case)
    dealer, rows, complete = dealer_for(plan), [], []
    if dealer.teams:
        dealer.load.update(dict(plan.seats.exclude(reviewer=None).values_list("reviewer").annotate(Count("pk"))))
    for case, lot in lots.items():
        free = max(0, plan.votes_for(lot) - len(voted[case]))
        rows += [(plan.pk, case, person) for person in dealer.deal(free, voted[case])]
        if not free and case not in pending:
            complete.append(case)
    insert_rows(Seat, ["plan", "case", "reviewer"], rows)
    if dealer.teams:
        plan.dealt = [dealer.dealt[at] for at in range(len(dealer.teams))]
        plan.save(update_fields=["dealt"])
    return complete
