"""Refusing a form that arrived only in part."""

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin


class CutShortMiddleware(MiddlewareMixin):
    """When a connection drops, Granian passes on what came, and Django would read half an answer as the whole."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.content_type != "application/x-www-form-urlencoded":
            return None
        if len(request.body) >= int(request.META.get("CONTENT_LENGTH") or 0):
            return None
        message = "The connection broke before the whole form arrived, so nothing was saved. Send it again."
        return HttpResponseBadRequest(message, content_type="text/plain; charset=utf-8")
