from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from reviews.access import ReviewRequest, for_members
from reviews.history import events_of
from reviews.models import Review


@for_members
def history(request: ReviewRequest, review: Review) -> HttpResponse:
    page = Paginator(events_of(review), 50).get_page(request.GET.get("page"))
    return render(request, "reviews/history.html", {"page": page})
