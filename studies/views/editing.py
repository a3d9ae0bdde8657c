"""Changing a study's label and reports."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from references.forms import ReportForm
from references.models import Report
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from studies import adding
from studies.excluding import is_untouched, only_here
from studies.forms import ExclusionForm, LabelForm, LinkForm
from studies.models import Study


def _done(request: ReviewRequest, study: Study, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("studies:edit", study.review.slug, study.pk)


@for_workers
def edit(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    form = LabelForm(posted(request), subject=study)
    if form.is_valid():
        try:
            adding.edit_study(study, **form.changes(), by=request.user)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            return _done(request, study, "The label is saved.")
    context = {
        "study": study,
        "reports": study.reports.order_by("pk"),
        "form": form,
        "link": LinkForm(None, study=study),
        "exclusion": ExclusionForm(),
        "reasons": review.reasons.current(),
        "needed": set(only_here(study)),
        "is_untouched": is_untouched(study),
    }
    return render(request, "studies/edit.html", {"review": review, **context})


@for_workers
def report(request: ReviewRequest, review: Review, pk: int, report_pk: int | None = None) -> HttpResponse:
    """A new report, or one that the study has."""
    study = get_object_or_404(review.studies, pk=pk)
    stored = None if report_pk is None else get_object_or_404(study.reports, pk=report_pk)
    form = ReportForm(posted(request), subject=stored)
    if form.is_valid():
        try:
            if form.is_blank():
                raise Refused("The report is empty. Give at least its authors, its title or its DOI.")
            if stored:
                adding.edit_report(study, stored, **form.changes(), by=request.user)
            else:
                adding.add_report(study, Report(**form.wanted()), by=request.user)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            return _done(request, study, "The report is saved.")
    return render(request, "studies/report.html", {"review": review, "study": study, "stored": stored, "form": form})


@for_workers
@require_POST
def link(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    form = LinkForm(request.POST, study=study)
    if not form.is_valid():
        raise Refused("Choose one of the review's reports that this study does not have yet.")
    adding.link_report(study, form.cleaned_data["report"], by=request.user)
    return _done(request, study, "The report is linked.")


@for_workers
@require_POST
def unlink(request: ReviewRequest, review: Review, pk: int, report_pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    adding.unlink_report(study, get_object_or_404(review.reports, pk=report_pk), by=request.user)
    return _done(request, study, "The report is unlinked. It stays in the review, and you can link it again below.")
