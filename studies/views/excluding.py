"""Excluding a study, including it again, and removing a mistaken one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from studies import excluding
from studies.forms import ExclusionForm


@for_leads
@require_POST
def exclude(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study, form = get_object_or_404(review.studies, pk=pk), ExclusionForm(request.POST)
    excluding.exclude_study(study, reason=form.cleaned_data["reason"] if form.is_valid() else "", by=request.user)
    return redirect(study)


@for_leads
@require_POST
def include(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    excluding.include_again(study, by=request.user)
    return redirect(study)


@for_leads
@require_POST
def remove(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    excluding.remove_study(study, by=request.user)
    messages.success(request, f"{study} is removed.")
    return redirect("consensus:studies", review.slug)
