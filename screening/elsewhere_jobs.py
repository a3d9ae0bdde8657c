"""Taking the decisions from an uploaded file: looking it over, a preview, the import, and withdrawing it."""

from collections.abc import Callable
from typing import Any, Concatenate

import msgspec
from django.db import transaction
from django.db.models import Max, QuerySet
from django.urls import reverse
from msgspec import Struct

from references.importing import MAX_RECORDS, import_job
from references.locking import lock_records
from references.models import Record, Search
from references.readers.reading import Reading, Unreadable
from references.uploading import read_search, search_of, stored_preview
from reviews.bulk import batches
from reviews.history import record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, Review, User
from reviews.refusal import Refused
from screening.elsewhere import Decision, Instructions, Source, decisions_in, sources_in
from screening.elsewhere_planning import Effects, Summary, effects_of, locate, reason_labels, summary_of
from screening.forms import MOST_REASONS
from screening.importing import impose_all
from screening.models import Case, Plan, Reason, Step
from screening.outcomes import conclude, has_been_worked_on, reseat
from screening.rules import Ballot, Choice, Stage

KEY = "decisions"  # In the search's preview, so that reading the file again starts afresh.


class Findings(Struct):
    """What the worker has found out about a file's decisions."""

    sources: list[Source] = []
    instructions: Instructions | None = None
    summary: Summary | None = None
    is_imported: bool = False  # Whether the summary says what was done, and not what would be.


def findings_of(search: Search) -> Findings:
    return msgspec.convert((search.preview or {}).get(KEY, {}), Findings)


def _keep(search: Search, **changes: Any) -> None:
    findings = msgspec.structs.replace(findings_of(search), **changes)
    search.preview = (search.preview or {}) | {KEY: msgspec.to_builtins(findings)}
    search.save(update_fields=["preview"])


def file_url(search: Search) -> str:
    return reverse("screening:elsewhere_file", args=[search.review.slug, search.pk])


def _provenance(search: Search) -> str:
    """The text of its steps, by which they are found again."""
    return f"From {search.name} (upload {search.pk})."


def steps_from(search: Search) -> QuerySet[Step]:
    plans = search.review.screening_plans.values("pk")
    return Step.objects.filter(case__plan__in=plans, kind=Step.Kind.IMPORT, text=_provenance(search))


@transaction.atomic
def _start(function: Callable[Concatenate[Job, ...], str], search: Search, by: User, title: str, **more: object) -> Job:
    lock_records(search.review)
    if not stored_preview(search).is_ready:
        raise Refused(f"{search.name} has no records that Concord can read. Look at its preview under Searches.")
    job = start_job(function, by=by, review=search.review, title=title, pk=search.pk, **more)
    Search.objects.filter(pk=search.pk).update(job=job)
    return job


def start_survey(search: Search, *, by: User) -> Job:
    return _start(survey_job, search, by, "Looking for decisions")


def start_preview(search: Search, instructions: Instructions, *, by: User) -> Job:
    return _start(preview_job, search, by, "Previewing the decisions", chosen=msgspec.to_builtins(instructions))


def start_taking(search: Search, instructions: Instructions, *, by: User) -> Job:
    return _start(taking_job, search, by, "Importing the decisions", chosen=msgspec.to_builtins(instructions))


def start_withdrawal(search: Search, *, by: User) -> Job:
    _check_unused(search)
    return _start(withdrawal_job, search, by, "Withdrawing the decisions")


def _read(job: Job, search: Search) -> Reading:
    job.report(0, 0, f"Reading {search.name}…")
    try:
        return read_search(search, keeps_cells=True)
    except Unreadable as error:
        raise Refused(f"{search.name}: {error}") from error


def survey_job(job: Job, pk: int) -> str:
    search = Search.objects.get(pk=pk)
    _keep(search, sources=sources_in(_read(job, search)))
    return file_url(search)


def _weigh(job: Job, review: Review, reading: Reading, instructions: Instructions) -> tuple[list[int], Effects]:
    job.report(0, 0, "Finding its records in the review…")
    records, known = locate(review, reading.entries), reason_labels(review)
    effects = effects_of(review, instructions.stage, records, decisions_in(reading, instructions, known))
    new = {each.reason for each in effects.taken} - {"", *known}
    if new and len(new) + review.reasons.current().count() > MOST_REASONS:
        raise Refused(
            f"The file has {len(new):,} new reasons for exclusion, and a review can list {MOST_REASONS}. "
            "Group them in the file, or import it without its reasons."
        )
    return records, effects


def preview_job(job: Job, pk: int, chosen: dict[str, Any]) -> str:
    search, instructions = Search.objects.get(pk=pk), msgspec.convert(chosen, Instructions)
    summary = summary_of(search.review, *_weigh(job, search.review, _read(job, search), instructions))
    _keep(search, instructions=instructions, summary=summary, is_imported=False)
    return file_url(search)


def taking_job(job: Job, pk: int, chosen: dict[str, Any]) -> str:
    search, instructions = Search.objects.get(pk=pk), msgspec.convert(chosen, Instructions)
    review, reading = search.review, _read(job, search)
    before, effects = _weigh(job, review, reading, instructions)
    if added := _new_records(job, search, reading, before):
        import_job(job, [added.pk])
        _, effects = _weigh(job, review, reading, instructions)
    summary, done = summary_of(review, before, effects), 0
    for decision, records in effects.taken.items():
        for batch in batches(records):
            job.report(done, sum(count for _, count in summary.outcomes), "Storing the decisions…")
            _take(search, instructions.stage, decision, batch, job.user)
            done += len(batch)
    with transaction.atomic():
        lock(review)
        review.searches.pending().filter(pk=pk).update(state=Search.State.DISCARDED)  # It only repeats records.
        _keep(search, instructions=instructions, summary=summary, is_imported=True)
        counts = "\n".join(f"{label}: {count:,}" for label, count in summary.outcomes) or "None was new."
        record(
            review,
            job.user,
            f"imported decisions on {instructions.stage.label.lower()} from {search.name}",
            after=counts,
        )
    return file_url(search)


def _new_records(job: Job, search: Search, reading: Reading, records: list[int]) -> Search | None:
    """The search that adds what the review lacks. Repeats are left out, since no search identified them again."""
    review = search.review
    if begun := review.searches.filter(job=job).exclude(pk=search.pk).first():
        return begun
    if search.state == Search.State.IMPORTED:
        return search  # An earlier attempt may have stopped before its records were ready to screen.
    new = [entry for entry, pk in zip(reading.entries, records, strict=True) if pk < 0]
    if (total := Record.objects.of(review).count() + len(new)) > MAX_RECORDS:
        raise Refused(f"That would make {total:,} records, and a review can have {MAX_RECORDS:,}.")
    if len(new) == len(records) and search.state == Search.State.PENDING:
        return search
    details = {name: getattr(search, name) for name in ("source", "searched_on", "query", "arm")}
    return search_of(review, new, f"New records in {search.name}", by=job.user, job=job, **details) if new else None


@transaction.atomic
def _reason(review: Review, label: str, by: User) -> Reason:
    lock(review)
    if known := review.reasons.filter(label=label).order_by("is_retired").first():
        return known
    record(review, by, "added a reason for exclusion to the protocol", about=review, after=label, reason="Imported.")
    return review.reasons.create(
        label=label, position=(review.reasons.aggregate(last=Max("position"))["last"] or 0) + 1
    )


def _take(search: Search, stage: Stage, decision: Decision, records: list[int], by: User) -> None:
    review = search.review

    def give(at: Stage, ballot: Ballot) -> None:
        plan = Plan.stored(review, at)
        cases = list(plan.cases.filter(record__in=records).order_by("pk").values_list("pk", flat=True))
        impose_all(plan, cases, ballot, by=by, text=_provenance(search))

    if stage is Stage.FULL_TEXTS:
        give(Stage.ABSTRACTS, Ballot(Choice.INCLUDE))
    give(stage, Ballot(decision.choice, _reason(review, decision.reason, by).pk if decision.reason else None))


def _check_unused(search: Search, records: list[int] | None = None) -> None:
    steps = steps_from(search) if records is None else steps_from(search).filter(case__record__in=records)
    cases = Case.objects.filter(pk__in=steps.values("case"))
    included = cases.filter(outcome=Choice.INCLUDE)
    later = Case.objects.filter(record__in=included.values("record"), plan__stage=Stage.FULL_TEXTS)
    others = Step.objects.exclude(pk__in=steps.values("pk")).exclude(kind=Step.Kind.SPARE)
    if step := others.filter(case__in=cases).first() or others.filter(case__in=later).first():
        cause = f"{step.case} has had a later vote or decision"
    elif case := next(filter(has_been_worked_on, included.exclude(report=None).select_related("report")), None):
        cause = f"work has begun on the study of {case}"
    else:
        return
    raise Refused(f"The decisions from {search.name} cannot be withdrawn, since {cause}. Correct them one by one.")


def withdrawal_job(job: Job, pk: int) -> str:
    search = Search.objects.get(pk=pk)
    _check_unused(search)
    records = sorted(set(steps_from(search).values_list("case__record", flat=True)))
    for done, batch in enumerate(batches(records)):
        job.report(done * len(batch), len(records), "Opening the records again…")
        _reopen(search, batch)
    with transaction.atomic():
        _keep(search, summary=None, is_imported=False)
        record(
            search.review, job.user, f"withdrew the decisions from {search.name}", before=f"Records: {len(records):,}"
        )
    return file_url(search)


@transaction.atomic
def _reopen(search: Search, records: list[int]) -> None:
    """Their steps go too, or the votes that follow would count as already discussed. The review's history has both."""
    lock(search.review)
    _check_unused(search, records)
    for plan in search.review.screening_plans.order_by("-stage"):  # A full text before its abstract.
        steps = steps_from(search).filter(case__record__in=records, case__plan=plan)
        ids = list(steps.values_list("case", flat=True))
        cases = Case.objects.filter(pk__in=ids)
        for case in cases.filter(outcome=Choice.INCLUDE):
            conclude(case, None, state=Case.State.OPEN)
        cases.update(state=Case.State.OPEN, outcome="", reason=None, how="")
        steps.delete()
        reseat(plan, ids)
