"""Reading and changing the screening protocol."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from reviews.access import ReviewRequest, for_leads, for_members
from reviews.amendments import AmendmentForm, amendments_of
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening.forms import CriteriaForm, PlanForm, ReasonsForm
from screening.models import Criteria, Plan
from screening.protocol import edit_criteria, edit_plan, set_reasons
from screening.rules import Stage


@for_members
@require_safe
def protocol(request: ReviewRequest, review: Review) -> HttpResponse:
    context = {
        "review": review,
        "criteria": Criteria.of(review),
        "reasons": review.reasons.current(),
        "plans": [Plan.of(review, stage) for stage in Stage],
        "amendments": amendments_of(review),
    }
    return render(request, "screening/protocol.html", context)


def _amend(request: ReviewRequest, form: AmendmentForm, title: str, save: Callable[..., None]) -> HttpResponse:
    review = request.member.review
    if form.is_valid():
        try:
            save(by=request.user, reason=form.cleaned_data["reason"])
        except Refused as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, "The protocol is saved.")
            return redirect("screening:protocol", review.slug)
    return render(request, "screening/amend.html", {"review": review, "form": form, "title": title})


@for_leads
def criteria(request: ReviewRequest, review: Review) -> HttpResponse:
    form = CriteriaForm(posted(request), review=review, subject=Criteria.of(review))
    return _amend(request, form, "Criteria and keywords", lambda **who: edit_criteria(review, **form.changes(), **who))


@for_leads
def reasons(request: ReviewRequest, review: Review) -> HttpResponse:
    form = ReasonsForm(posted(request), review=review)
    return _amend(request, form, "Reasons for exclusion", lambda **who: set_reasons(review, form.reasons(), **who))


@for_leads
def rules(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    form = PlanForm(posted(request), review=review, subject=Plan.of(review, stage))
    if stage is Stage.FULL_TEXTS:
        del form.fields["ranks"]
    title = f"Rules for {stage.label.lower()}"
    return _amend(request, form, title, lambda **who: edit_plan(Plan.stored(review, stage), **form.changes(), **who))
