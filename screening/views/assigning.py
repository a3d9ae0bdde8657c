"""Assigning a stage, with everyone's load in view."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening import assigning
from screening.models import Plan
from screening.piloting import unfinished
from screening.plan_forms import AssignForm
from screening.progress import loads
from screening.rules import Stage


@for_leads
def assign(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    plan = Plan.of(review, stage)
    form, refusal = AssignForm(posted(request), plan=plan), ""
    if request.htmx:
        return render(request, "screening/_loads.html", _loads(form))
    if form.is_bound:
        try:
            job = assigning.assign(review, stage, form.pairing(), by=request.user, reason=form.why())
        except Refused as error:
            refusal = str(error)
        else:
            if job:
                return redirect(job)
            messages.success(request, f"{plan} are assigned. New records will be dealt in the same way.")
            return redirect("screening:overview", review.slug)
    context = {
        "review": review,
        "plan": plan,
        "form": form,
        "refusal": refusal,
        "stranded": assigning.count_stranded(plan),
        "has_pilot": unfinished(plan).exists(),
        "was_assigned": assigning.was_assigned(plan),
    }
    return render(request, "screening/assign.html", context | _loads(form))


def _loads(form: AssignForm) -> dict[str, Any]:
    plan, held = form.plan, loads(form.plan)
    try:
        forecast, problem = assigning.forecast(plan, form.as_shown().pairing()), ""
    except Refused as error:
        forecast, problem = None, str(error)
    rows = []
    for member in plan.review.members.select_related("user").order_by("user__name", "pk"):
        done, seats = held.get(member.user_id, (0, 0))
        if seats or member.user in form.workers:
            after = forecast.to_do[member.user_id] if forecast else 0
            rows.append((member.user, member.user in form.workers, done, seats - done, after))
    most = max(after for *_, after in rows)
    return {"rows": rows, "forecast": forecast, "problem": problem, "most": most, "free": held.get(None, (0, 0))[1]}
