"""A lead gives studies out, changes who has a form, or hands one person's work on."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.forms import BoundField
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from consensus import assigning, handover, sharing
from consensus.forecasting import forecast
from consensus.forms.assign import AssignForm, HandOverForm, ReassignForm, TeamForm
from consensus.instrument import INSTRUMENTS
from consensus.models import Assignment
from consensus.modes import Mode
from consensus.progress import progress_of_study
from consensus.relevance import studies_needing
from consensus.versions import instruments_of
from consensus.views.finding import find_assignment
from reviews.access import ReviewRequest, for_leads
from reviews.models import Review, User
from reviews.posting import posted
from reviews.refusal import Refused
from studies.models import Study

NAMED_IN_A_MESSAGE = 20


def _count(number: int) -> str:
    return f"{number} stud{pluralize(number, 'y,ies')}"


def _labels(assignments: Iterable[Assignment]) -> str:
    labels = sorted({each.study.label for each in assignments}, key=str.casefold)
    more = len(labels) - NAMED_IN_A_MESSAGE
    return str(get_text_list([*labels[:NAMED_IN_A_MESSAGE], *([f"{more} more"] if more > 0 else [])], "and"))


def _tally(seats: Iterable[tuple[User | None, int]]) -> str:
    studies = Counter(person for person, _ in set(seats) if person)
    return ", ".join(f"{person} {studies[person]}" for person in sorted(studies, key=str))


def _warn_of_no_third(request: ReviewRequest, assignments: Sequence[Assignment]) -> None:
    if lacking := [each for each in assignments if Mode(each.mode).takes_two and not each.third_id]:
        advice = "If a difference is referred, name one with Reassign on the study's page."
        messages.warning(request, f"No third reviewer for {_labels(lacking)}. {advice}")


def _tell_who_got_what(request: ReviewRequest, made: Sequence[Assignment]) -> None:
    titles = get_text_list(
        [each.form.title for key, each in INSTRUMENTS.items() if key in {a.key for a in made}], "and"
    )
    reviewers = _tally((person, each.study_id) for each in made for person in (each.first, each.second))
    text = f"Assigned {titles} for {_count(len({each.study_id for each in made}))}. Studies each: {reviewers}."
    if thirds := _tally((each.third, each.study_id) for each in made):
        text += f" As third reviewer: {thirds}."
    if drawn := [each for each in made if each.sampled]:
        text += f" Drawn for two reviewers: {_labels(drawn)}."
    messages.success(request, text)
    _warn_of_no_third(request, made)


def _ticked(field: BoundField) -> set[str]:
    return {str(value) for value in field.value() or []}


def _team(review: Review, ticked: Collection[str] = ()) -> list[dict[str, Any]]:
    """Everyone who can be given work or still holds some, with their load."""
    workers = set(review.workers())
    return [
        {"person": person, "load": load, "can_work": person in workers, "is_ticked": str(person.pk) in ticked}
        for person, load in sharing.loads(review).items()
        if person in workers or load.unfinished
    ]


def _asked_for(request: ReviewRequest, review: Review) -> Study | None:
    if not (pk := request.GET.get("study")):
        return None
    try:
        return get_object_or_404(review.studies.included(), pk=pk)
    except ValueError as error:
        raise Http404 from error


@for_leads
def assign(request: ReviewRequest, review: Review) -> HttpResponse:
    study = _asked_for(request, review)
    taken = set(Assignment.objects.filter(study__review=review).values_list("study", "key"))
    studies = [study] if study else review.studies.included()
    used = instruments_of(review)
    lacking = {(pk, key) for key in used for pk in studies_needing(review, key).values_list("pk", flat=True)} - taken
    free = {each: keys for each in studies if (keys := [key for key in used if (each.pk, key) in lacking])}
    keys = [key for key in used if any(key in its_keys for its_keys in free.values())]
    form = AssignForm(posted(request), review=review, studies=list(free), keys=keys)
    if free and form.is_valid():
        try:
            chosen = form.cleaned_data["studies"]
            made = sharing.share_out(review, chosen, form.plans(), people=form.people(), by=request.user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            _tell_who_got_what(request, made)
            return redirect(study) if study else redirect("consensus:studies", review.slug)
    ticked = _ticked(form["studies"])
    rows = [
        (each, str(each.pk) in ticked, [INSTRUMENTS[key].form.title for key in its_keys] if its_keys != keys else [])
        for each, its_keys in free.items()
    ]
    context = {
        "study": study,
        "has_studies": bool(studies),
        "rows": rows,
        "team": _team(review, _ticked(form["reviewers"])),
    }
    return render(request, "consensus/assign.html", {"review": review, "form": form, **context})


def _forecast(request: ReviewRequest, assignment: Assignment) -> dict[str, Any]:
    form = TeamForm(request.POST, assignment=assignment)
    if not form.is_valid():
        return {"obstacles": [error for errors in form.errors.values() for error in errors]}
    try:
        start_again = form.cleaned_data["start_again"]
        return {"forecast": forecast(assignment, form.team(), by=request.user, start_again=start_again)}
    except Refused as refusal:
        return {"obstacles": [str(refusal)]}


@for_leads
def reassign(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    assignment = find_assignment(review, pk)
    if request.htmx:
        return render(request, "consensus/_forecast.html", _forecast(request, assignment))
    form = ReassignForm(posted(request), assignment=assignment)
    if form.is_valid():
        data = form.cleaned_data
        try:
            team = form.team()
            assigning.reassign(
                assignment,
                team,
                by=request.user,
                reason=data["reason"],
                start_again=data["start_again"],
                seen=data["seen"],
            )
        except Refused as refusal:
            form.refuse(refusal)
            assignment.refresh_from_db()
        else:
            messages.success(
                request, f"{assignment} is {'started again' if data['start_again'] else 'changed'}. {team}."
            )
            return redirect(assignment.study)
    context = {
        "review": review,
        "study": assignment.study,
        "assignment": assignment,
        "progress": progress_of_study(assignment.study).forms[assignment.key],
        "form": form,
        "team": [each for each in _team(review) if each["can_work"]],
    }
    return render(
        request, "consensus/reassign.html", context | (_forecast(request, assignment) if form.is_bound else {})
    )


@for_leads
def hand_over(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    person = get_object_or_404(review.members, user=pk).user
    form = HandOverForm(posted(request), review=review, person=person)
    if form.is_valid():
        result = handover.hand_over(review, person, by=request.user, **form.cleaned_data)
        if count := len(result.moved):
            messages.success(request, f"Handed over {count} form{pluralize(count)}, of {_labels(result.moved)}.")
        _warn_of_no_third(request, result.moved)
        for cause, left in result.left.items():
            messages.warning(request, f"Not handed over: {_labels(left)}. {cause}")
        return redirect(request.path) if result.left else redirect("consensus:studies", review.slug)
    work, submitted = handover.unfinished_work(review, person)
    team = [
        each for each in _team(review, _ticked(form["successors"])) if each["can_work"] and each["person"] != person
    ]
    context = {"person": person, "form": form, "work": work, "submitted": submitted, "team": team}
    return render(request, "consensus/hand_over.html", {"review": review, **context})
