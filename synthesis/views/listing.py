"""The saved analyses of every kind, and those that the data allow."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from synthesis.saving import remove_analysis, restore_analysis


@require_safe
@for_members
def analyses(request: ReviewRequest, review: Review) -> HttpResponse:
    every = list(review.analyses.all())
    context = {
        "review": review,
        "saved": [each for each in every if not each.retired_at],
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
