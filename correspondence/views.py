from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from consensus.models import Assignment, Sheet
from consensus.views.finding import find_assignment, find_sheet
from correspondence import marking, recording
from correspondence.answering import enter_answer
from correspondence.drafting import Asked, Draft, draft
from correspondence.forms import ContactForm, EventForm, MarkForm, QuestionForm, ReminderForm
from correspondence.models import Outcome
from correspondence.threads import Kind, Subject, Thread, by_urgency, is_blind, thread_of, threads_of
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review, User
from reviews.posting import as_id
from reviews.refusal import Refused
from screening.models import Case

USUAL_WAIT = timedelta(days=14)
_FORMS: dict[str, type[forms.Form]] = {
    "question": QuestionForm,
    Kind.CONTACT.value: ContactForm,
    Kind.ATTEMPT.value: EventForm,
    Kind.REPLY.value: EventForm,
    Kind.REMINDER.value: ReminderForm,
}


@require_safe
@for_members
def contacts(request: ReviewRequest, review: Review) -> HttpResponse:
    threads = by_urgency(threads_of(review, request.user))
    return render(request, "correspondence/contacts.html", {"review": review, "threads": threads})


@require_http_methods(["GET", "HEAD", "POST"])
@for_members
def study(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return _thread(request, get_object_or_404(review.studies, pk=pk))


@require_http_methods(["GET", "HEAD", "POST"])
@for_members
def report(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return _thread(request, get_object_or_404(review.reports, pk=pk))


def _thread(request: ReviewRequest, subject: Subject) -> HttpResponse:
    bound = {}
    if request.method == "POST":
        if not request.member.can_work:
            raise PermissionDenied("Viewers can read this review, but cannot change it.")
        action = request.POST.get("action", "")
        if action not in _FORMS:
            return redirect(_press(request, subject, action) or request.path)
        bound[action] = form = _FORMS[action](request.POST, prefix=action)
        if form.is_valid():
            _store(subject, request.user, action, form.cleaned_data)
            return redirect(request.path)
    thread, today = thread_of(subject, request.user), timezone.localdate()
    initial: dict[str, dict[str, Any]] = {
        Kind.CONTACT: {"name": thread.contact.name, "address": thread.contact.address} if thread.contact else {},
        Kind.ATTEMPT: {"day": today, "remind_on": today + USUAL_WAIT},
        Kind.REPLY: {"day": today},
        Kind.REMINDER: {"remind_on": thread.remind_on},
    }
    context = {
        "review": thread.review,
        "thread": thread,
        "draft": _draft(thread, request.user),
        "forms": {name: form(prefix=name, initial=initial.get(name)) for name, form in _FORMS.items()} | bound,
        "outcomes": Outcome.choices,
        "is_blind": any(each.is_blind for each in thread.questions),
        "is_waiting": any(each.is_sent for each in thread.open_questions),
        "case": Case.objects.filter(report=subject.pk, is_active=True).first() if thread.reports == [subject] else None,
        "log": [
            (each, thread.undoings.get(each.pk), any(map(is_blind, each.marks.all())))
            for each in reversed(thread.entries)
            if each.kind != Kind.UNDO
        ],
    }
    return render(request, "correspondence/thread.html", context)


def _store(subject: Subject, by: User, action: str, typed: dict[str, Any]) -> None:
    if action == "question":
        recording.add_question(subject, by=by, **typed)
    elif action == Kind.CONTACT:
        recording.name_contact(subject, by=by, **typed)
    else:
        recording.log(subject, Kind(action), by=by, **typed)


def _press(request: ReviewRequest, subject: Subject, action: str) -> str | None:
    """A button that needs nothing typed. Gives the page to go to, if that is another."""
    by, pk = request.user, as_id(request.POST.get("id", ""))
    if action == "enter":
        return enter_answer(subject, by=request.member, question=pk)
    if action in Outcome.values:
        recording.settle(subject, by=by, question=pk, outcome=Outcome(action))
    elif action == "give_up":
        recording.give_up(subject, by=by)
    elif action == Kind.UNDO:
        recording.undo(subject, by=by, entry=pk)
    elif action == "withdraw":
        with transaction.atomic():
            marking.withdraw(subject.review, recording.find_question(thread_of(subject, by), pk).marks, by=by)
    else:
        raise Refused("That did not come from the contact page. Load it again.")
    return None


def _draft(thread: Thread, sender: User) -> Draft:
    last = thread.latest(Kind.ATTEMPT, Kind.REPLY)
    return draft(
        review=thread.review.title,
        label=thread.label,
        citations=[str(each) for each in thread.reports],
        questions=[Asked(each.about, each.first.topic, each.text) for each in thread.open_questions],
        to=thread.contact.name if thread.contact else "",
        sender=str(sender),
        wrote_on=last.day if last and last.kind == Kind.ATTEMPT else None,
    )


def _mark(request: ReviewRequest, assignment: Assignment, sheet: Sheet | None) -> HttpResponse:
    form = MarkForm(request.POST)
    if not form.is_valid():
        raise Refused(" ".join(f"{each.label}: {error}" for each in form for error in each.errors))
    typed: dict[str, Any] = form.cleaned_data | ({} if "text" in request.POST else {"text": None})
    is_on = not typed.pop("off")
    marking.mark_item(assignment, by=request.user, sheet=sheet, is_on=is_on, **typed)
    return HttpResponse(status=204)


@require_POST
@for_workers
def mark_on_sheet(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    return _mark(request, sheet.round.assignment, sheet)


@require_POST
@for_workers
def mark_for_team(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return _mark(request, find_assignment(review, pk), None)


@require_POST
@for_workers
def mark_report(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, plan__review=review, pk=pk)
    form = QuestionForm(request.POST)
    form.fields["text"].required = False
    if not form.is_valid():
        raise Refused(f"The question was not saved. {form.errors['text'][0]}")
    marking.mark_report(case, by=request.user, **form.cleaned_data)
    return redirect("correspondence:report", review.slug, case.report_id)
