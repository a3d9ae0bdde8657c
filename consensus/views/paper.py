"""A study's PDFs, for the pane beside its forms."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from references.models import Document
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from studies.models import Study
from studies.papers import add_pdfs


def files_of(study: Study) -> list[dict[str, str]]:
    """Those that open come first."""
    documents = sorted(Document.objects.filter(report__studies=study), key=lambda each: bool(each.problem))
    return [
        {"id": str(each.pk), "name": each.name, "url": reverse("references:pdf", args=[study.review.slug, each.pk])}
        for each in documents
    ]


@require_POST
@for_workers
def upload(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = get_object_or_404(review.studies, pk=pk)
    try:
        notes = add_pdfs(study, request.FILES.getlist("files"), by=request.user)
    except Refused as refusal:
        notes = [str(refusal)]
    return JsonResponse({"notes": notes, "documents": files_of(study)})
