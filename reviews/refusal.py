"""How a rule says no, and how that reaches the person."""

import logging

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from reviews.disk import DISK_FULL, is_for_lack_of_space

logger = logging.getLogger(__name__)


class Refused(Exception):
    """A write that the rules do not allow just now. Its message names the cause, and is shown as it is."""


def no_room(request: HttpRequest) -> HttpResponse:
    """A status of 500 or more, so that a page keeps what was typed and sends it again."""
    logger.error("No room on the disk for %s %s", request.method, getattr(request.resolver_match, "route", "an upload"))
    if "HX-Request" in request.headers:
        return HttpResponse(f"Not saved. {DISK_FULL}", status=507, content_type="text/plain; charset=utf-8")
    return render(request, "507.html", {"cause": DISK_FULL}, status=507)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that a view let through: as text to a script, or on the page that the person came from."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refused):
            return no_room(request) if is_for_lack_of_space(exception) else None
        if "HX-Request" in request.headers:
            return HttpResponse(str(exception), status=409, content_type="text/plain; charset=utf-8")
        came_from = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(came_from, {request.get_host()}):
            messages.error(request, str(exception))
            return redirect(came_from)
        return render(request, "409.html", {"exception": exception}, status=409)
