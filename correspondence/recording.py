"""Adding to the log. Nothing here goes into the review's history, which every member reads."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db import transaction

from correspondence.models import Entry, Mark, Outcome
from correspondence.threads import Kind, Question, Subject, Thread, ids_of, is_blind, thread_of
from reviews.locking import lock
from reviews.models import User
from reviews.refusal import Refused


def _open(subject: Subject, by: User) -> Thread:
    lock(subject.review)
    return thread_of(subject, by)


def _filed(thread: Thread, by: User) -> dict[str, Any]:
    study, report = ids_of(thread.subject)
    return {"review": thread.review, "study_id": study, "report_id": report, "by": by}


def _add(thread: Thread, by: User, kind: Kind, marks: Iterable[Mark], **fields: Any) -> Entry:
    entry = Entry.objects.create(kind=kind, **_filed(thread, by), **fields)
    entry.marks.set(marks)
    return entry


def _concerned(thread: Thread) -> list[Mark]:
    """The open questions, and any that are blind: whatever this person logs may tell of those."""
    return [mark for each in thread.questions if each.is_blind or not each.outcome for mark in _marks_of(each)]


def _marks_of(question: Question) -> list[Mark]:
    """Where the team has the question too, a blind mark on it need hide nothing."""
    return [mark for mark in question.marks if not is_blind(mark)] or question.marks


def find_question(thread: Thread, pk: int | None) -> Question:
    for each in thread.questions:
        if any(mark.pk == pk for mark in each.marks):
            return each
    raise Refused("That question has been withdrawn. Reload the page.")


@transaction.atomic
def add_question(subject: Subject, *, by: User, text: str) -> None:
    """One about no item. The whole team sees it at once."""
    thread = _open(subject, by)
    if not any(each.text == text for each in thread.open_questions if not each.is_blind):
        Mark.objects.create(text=text, **_filed(thread, by))


@transaction.atomic
def name_contact(subject: Subject, *, by: User, name: str, address: str) -> None:
    thread = _open(subject, by)
    if (name, address) != ((thread.contact.name, thread.contact.address) if thread.contact else ("", "")):
        _add(thread, by, Kind.CONTACT, _concerned(thread), name=name, address=address)


@transaction.atomic
def log(
    subject: Subject, kind: Kind, *, by: User, day: date | None = None, text: str = "", remind_on: date | None = None
) -> Entry:
    """An attempt, a reply or a change of reminder."""
    thread = _open(subject, by)
    return _add(thread, by, kind, _concerned(thread), day=day, text=text, remind_on=remind_on)


@transaction.atomic
def settle(subject: Subject, *, by: User, question: int | None, outcome: Outcome) -> None:
    thread = _open(subject, by)
    found = find_question(thread, question)
    if not (found.outcome and found.outcome.outcome == outcome):
        _add(thread, by, Kind.OUTCOME, _marks_of(found), outcome=outcome, text=str(found.first))


@transaction.atomic
def give_up(subject: Subject, *, by: User) -> None:
    """Whatever was asked and is still open went unanswered."""
    for each in _open(subject, by).open_questions:
        if each.is_sent:
            settle(subject, by=by, question=each.first.pk, outcome=Outcome.UNANSWERED)


@transaction.atomic
def undo(subject: Subject, *, by: User, entry: int | None) -> None:
    thread = _open(subject, by)
    found = next((each for each in thread.entries if each.pk == entry and each.kind != Kind.UNDO), None)
    if found is None:
        raise Refused("That is not in this log. Reload the page.")
    if found.pk not in thread.undoings:
        # Filed with what it undoes, so that the two stay together if merged studies are split again.
        filed = _filed(thread, by) | {"study_id": found.study_id, "report_id": found.report_id}
        Entry.objects.create(kind=Kind.UNDO, undoes=found, **filed).marks.set(found.marks.all())
