"""The page that shows one record after another, and the requests that it makes."""

from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from screening import voting
from screening.forms import TurnForm
from screening.learning import keep_ranked
from screening.models import Criteria, Plan
from screening.progress import left_for
from screening.queueing import next_cases
from screening.rules import Stage
from screening.views.showing import buttons, reading


@for_workers
@require_safe
def screen(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    plan = Plan.of(review, stage)
    context = {
        "review": review,
        "plan": plan,
        "criteria": Criteria.of(review),
        "buttons": buttons(stage, stage.choices, list(review.reasons.current())),
        "left": left_for(plan, request.member),
    }
    return render(request, "screening/screen.html", context)


@for_workers
@require_POST
@transaction.atomic  # One commit, and so one wait for the disk.
def turn(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    plan, form, user = get_object_or_404(review.screening_plans, stage=stage), TurnForm(request.POST), request.user
    if not form.is_valid():
        name, (error, *_) = next(iter(form.errors.items()))
        raise Refused(f"That was not saved. {name.capitalize()}: {error}")
    data, warning = form.cleaned_data, ""
    if data["case"] and data["ballot"]:
        if not voting.vote(review, data["case"], data["ballot"], by=user, note=data["note"]):
            warning = "That record no longer needed your vote. It is kept in the record's history, and does not count."
    elif data["case"]:
        voting.take_back(review, data["case"], by=user)
    keep_ranked(plan, user)
    ids = next_cases(plan, user, count=data["want"], held=data["held"]) if data["want"] else []
    cases, criteria = plan.cases.select_related("record", "report").in_bulk(ids), Criteria.of(review)
    shared = {"review": review, "request": request}
    cards = [
        {"id": pk, "html": render_to_string("screening/_record.html", reading(cases[pk], criteria) | shared)}
        for pk in ids
    ]
    return JsonResponse({"cards": cards, "warning": warning})
