"""Keeping the cases in step with the records. `references` calls these, through `settings.RECORD_FOLLOWER`."""

import random
from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from references.models import Record, Search
from reviews.bulk import batches, insert_rows
from reviews.locking import lock
from reviews.models import Review
from screening.models import Case, Plan, Seat, Step
from screening.outcomes import conclude, has_been_worked_on, reseat, set_active
from screening.rules import Choice, Stage
from screening.voting import add_step


def count_voted_on(records: QuerySet[Record]) -> int:
    """With a vote or a decision made here, even one that was taken back, or with work on their study."""
    steps = Step.objects.filter(case__record__in=records).exclude(kind=Step.Kind.IMPORT)
    included = Case.objects.filter(record__in=records, report__studies__isnull=False)
    worked_on = {case.record_id for case in included if has_been_worked_on(case)}
    return len(worked_on.union(steps.values_list("case__record", flat=True).distinct().order_by()))


def furthest(records: Collection[int]) -> list[int]:
    """Those that screening has taken furthest, one of which a merge should keep. No blind vote's content counts."""
    progress = dict.fromkeys(records, (False, False, 0))
    for case in Case.objects.filter(record__in=records, is_active=True).select_related("plan"):
        if case.state == Case.State.OPEN:
            step = int(case.seats.exclude(voted_at=None).exists())
        else:
            step = 4 if case.outcome == Choice.INCLUDE else 3 if case.state in Case.UNSETTLED else 2
        reached = has_been_worked_on(case), case.plan.stage == Stage.FULL_TEXTS, step
        progress[case.record_id] = max(progress[case.record_id], reached)
    return [pk for pk, reached in progress.items() if reached == max(progress.values())]


def follow(review: Review, records: QuerySet[Record]) -> None:
    """These records have been imported, undone, merged or separated. Doing it twice changes nothing."""
    plan, counted = Plan.stored(review, Stage.ABSTRACTS), Q(search__state=Search.State.IMPORTED, duplicate_of=None)
    _leave(plan, Case.objects.filter(plan=plan, is_active=True, record__in=records.exclude(counted)))
    for case in plan.cases.filter(is_active=False, record__in=records.filter(counted)):
        with transaction.atomic():
            lock(review)
            set_active(case, is_active=True)
            _end_collisions(records)
    for batch in batches(list(records.filter(counted, cases=None).order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            lock(review)
            insert_rows(Case, ["plan", "record", "lot"], [(plan.pk, pk, random.random()) for pk in batch])
            reseat(plan, plan.cases.filter(record__in=batch).values_list("pk", flat=True))


@transaction.atomic
def _leave(plan: Plan, cases: QuerySet[Case]) -> None:
    lock(plan.review)
    for case in cases.exclude(outcome="").select_related("record"):
        _collide(case.record)
        set_active(case, is_active=False)
    Seat.objects.filter(case__in=cases, voted_at=None, blind_choice="").delete()
    cases.filter(is_revealed=False).update(is_pilot=False)
    cases.update(is_active=False)


def _collide(duplicate: Record) -> None:
    """Two outcomes for one publication are a conflict. The kept record's stands until that is settled."""
    theirs = {each.plan_id: each for each in duplicate.cases.filter(is_active=True).exclude(outcome="")}
    for case in Case.objects.filter(record=duplicate.duplicate_of_id, is_active=True, state=Case.State.SETTLED):
        if (other := theirs.get(case.plan_id)) and other.result != case.result:
            add_step(case, None, Step.Kind.COLLIDE, other.result, f"Record {duplicate.pk} was merged into this one.")
            conclude(case, case.result, case.how, Case.State.CONFLICT)


def _end_collisions(records: QuerySet[Record]) -> None:
    for case in Case.objects.filter(record__in=records, state=Case.State.CONFLICT).exclude(outcome=""):
        twins = Case.objects.filter(record__duplicate_of=case.record_id, plan=case.plan_id).exclude(outcome="")
        if all(each.result == case.result for each in twins):
            conclude(case, case.result, case.how)
