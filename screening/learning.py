"""When each person's order of reading is learned. The pages' side: `screening.training` is the worker's."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviews.jobs import queue_job
from reviews.models import Job, User
from screening.models import Plan, Ranking
from screening.ranking.schedule import LONGEST_STEP, VOTES_PER_STEP, votes_before_refit
from screening.rules import Stage

logger = logging.getLogger(__name__)

# Imports, amendments and the team's outcomes also date an order, while its reader is away.
FRESH_FOR = timedelta(minutes=15)
RETRY_AFTER = timedelta(minutes=1)

_sender = ThreadPoolExecutor(1, "ranking")


def ranked_cases(plan: Plan, person: User) -> list[int]:
    return plan.rankings.filter(reviewer=person).values_list("cases", flat=True).first() or []


def keep_ranked(plan: Plan, person: User) -> None:
    """Asks the worker for a new order, if one is due. The caller is in a transaction."""
    if not plan.ranks or plan.stage != Stage.ABSTRACTS:
        return
    ranking, _ = Ranking.objects.select_for_update().defer("cases").get_or_create(plan=plan, reviewer=person)
    if ranking.job_id:
        is_recent = ranking.asked_at and timezone.now() - ranking.asked_at < RETRY_AFTER
        last = Job.objects.filter(pk=ranking.job_id)
        if is_recent or last.filter(state__in=Job.UNFINISHED).exists():
            return
        last.delete()  # It failed. One that succeeds removes itself.
    if not _is_due(plan, ranking):
        return
    # Not `start_job`: naming the function keeps NumPy out of the web process, and no vote waits for the broker.
    job = Job.objects.create(
        user=person,
        review_id=plan.review_id,
        title="Learning an order of reading",
        function="screening.training.learn",
        arguments={"plan_id": plan.pk},
    )
    plan.rankings.filter(pk=ranking.pk).update(job=job, asked_at=timezone.now())
    transaction.on_commit(lambda: _sender.submit(_send, job.pk), robust=True)


def _is_due(plan: Plan, ranking: Ranking) -> bool:
    if not ranking.learned_at or timezone.now() - ranking.learned_at > FRESH_FOR:
        return True
    seats = plan.seats.filter(reviewer=ranking.reviewer_id).values("pk")
    since = seats.filter(voted_at__gt=ranking.learned_at).count()
    if not since:
        return False
    learned = seats.filter(voted_at__lte=ranking.learned_at)[: LONGEST_STEP * VOTES_PER_STEP]
    return since >= votes_before_refit(learned.count())


def _send(job: int) -> None:
    time.sleep(0.01)  # The vote's reply leaves first, since the two threads share an interpreter.
    try:
        queue_job(job)
    except Exception:
        logger.exception("Job %s could not be queued, and waits for the worker to find it", job)
