"""Deleting a review, and recovering it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from reviews.access import ReviewRequest, UserRequest, for_leads
from reviews.deleting import GRACE, delete_review, recover_review, recoverable_by
from reviews.models import Review


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: ReviewRequest, review: Review) -> HttpResponse:
    if request.method != "POST":
        others = review.members.current().exclude(user=request.user).exclude(user__is_fictional=True).count()
        return render(request, "reviews/delete.html", {"review": review, "days": GRACE.days, "others": others})
    delete_review(review, by=request.user)
    messages.success(request, f"“{review}” is deleted. Any of its leads can recover it here for {GRACE.days} days.")
    return redirect("home")


@require_POST
def recover(request: UserRequest, slug: str) -> HttpResponse:
    # The second of two clicks, or of two leads, finds it open again.
    if member := request.user.memberships.current().filter(review__slug=slug).first():
        return redirect(member.review)
    review = get_object_or_404(recoverable_by(request.user), slug=slug)
    recover_review(review, by=request.user)
    messages.success(request, "The review is recovered, and open to its team again.")
    return redirect(review)
