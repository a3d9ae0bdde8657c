from django.http import HttpResponse
from django.shortcuts import render

from reviews.access import ReviewRequest, for_members
from reviews.models import Review


@for_members
def tables(request: ReviewRequest, review: Review) -> HttpResponse:
    return render(request, "review.html")
