"""How a rule says no, and how that reaches the person."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme


class Refused(Exception):
    """A write that the rules do not allow just now. Its message names the cause, and is shown as it is."""


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that a view let through: as text to a script, or on the page that the person came from."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refused):
            return None
        if "HX-Request" in request.headers:
            return HttpResponse(str(exception), status=409, content_type="text/plain; charset=utf-8")
        came_from = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(came_from, {request.get_host()}):
            messages.error(request, str(exception))
            return redirect(came_from)
        return render(request, "409.html", {"exception": exception}, status=409)
