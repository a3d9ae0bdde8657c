"""Giving a case its outcome, and what follows from it: a full text to seek, or a study."""

import random
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet

from references.citations import DOI_LENGTH
from references.models import Report
from reviews.bulk import batches
from reviews.locking import lock
from screening.models import Case, Plan, Seat, Step
from screening.rules import Ballot, Choice, Stage, verdict
from screening.seating import seat
from studies.excluding import is_untouched
from studies.linking import release_report, study_for


def tally(case: Case, seats: list[Seat]) -> None:
    """Bring a case that no person has settled in line with its seats. The caller holds the review's lock."""
    if not seats or not all(each.voted_at for each in seats):
        conclude(case, None, state=Case.State.OPEN)
        return
    if not case.is_revealed:
        case.is_revealed = True
        case.seats.update(blind_choice=F("choice"))
        for each in seats:
            each.blind_choice = each.choice
    ballots = [each.ballot for each in seats]
    if outcome := verdict(ballots, either_includes=False):
        is_blind = all(each.choice == each.blind_choice for each in seats) and not _was_changed(case)
        how = Case.How.SINGLE if len(seats) == 1 else Case.How.AGREED if is_blind else Case.How.DISCUSSED
        conclude(case, outcome, how)
    elif outcome := verdict(ballots, either_includes=case.plan.conflicts == Plan.Conflicts.EITHER):
        conclude(case, outcome, Case.How.EITHER)
    else:
        conclude(case, None, state=Case.State.CONFLICT)


def _was_changed(case: Case) -> bool:
    """A reason can change while the choice stays."""
    return case.plan.stage == Stage.FULL_TEXTS and case.steps.filter(kind=Step.Kind.CHANGE).exists()


def conclude(case: Case, outcome: Ballot | None, how: str = "", state: Case.State = Case.State.SETTLED) -> None:
    """Every outcome is stored through this. The caller holds the review's lock."""
    was_included = case.outcome == Choice.INCLUDE
    case.outcome, case.reason_id = outcome or ("", None)
    case.state, case.how = state, how
    case.save(update_fields=["is_revealed", "state", "outcome", "reason", "how"])
    if case.is_active and was_included != (case.outcome == Choice.INCLUDE):
        _pass_on(case)


def set_active(case: Case, *, is_active: bool) -> None:
    """Its votes and its outcome are kept either way, and count again if it comes back."""
    if case.is_active == is_active:
        return
    case.is_active = is_active
    case.is_pilot &= is_active or case.is_revealed
    case.save(update_fields=["is_active", "is_pilot"])
    if is_active:
        reseat(case.plan, [case.pk])
    else:
        case.seats.filter(voted_at=None, blind_choice="").delete()
    if case.outcome == Choice.INCLUDE:
        _pass_on(case)


def reseat(plan: Plan, cases: Iterable[int]) -> None:
    """Deal these cases again. One that the plan now asks no further vote of gets its outcome."""
    tally_all(plan, seat(plan, cases), among=plan.cases.filter(state=Case.State.OPEN))


def tally_all(plan: Plan, cases: Iterable[int], *, among: QuerySet[Case]) -> None:
    """In short transactions, passing over any that is no longer `among` these once the lock is held."""
    for batch in batches(cases):
        with transaction.atomic():
            lock(plan.review)
            for case in among.filter(pk__in=batch).prefetch_related("seats"):
                tally(case, list(case.seats.all()))


def _pass_on(case: Case) -> None:
    goes_on = case.is_active and case.outcome == Choice.INCLUDE
    if case.report:
        (study_for if goes_on else release_report)(case.report, by=None)
        return
    plan = Plan.stored(case.plan.review, Stage.FULL_TEXTS)
    if full_text := plan.cases.filter(record=case.record_id).first():
        set_active(full_text, is_active=goes_on)
    elif goes_on:
        full_text = plan.cases.create(record=case.record, report=_report_for(case), lot=random.random())
        seat(plan, [full_text.pk])


def _report_for(case: Case) -> Report:
    """The one that somebody has already added with this DOI, so that it is not counted twice, or else a new one."""
    record, review = case.record, case.plan.review
    doi = record.doi if len(record.doi) <= DOI_LENGTH else ""
    if doi and (known := review.reports.filter(doi__iexact=doi, cases=None).first()):
        return known
    shared = {name: getattr(record, name) for name in ("title", "authors", "year", "abstract")}
    return review.reports.create(journal=record.where_published, doi=doi, **shared)


def has_been_worked_on(case: Case) -> bool:
    """Whether a full text's study has an outline or an assignment."""
    return case.report is not None and not all(map(is_untouched, case.report.studies.all()))
