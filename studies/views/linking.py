"""Linking reports as one study, and splitting one off."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from references.models import Report
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from studies import linking
from studies.forms import JoinForm, LinkForm
from studies.models import Study
from studies.partners import Marks, Signs, marks_of, signs_between


def _marks(report: Report) -> Marks:
    return marks_of(report.authors, f"{report.title} {report.abstract}")


def _offers(study: Study, text: str) -> list[tuple[Signs, Study, Report]]:
    """The other studies' reports, the likeliest first."""
    own = [_marks(each) for each in study.reports.all()] or [marks_of(study.label.rstrip("0123456789 "), "")]
    links = Study.reports.through.objects.filter(
        report__in=LinkForm(None, study=study).reports.containing(text), study__excluded_at=None
    )
    offers = [
        (max(signs_between(each, _marks(link.report)) for each in own), link.study, link.report)
        for link in links.select_related("study", "report").order_by("study__label", "pk")
    ]
    return sorted(offers, key=lambda offer: offer[0][:2], reverse=True)


@for_workers
def join(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    if request.method == "POST":
        form = JoinForm(request.POST, review=review)
        if not form.is_valid():
            raise Refused("That report's study has changed. Choose again.")
        linking.join_report(study, **form.cleaned_data, by=request.user)
        messages.success(request, f"The report of {form.cleaned_data['source']} now belongs to {study}.")
        return redirect(study)
    page = Paginator(_offers(study, request.GET.get("q", "")), 25).get_page(request.GET.get("page"))
    return render(request, "studies/join.html", {"review": review, "study": study, "page": page})


@for_workers
@require_POST
def split(request: ReviewRequest, review: Review, pk: int, report_pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    own = linking.split_report(study, get_object_or_404(review.reports, pk=report_pk), by=request.user)
    messages.success(request, f"The report has left {study}, and is now the study {own}.")
    return redirect(own)
