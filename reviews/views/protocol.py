"""Creating a review, and reading and editing its protocol."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviews.access import ReviewRequest, UserRequest, for_leads, for_members
from reviews.amendments import amendments_of
from reviews.edits import Conflict, edit
from reviews.forms import ProtocolForm, ReviewForm
from reviews.models import Review
from reviews.posting import posted
from reviews.setup import create_review


def create(request: UserRequest) -> HttpResponse:
    form = ReviewForm(posted(request))
    if not form.is_valid():
        return render(request, "reviews/create.html", {"form": form})
    return redirect(create_review(lead=request.user, **form.wanted()))


@for_members
def protocol(request: ReviewRequest, review: Review) -> HttpResponse:
    return render(request, "reviews/protocol.html", {"review": review, "amendments": amendments_of(review)})


@for_leads
def edit_protocol(request: ReviewRequest, review: Review) -> HttpResponse:
    form = ProtocolForm(posted(request), review=review, subject=review)
    if form.is_valid():
        who: dict[str, Any] = {"by": request.user, "reason": form.cleaned_data["reason"]}
        try:
            edit(review, **form.changes(), **who, review=review, called="the protocol", about=review)
        except Conflict as conflict:
            form.refuse(conflict)
        else:
            messages.success(request, "The protocol is saved.")
            return redirect("reviews:protocol", review.slug)
    return render(request, "reviews/edit_protocol.html", {"review": review, "form": form})
