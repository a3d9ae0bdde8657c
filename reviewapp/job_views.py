"""A job's progress page, which only the person who started it can open."""

from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from reviews.access import UserRequest
from reviews.disk import is_full
from reviews.jobs import WAITING_FOR_SPACE
from reviews.models import Job


@never_cache
@require_safe
def job(request: UserRequest, key: UUID) -> HttpResponse:
    theirs = request.user.memberships.current().values("review")
    job = get_object_or_404(request.user.jobs, Q(review=None) | Q(review__in=theirs), key=key)
    if job.state == Job.State.DONE:
        return HttpResponseClientRedirect(job.next_url) if request.htmx else redirect(job.next_url)
    if job.state in Job.UNFINISHED and is_full(settings.DATA_DIR):
        job.message = WAITING_FOR_SPACE  # The worker cannot write that to a database on the same disk.
    return render(request, "jobs/progress.html" if request.htmx else "jobs/job.html", {"job": job})
