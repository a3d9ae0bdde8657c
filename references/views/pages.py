"""What the viewer fetches. A file that cannot be read is an ordinary reply, which the viewer shows in its place."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from references import page_cache
from references.pdf_process import MOST_PAGES
from references.readers.reading import Unreadable
from reviews.access import ReviewRequest, for_members
from reviews.models import Review

WIDTHS = (800, 1200, 1800, 2600)  # In pixels. There are few, so that reviewers share images.


def _reply(review: Review, pk: int, content_type: str, task: str, *arguments: int) -> HttpResponse:
    document = get_object_or_404(review.documents, pk=pk)
    try:
        return HttpResponse(page_cache.fetch(document, task, *arguments), content_type=content_type)
    except Unreadable as error:
        return JsonResponse({"problem": str(error)})
    except page_cache.Busy:
        return JsonResponse({"busy": True}, status=202)


@for_members
@require_safe
def sizes(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return _reply(review, pk, "application/json", "sizes")


@gzip_page
@for_members
@require_safe
def words(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return _reply(review, pk, "application/json", "words")


@for_members
@require_safe
def image(request: ReviewRequest, review: Review, pk: int, number: int, width: int) -> HttpResponse:
    if not 0 < number <= MOST_PAGES:
        raise Http404("There is no such page.")
    return _reply(review, pk, "image/jpeg", "image", number, next((w for w in WIDTHS if w >= width), WIDTHS[-1]))
