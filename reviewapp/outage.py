"""The page for an error that nothing caught, which tells a service that is away from a fault in Concord."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, wherever that was raised: most come from reading the session."""
    from redis import ConnectionError, TimeoutError

    if isinstance(sys.exception(), OperationalError | InterfaceError):
        heading = "Concord cannot use its database just now"
    elif isinstance(sys.exception(), ConnectionError | TimeoutError):
        heading = "Concord cannot reach Redis just now"
    else:
        return defaults.server_error(request)
    headers = {"Retry-After": "10", "Cache-Control": "no-store"}
    if "HX-Request" in request.headers:
        text = f"{heading}. Try again in a minute."
        return HttpResponse(text, status=503, content_type="text/plain; charset=utf-8", headers=headers)
    # Without the request, whose user is in the database.
    return HttpResponse(render_to_string("503.html", {"heading": heading}), status=503, headers=headers)
