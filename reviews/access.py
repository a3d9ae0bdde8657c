"""Who may open a review's pages. An outsider gets 404, so that a review's existence stays private."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from reviews.models import Member, Role, User

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class ReviewRequest(UserRequest):
    member: Member


def _for_roles(*roles: Role, refusal: str = "") -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @never_cache
        @wraps(view)
        def checked(request: ReviewRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            memberships = request.user.memberships.current().select_related("review")
            request.member = get_object_or_404(memberships, review__slug=slug)
            if request.member.role not in roles:
                raise PermissionDenied(refusal)
            return view(request, request.member.review, **kwargs)

        return checked

    return decorate


# Each turns the URL's `slug` into the view's `review` argument.
for_members = _for_roles(*Role)
for_workers = _for_roles(Role.LEAD, Role.REVIEWER, refusal="Viewers can read this review, but cannot change it.")
for_leads = _for_roles(Role.LEAD, refusal="Only a lead of this review can do that.")
