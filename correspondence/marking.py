"""Marking an item or a report "ask the authors", and taking the mark off."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from consensus.definition import Form
from consensus.listing import row_label
from consensus.locking import lock
from consensus.models import Assignment, Sheet
from consensus.rounds import outline_of
from consensus.saving import check_editable
from consensus.storage import read
from consensus.values import STUDY, RowId
from consensus.versions import current_version
from correspondence.blinding import visible_entries, visible_marks
from correspondence.models import Entry, Mark
from reviews.locking import lock as lock_review
from reviews.models import Review, User
from reviews.refusal import Refused
from screening.models import Case
from screening.rules import Choice

UNCLASSIFIED = "Further details of the study and its results, and any further publications"


def marks_on(assignment: Assignment, sheet: Sheet | None) -> QuerySet[Mark]:
    """Those of this sheet or, with none, those that the whole team sees."""
    marks = visible_marks(assignment.study.review, sheet.author if sheet else None)
    return marks.filter(sheet=sheet) if sheet else marks.filter(study=assignment.study, form=assignment.key)


def _topic(form: Form, key: str, slot: str, row: str) -> str:
    section = form.section_of[key]
    if section.repeats and not slot:
        return section.title
    label = form.items[key].label
    name = label if section.title.casefold() in label.casefold() else f"{section.title}: {label}"
    return f"{name} ({row})" if slot and row else name


@transaction.atomic
def mark_item(
    assignment: Assignment,
    *,
    by: User,
    evaluations: Collection[int],
    item: str,
    sheet: Sheet | None = None,
    slot: str = "",
    row: str = "",
    text: str | None = None,
    is_on: bool = True,
) -> None:
    """`row` names a table's row where there is no sheet to read it from. With no `text`, a question stays as it is."""
    study = assignment.study
    if sheet:
        check_editable(sheet, by)
    else:
        lock(study)
    form = (sheet.round.form_version if sheet else current_version(study.review, assignment.key)).form
    outline = outline_of(study)
    for evaluation in evaluations:
        if evaluation not in outline or item not in form.keys_for[outline[evaluation]]:
            raise Refused("This is not asked any more, since the outline or the form has changed. Reload the page.")
        place = {"evaluation_id": None if evaluation == STUDY else evaluation, "item": item, "slot": slot}
        marks = marks_on(assignment, sheet).filter(**place)
        if not is_on:
            withdraw(study.review, list(marks), by=by)
            continue
        if sheet and slot:
            section = form.section_of[item]
            cells = read(by, sheet, [evaluation]).get(evaluation, {}).get(RowId(section.key, slot), {})
            row = row_label(form, section, cells)
        topic = _topic(form, item, slot, row)
        if not marks.exists():
            filed = {"review": study.review, "study": study, "sheet": sheet, "form": assignment.key}
            Mark.objects.create(by=by, topic=topic, text=text or "", **filed, **place)
        elif text is not None:
            marks.update(text=text)


def withdraw(review: Review, marks: list[Mark], *, by: User) -> None:
    entries = visible_entries(review, by)
    undone = entries.filter(kind=Entry.Kind.UNDO).values("undoes")
    if entries.filter(kind=Entry.Kind.ATTEMPT, marks__in=marks).exclude(pk__in=undone).exists():
        raise Refused("The authors have been asked this. On the study's contact page, choose “No longer needed”.")
    Mark.objects.filter(pk__in=[each.pk for each in marks]).update(withdrawn_at=timezone.now())


@transaction.atomic
def mark_report(case: Case, *, by: User, text: str = "") -> None:
    review = case.plan.review
    lock_review(review)
    case.refresh_from_db()
    if not (case.is_active and case.report_id and case.outcome in (Choice.AWAITING, Choice.ONGOING)):
        raise Refused("Only a report that awaits classification, or is of an ongoing study, can be marked here.")
    mark, _ = visible_marks(review, None).get_or_create(
        review=review, report_id=case.report_id, topic=UNCLASSIFIED, defaults={"by": by}
    )
    if text:
        Mark.objects.filter(pk=mark.pk).update(text=text)
