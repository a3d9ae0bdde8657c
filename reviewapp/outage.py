"""The page for an error that nothing caught, which tells a database that is away from a fault in Concord."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

HEADING = "Concord cannot use its database just now"


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, wherever that was raised: most come from the session."""
    if not isinstance(sys.exception(), OperationalError | InterfaceError):
        return defaults.server_error(request)
    headers = {"Retry-After": "10", "Cache-Control": "no-store"}
    if "HX-Request" in request.headers:
        text = f"{HEADING}. Try again in a minute."
        return HttpResponse(text, status=503, content_type="text/plain; charset=utf-8", headers=headers)
    # Without the request, whose user is in the database.
    return HttpResponse(render_to_string("503.html", {"heading": HEADING}), status=503, headers=headers)
