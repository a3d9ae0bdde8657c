from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from reviewapp.examples import practice
from reviewapp.examples.catalogue import add_examples_job
from reviewapp.examples.partners import take_turns
from reviews.access import ReviewRequest, UserRequest, for_workers
from reviews.jobs import start_job
from reviews.models import Review


@require_POST
def add_examples(request: UserRequest) -> HttpResponse:
    return redirect(start_job(add_examples_job, by=request.user, title="Adding the example reviews"))


@for_workers
@require_POST
def practice_turn(request: ReviewRequest, review: Review) -> HttpResponse:
    if review.example != practice.EXAMPLE:
        raise Http404
    messages.info(request, " ".join(take_turns(review)) or "Nothing is waiting for the practice partners just now.")
    # The button can arrive in a fragment, whose own address is not the page's.
    came_from = request.headers.get("Referer", "")
    return redirect(came_from if url_has_allowed_host_and_scheme(came_from, {request.get_host()}) else review)
