"""The reports sought with their PDFs, and the PDFs that wait for a report."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reselect, retarget

from references import documents
from references.models import Document, Report
from references.models.reports import ReportQuerySet
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from screening.models import Case
from screening.rules import Stage

MOST_WAITING = 25


def _sought(review: Review) -> ReportQuerySet:
    """With those added by hand, and any that has a PDF, so that no file is out of reach."""
    wanted = (
        Q(pk__in=Case.objects.at(review, Stage.FULL_TEXTS).values("report"))
        | Q(pk__in=review.studies.included().values("reports"))
        | Q(pk__in=review.documents.values("report"))
    )
    return review.reports.filter(wanted).defer("abstract").order_by("authors", "pk")


def _with_suggestions(review: Review, files: list[Document]) -> list[tuple[Document, list[Report]]]:
    reports = review.reports.in_bulk({pk for each in files for pk in each.suggestions})
    return [(each, [reports[pk] for pk in each.suggestions if pk in reports]) for each in files]


@for_members
@require_safe
def full_texts(request: ReviewRequest, review: Review) -> HttpResponse:
    busy = review.documents.busy().count()
    if request.htmx and busy:
        return render(request, "screening/_reading_pdfs.html", {"busy": busy})
    reports, view = _sought(review), request.GET.get("view", "all")
    counts = {"all": reports.count(), "missing": reports.filter(documents=None).count()}
    found = (reports.filter(documents=None) if view == "missing" else reports).containing(request.GET.get("q", ""))
    found = found.prefetch_related("documents", Prefetch("cases", Case.objects.filter(is_active=True)))
    waiting = review.documents.filter(report=None, is_set_aside=view == "aside").exclude(pk__in=review.documents.busy())
    context = {
        "review": review,
        "view": view,
        "busy": busy,
        "counts": counts | {"waiting": waiting.count(), "aside": review.documents.filter(is_set_aside=True).count()},
        "file_limit": documents.MAX_PDF_BYTES,
        "upload_limit": settings.UPLOAD_MAX_SIZE,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "page": Paginator(waiting if view == "aside" else found, 50).get_page(request.GET.get("page")),
        "waiting": [] if view == "aside" else _with_suggestions(review, list(waiting[:MOST_WAITING])),
    }
    response = render(request, "screening/full_texts.html", context)
    # When the reading ends only the lists are replaced, so that the upload's messages stay in view.
    return reselect(retarget(response, "#pdfs"), "#pdfs") if request.htmx else response


@for_workers
@require_POST
def upload(request: ReviewRequest, review: Review) -> HttpResponse:
    for note in documents.upload(review, request.FILES.getlist("files"), by=request.user):
        messages.warning(request, note)
    return redirect("screening:full_texts", review.slug)


@for_workers
@require_POST
def match_again(request: ReviewRequest, review: Review) -> HttpResponse:
    documents.match_again(review, by=request.user)
    return redirect("screening:full_texts", review.slug)


@for_workers
def document(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """One PDF, beside the reports that it could be."""
    file = get_object_or_404(review.documents, pk=pk)
    if request.method == "POST":
        try:
            report = forms.ModelChoiceField(review.reports.all(), required=False).clean(request.POST.get("report"))
        except forms.ValidationError as error:
            raise Refused("Choose one of this review's reports.") from error
        if request.POST.get("seen", "") != str(file.report_id or ""):
            raise Refused(f"{file} has been moved since this page was opened. Look at it again.")
        documents.place(file, report, sets_aside=not report and "aside" in request.POST, by=request.user)
        return redirect("screening:full_texts", review.slug)
    text, ((_, suggested),) = request.GET.get("q", ""), _with_suggestions(review, [file])
    others = _sought(review).containing(text) if text else _sought(review).filter(documents=None)
    offers = dict.fromkeys([*([] if text else suggested), *others[:15]])
    return render(request, "screening/document.html", {"review": review, "document": file, "offers": offers})
