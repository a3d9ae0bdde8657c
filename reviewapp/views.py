from django.http import HttpResponse
from django.shortcuts import render

from reviews.access import ReviewRequest, UserRequest, for_members
from reviews.models import Review


def home(request: UserRequest) -> HttpResponse:
    return render(request, "base.html")


@for_members
def overview(request: ReviewRequest, review: Review) -> HttpResponse:
    return render(request, "review.html")


@for_members
def my_work(request: ReviewRequest, review: Review) -> HttpResponse:
    return render(request, "review.html")
