"""How far each stage has got, and what waits for whom. Progress only: nothing here reads a blind vote."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from reviews.models import Member, Review
from screening.models import Case, Plan, Seat, Step
from screening.queueing import free_seats, lapsed_seats
from screening.rules import Choice, Stage
from screening.voting import may_take_seats


@dataclass(frozen=True)
class StageProgress:
    plan: Plan
    counts: Counter[tuple[str, str]]  # By state and outcome.

    def _sum(self, states: tuple[str, ...]) -> int:
        return sum(count for (state, _), count in self.counts.items() if state in states)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def waiting(self) -> int:
        return self._sum((Case.State.OPEN,))

    @property
    def unsettled(self) -> int:
        return self._sum(Case.UNSETTLED)

    @property
    def settled(self) -> int:
        return self._sum((Case.State.SETTLED,))

    @property
    def outcomes(self) -> list[tuple[Choice, int]]:
        return [(each, self.counts[Case.State.SETTLED, each]) for each in self.plan.kind.outcomes]


def stages_of(review: Review) -> list[StageProgress]:
    plans = {each.stage: each for each in review.screening_plans.all()}
    counts = {stage: Counter[tuple[str, str]]() for stage in Stage}
    for plan in plans.values():
        rows = plan.cases.filter(is_active=True).values_list("state", "outcome").annotate(Count("pk")).order_by()
        counts[plan.kind].update({(state, outcome): count for state, outcome, count in rows})
    return [StageProgress(plans.get(stage) or Plan(review=review, stage=stage), counts[stage]) for stage in Stage]


def left_for(plan: Plan, member: Member) -> int:
    """How many more records this person could vote on."""
    if not (plan.pk and member.can_work):
        return 0
    own = plan.seats.filter(reviewer=member.user, voted_at=None).count()
    if not may_take_seats(plan, member.user):
        return own
    free = free_seats(plan, member.user).values("case").distinct().count()
    return own + (free or lapsed_seats(plan, member.user).values("case").distinct().count())


def loads(plan: Plan) -> dict[int | None, tuple[int, int]]:
    """Votes cast and votes assigned, by reviewer's id. None has those that nobody holds."""
    rows = plan.seats.values_list("reviewer").annotate(Count("voted_at"), Count("pk")).order_by() if plan.pk else []
    return {reviewer: (voted, seats) for reviewer, voted, seats in rows}


def unsettled_cases(review: Review) -> QuerySet[Case]:
    plans = review.screening_plans.values("pk")
    return Case.objects.filter(plan__in=plans, is_active=True, state__in=Case.UNSETTLED).order_by("plan__stage", "pk")


def waiting_for(member: Member) -> QuerySet[Case]:
    """The conflicts, proposals and referrals that this person can move on. `settling.Standing` has the same rules."""
    if not member.can_work:
        return Case.objects.none()
    review, user = member.review, member.user
    proposals = Step.objects.filter(case=OuterRef("pk"), kind=Step.Kind.PROPOSE).order_by("-pk")
    seats = Seat.objects.filter(case=OuterRef("pk"))
    is_voter = Q(Exists(seats.filter(reviewer=user)))
    is_third = (
        Q(plan__third=user)
        | ~Q(Exists(review.workers().filter(pk=OuterRef("plan__third"))))
        | Q(Exists(seats.filter(reviewer=OuterRef("plan__third"))))
    )
    ours = ~Q(state=Case.State.SIGNING) | ~Q(proposer=user.pk)
    voted = Seat.objects.filter(case=OuterRef(OuterRef("pk")), reviewer=OuterRef("pk"))
    has_third = Q(Exists(review.workers().filter(~Exists(voted))))
    referred = (Q(state=Case.State.REFERRED) | Q(how=Case.How.THIRD)) & has_third
    mine = (is_voter & ours & ~referred) | (~is_voter & is_third & referred)
    if member.is_lead:  # Those that were imported, or that a voter has left.
        mine |= (~Q(Exists(seats)) | Q(Exists(seats.exclude(reviewer__in=review.workers())))) & ~referred
    return unsettled_cases(review).alias(proposer=Subquery(proposals.values("by")[:1])).filter(mine)
