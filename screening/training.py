"""The worker's job of learning one person's order of reading. It decides nothing: it only sorts."""

from dataclasses import dataclass
from functools import lru_cache

from django.db import transaction
from django.utils import timezone
from threadpoolctl import threadpool_limits

from reviews.bulk import batches
from reviews.locking import lock
from reviews.models import Job, Review, User
from screening.blinding import visible_votes
from screening.learning import keep_ranked
from screening.models import Case, Criteria, Plan
from screening.queueing import free_seats, own_seats
from screening.ranking.features import Features
from screening.ranking.ordering import rank
from screening.ranking.terms import Text
from screening.rules import Choice

KEPT = 1000  # Enough to last until the next order, even while others take records from it.


def learn(job: Job, *, plan_id: int) -> str:
    plan = Plan.objects.select_related("review").filter(pk=plan_id).first()
    if plan is None:
        Job.objects.filter(pk=job.pk).delete()
        return ""
    with transaction.atomic():
        lock(plan.review)  # So that no vote from before this moment is still to be committed.
        began = timezone.now()
    with threadpool_limits(1):  # The other cores are for the pages.
        order = _order(plan, job.user)
    with transaction.atomic():
        lock(plan.review)
        plan.rankings.filter(job=job).update(cases=order, learned_at=began, job=None)
        Job.objects.filter(pk=job.pk).delete()
        keep_ranked(plan, job.user)  # For the votes cast meanwhile. A new job lets other people's go first.
    return ""


def _order(plan: Plan, person: User) -> list[int]:
    labels, wanted = _labels(plan, person), _protocol_text(plan.review)
    if not (wanted or any(labels.values())):
        return []
    unread = {
        *own_seats(plan, person).values_list("case", flat=True),
        *free_seats(plan, person).values_list("case", flat=True),
    }
    corpus = _corpus_with(plan, unread | labels.keys()) if unread else None
    if corpus is None:
        return []
    known = {row: labels[case] for row, case in enumerate(corpus.cases) if case in labels}
    among = [row for row, case in enumerate(corpus.cases) if case in unread]
    return [corpus.cases[row] for row in rank(corpus.features, known, among, wanted=wanted)[:KEPT]]


def _labels(plan: Plan, person: User) -> dict[int, bool]:
    """Their own votes, and the team's outcomes, which prevail. Nobody else's vote is read."""
    votes = visible_votes(person).filter(plan=plan, reviewer=person, case__is_active=True).values_list("case", "choice")
    outcomes = plan.cases.filter(is_active=True, state=Case.State.SETTLED).values_list("pk", "outcome")
    return {case: choice != Choice.EXCLUDE for case, choice in (*votes, *outcomes)}


def _protocol_text(review: Review) -> str:
    criteria = Criteria.of(review)
    return " ".join([criteria.include_words, *(text for _, text in review.picots()), criteria.inclusion]).strip()


@dataclass(frozen=True)
class _Corpus:
    cases: list[int]  # By row.
    features: Features


@lru_cache(maxsize=3)
def _shelf(plan_id: int) -> list[_Corpus]:
    """Holds a plan's features between jobs, for the few plans that were ranked last."""
    return []


def _corpus_with(plan: Plan, needed: set[int]) -> _Corpus | None:
    """Built again only when records have arrived. Those that have left merely go unused."""
    shelf = _shelf(plan.pk)
    if not shelf or needed.difference(shelf[0].cases):
        shelf.clear()
        if cases := sorted(plan.cases.filter(is_active=True).values_list("pk", flat=True)):
            shelf.append(_Corpus(cases, Features(text for batch in batches(cases) for text in _texts(batch))))
    return shelf[0] if shelf else None


def _texts(cases: list[int]) -> list[Text]:
    """Empty for a record whose import has just been undone."""
    rows = Case.objects.filter(pk__in=cases).values_list("pk", "record__title", "record__abstract")
    found = {case: Text(title, abstract) for case, title, abstract in rows}
    return [found.get(case, Text("", "")) for case in cases]
