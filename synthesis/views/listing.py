"""The saved analyses of every kind, and those that the data allow."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from consensus.versions import instruments_of
from extraction.charms import CHARMS
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from synthesis.accuracy.reading import offers
from synthesis.choosing_suggested import not_yet_saved, suggestions
from synthesis.models import Analysis
from synthesis.rows_reading import results_of
from synthesis.saving import remove_analysis, restore_analysis
from synthesis.spec import spec_from_json


@require_safe
@for_members
def analyses(request: ReviewRequest, review: Review) -> HttpResponse:
    every = list(review.analyses.all())
    saved, has_models = [each for each in every if not each.retired_at], CHARMS.key in instruments_of(review)
    specs = [spec_from_json(each.spec) for each in saved if each.kind == Analysis.Kind.PERFORMANCE]
    found = suggestions(results_of(review)) if has_models and request.member.can_work else []
    context = {
        "review": review,
        "saved": saved,
        "has_models": has_models,
        "index_tests": offers(review),
        "no_model_pools": all(each.spec.model is None for each in found),
        "suggested": not_yet_saved(found, specs),
        "removed": [each for each in every if each.retired_at],
    }
    return render(request, "synthesis/analyses.html", context)


@require_POST
@for_workers
def remove(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = get_object_or_404(review.analyses, pk=pk)
    remove_analysis(analysis, by=request.user)
    messages.success(request, f"Removed “{analysis}”. It can be restored at the foot of this page.")
    return redirect("synthesis:analyses", review.slug)


@require_POST
@for_workers
def restore(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = get_object_or_404(review.analyses, pk=pk)
    restore_analysis(analysis, by=request.user)
    return redirect(analysis)
