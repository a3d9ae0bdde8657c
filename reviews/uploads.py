"""Refusing a request that is too large before any of it is read. Django would spool files of any size to disk."""

import tempfile

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from reviews.disk import RESERVE, free_bytes
from reviews.refusal import no_room


class UploadLimitMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        size = int(request.META.get("CONTENT_LENGTH") or 0)  # The server has checked it.
        if request.content_type != "multipart/form-data":
            return None
        is_large = size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if is_large and not (request.user.is_authenticated and size <= settings.UPLOAD_MAX_SIZE):
            return render(request, "413.html", {"limit": settings.UPLOAD_MAX_SIZE // 10**6}, status=413)
        if size + RESERVE > min(free_bytes(settings.DATA_DIR), free_bytes(tempfile.gettempdir())):
            return no_room(request)
        return None
