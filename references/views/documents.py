"""Fetching a PDF, and uploading one to its report."""

from csp.constants import SELF
from csp.decorators import csp_replace
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from references import documents
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review


@for_members
@require_safe
# Browsers show a PDF as an embedded object. The decorator is typed for views with no arguments.
@csp_replace({"object-src": [SELF]})  # type: ignore[arg-type]
def pdf(request: ReviewRequest, review: Review, pk: int) -> FileResponse:
    document = get_object_or_404(review.documents, pk=pk)
    name = document.name if document.name.lower().endswith(".pdf") else f"{document.name}.pdf"
    try:
        return FileResponse(document.file.open("rb"), content_type="application/pdf", filename=name)
    except FileNotFoundError as error:
        raise Http404("The file is missing from the data folder.") from error


@for_workers
def upload(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """A report's PDFs. After an upload they are fetched again until the worker has said whether they open."""
    report = get_object_or_404(review.reports, pk=pk)
    context = {"review": review, "report": report, "shows": "shows" in request.POST or "shows" in request.GET}
    if request.method == "POST":
        context["notes"] = documents.upload(review, request.FILES.getlist("files"), report=report, by=request.user)
    context["unread"] = set(report.documents.busy())
    return render(request, "references/_documents.html", context)
