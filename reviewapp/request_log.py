"""One log line a request. It holds no query string, form or token, since those can sign in or give an answer away."""

import logging
import time
from collections.abc import Callable

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse

from reviewapp.log_paths import printable_path

logger = logging.getLogger(__name__)


class RequestLogMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = self.get_response(request)
        # Static files and health checks would drown the rest.
        level = logging.INFO if request.resolver_match or response.status_code >= 400 else logging.DEBUG
        if logger.isEnabledFor(level):
            session = getattr(request, "session", None)
            known = session is not None and session.accessed and response.status_code != 503
            logger.log(
                level,
                "%s %s %d %.0fms user=%s",
                request.method,
                printable_path(request),
                response.status_code,
                (time.perf_counter() - started) * 1000,
                request.session.get(SESSION_KEY, "-") if known else "-",
            )
        return response
