"""Refusing a request that is too large before any of it is read. Django would spool files of any size to disk."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin


class UploadLimitMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        size = int(request.META.get("CONTENT_LENGTH") or 0)  # The server has checked it.
        if request.content_type != "multipart/form-data" or size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
        if request.user.is_authenticated and size <= settings.UPLOAD_MAX_SIZE:
            return None
        return render(request, "413.html", {"limit": settings.UPLOAD_MAX_SIZE // 10**6}, status=413)
