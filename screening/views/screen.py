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
from screening.models import Case, Criteria, Plan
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
    data, warning, notice = form.cleaned_data, "", ""
    if data["case"] and data["ballot"]:
        if not voting.vote(review, data["case"], data["ballot"], by=user, note=data["note"]):
            warning = (
                f"Your vote on {Case.objects.get(pk=data['case'])} does not count, since that is no longer yours to "
                "screen. It was reassigned or merged, or others got there first. The vote is kept in its history."
            )
    elif data["case"] and voting.take_back(review, data["case"], by=user):
        notice = "Taken back. Everyone had voted, so your first vote stays on record."
    keep_ranked(plan, user)
    ids = next_cases(plan, user, count=data["want"], held=data["held"]) if data["want"] else []
    cases, criteria = plan.cases.select_related("record", "report").in_bulk(ids), Criteria.of(review)
    shared = {"review": review, "request": request}
    cards = [
        {"id": pk, "html": render_to_string("screening/_record.html", reading(cases[pk], criteria) | shared)}
        for pk in ids
    ]
    return JsonResponse({"cards": cards, "warning": warning, "notice": notice})
