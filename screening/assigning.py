"""Choosing who screens a stage, and dealing again whatever has no vote yet."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from reviews.bulk import BATCH, batches
from reviews.history import events_of, record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, Review, User
from reviews.refusal import Refused
from screening.dealing import Team
from screening.models import Case, Plan, Seat
from screening.outcomes import conclude, reseat
from screening.queueing import free_seats
from screening.rules import Stage
from screening.seating import MOVABLE, deal, dealable, dealer_for, teams_of
from screening.voting import may_take_seats

_ASSIGNED = "assigned the screening of"


@dataclass(frozen=True)
class Pairing:
    """With one person on everything, that person is the first of each team."""

    scheme: Plan.Scheme
    teams: Sequence[Team] = ()
    third: int | None = None

    @classmethod
    def of(cls, plan: Plan) -> "Pairing":
        return cls(Plan.Scheme(plan.scheme), teams_of(plan), plan.third_id)

    @property
    def people(self) -> list[int]:
        return list(dict.fromkeys(person for team in self.teams for person in team.people))

    def put_on(self, plan: Plan) -> Plan:
        """A copy of the plan with this pairing, and nothing dealt yet."""
        changed = copy(plan)
        changed.scheme, changed.third_id, changed.dealt = self.scheme, self.third, []
        changed.teams = [[list(people), share] for people, share in self.teams]
        return changed


@dataclass(frozen=True)
class Forecast:
    to_do: Counter[int]  # Votes, by person.
    for_anyone: int  # Votes that people take as they go.
    stranded: int  # Votes that nobody could cast.


def check(plan: Plan, pairing: Pairing) -> None:
    workers = set(plan.review.workers().values_list("pk", flat=True))
    if not {*pairing.people, pairing.third} <= {*workers, None}:
        raise Refused("Only the team's leads and reviewers can be given work.")
    if any(len(set(people)) < len(people) for people, _ in pairing.teams):
        raise Refused("A pair needs two different people.")
    if any(share < 1 for _, share in pairing.teams):
        raise Refused("A share is 1 or more.")
    if len({frozenset(people) for people, _ in pairing.teams}) < len(pairing.teams):
        raise Refused("Give each pair only once. To give it more records, raise its share.")
    is_any, needs_two = pairing.scheme == Plan.Scheme.ANY, plan.votes != Plan.Votes.ONE
    if not (pairing.teams or is_any):
        raise Refused("Choose who screens.")
    if needs_two and len(pairing.people) == 1:
        raise Refused("Records here can need two votes. Choose at least two people, or change the rules to one vote.")
    if needs_two and not is_any and any(len(people) < 2 for people, _ in pairing.teams):
        raise Refused("Records here can need two votes, so each pair needs two people.")


def forecast(plan: Plan, pairing: Pairing) -> Forecast:
    """What everyone would have to do, from the dealer that assigning uses."""
    if not plan.pk:
        return Forecast(Counter(), 0, 0)
    draft, seats = pairing.put_on(plan), plan.seats.filter(case__is_active=True, case__state=Case.State.OPEN)
    takers = {each.pk for each in plan.review.workers() if may_take_seats(draft, each)}
    staying = seats.filter(Q(case__is_pilot=True) | ~MOVABLE, voted_at=None, reviewer__in=plan.review.workers())
    to_do, for_anyone, stranded = Counter(staying.values_list("reviewer", flat=True)), 0, 0
    for _, kept, new in deal(draft, dealer_for(draft), dealable(plan.cases.all()).values_list("pk", "lot"), seats):
        if free := new.count(None):
            can_go = min(free, len(takers) - len(takers.intersection(kept)))
            for_anyone, stranded = for_anyone + can_go, stranded + free - can_go
        for person in new:
            if person is not None:
                to_do[person] += 1
    return Forecast(to_do, for_anyone, stranded)


def count_stranded(plan: Plan) -> int:
    """The planned votes that nobody in the team can cast, as things stand."""
    if not plan.pk:
        return 0
    workers = list(plan.review.workers())
    gone = plan.review.members.exclude(user__in=workers).values("user")
    held = plan.seats.filter(reviewer__in=gone, voted_at=None, case__is_active=True, case__state=Case.State.OPEN)
    takers = [each for each in workers if may_take_seats(plan, each)]
    if len(takers) > 1:  # Free seats all have a taker, and a claim lapses by itself.
        return held.exclude(MOVABLE & Q(claimed_at__isnull=False)).count()
    reached = sum(free_seats(plan, each).values("case").distinct().count() for each in takers)
    return held.count() + plan.seats.filter(reviewer=None, voted_at=None).count() - reached


def was_assigned(plan: Plan) -> bool:
    return bool(plan.pk) and events_of(plan.review, plan).filter(text__startswith=_ASSIGNED).exists()


def describe(review: Review, pairing: Pairing) -> str:
    names = {each.user_id: str(each.user) for each in review.members.select_related("user")}
    if pairing.scheme == Plan.Scheme.PAIRS:
        who = "; ".join(f"{' and '.join(names[each] for each in pair)}, share {share}" for pair, share in pairing.teams)
    elif pairing.scheme == Plan.Scheme.ANCHOR:
        others = "; ".join(f"{names[each]}, share {share}" for pair, share in pairing.teams for each in pair[1:])
        who = names[pairing.people[0]] + (f", with {others}" if others else "")
    else:
        who = ", ".join(sorted(names[each] for each in pairing.people)) or "the whole team"
    return f"{pairing.scheme.label}: {who}." + (f" Third reviewer: {names[pairing.third]}." if pairing.third else "")


@transaction.atomic
def assign(review: Review, stage: Stage, pairing: Pairing, *, by: User, reason: str = "") -> Job | None:
    """Up to one batch of records is dealt at once. More are left to the job that it returns."""
    lock(review)
    earlier = Plan.stored(review, stage)
    check(earlier, pairing)
    before, after = describe(review, Pairing.of(earlier)) if was_assigned(earlier) else "", describe(review, pairing)
    if before not in ("", after) and not reason:
        raise Refused("Give the reason for changing the plan.")
    plan = pairing.put_on(earlier)
    plan.save(update_fields=["scheme", "teams", "dealt", "third"])
    record(review, by, f"{_ASSIGNED} {str(plan).lower()}", about=plan, before=before, after=after, reason=reason)
    abandoned = Seat.objects.filter(plan=plan, voted_at=None).exclude(MOVABLE).exclude(reviewer__in=review.workers())
    for case in plan.cases.filter(pk__in=abandoned.values("case"), is_active=True, state=Case.State.OPEN):
        leave_to_discussion(case)
    cases = list(dealable(plan.cases.all()).values_list("pk", flat=True)[: BATCH + 1])
    if len(cases) > BATCH:
        return start_job(deal_job, by=by, review=review, title=f"Assigning {str(plan).lower()}", plan=plan.pk)
    reseat(plan, cases)
    return None


def leave_to_discussion(case: Case) -> None:
    """For a vote that was taken back after the reveal, and is not coming again. Nobody could replace it blind."""
    conclude(case, None, state=Case.State.CONFLICT)


def deal_job(job: Job, plan: int) -> str:
    """Each batch is dealt by the plan as it then stands, so a later change of plan is never undone."""
    stored = Plan.objects.select_related("review").get(pk=plan)
    with transaction.atomic():
        lock(stored.review)
        Plan.objects.filter(pk=plan).update(dealt=[])
    cases = list(dealable(stored.cases.all()).values_list("pk", flat=True))
    for number, batch in enumerate(batches(cases)):
        job.report(number * BATCH, len(cases), "Dealing the records…")
        reseat(stored, batch)
    return reverse("screening:overview", args=[stored.review.slug])
