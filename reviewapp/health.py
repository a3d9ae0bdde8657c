"""What a monitor can ask without signing in. It gives states only; the causes are in the log."""

import logging
import uuid
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from reviews.models import Routine

logger = logging.getLogger(__name__)

PATH = "/health/"
# A row among the routines, which every worker keeps moving forward.
WORKER_PULSE = "reviewapp.health.note_worker_alive"
WORKER_SILENCE = timedelta(minutes=1)


class HealthMiddleware(MiddlewareMixin):
    """Answers ahead of the host check and the redirect to HTTPS, since a probe calls a container by its address."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.path not in (PATH, PATH.rstrip("/")):
            return None
        vital = {"database": _state(_database), "storage": _state(_storage)}
        others = {"worker": _state(_worker) if vital["database"] == "ok" else "unknown"}
        if settings.REDIS_URL:
            others["redis"] = _state(_redis)
        status = "down" if "down" in vital.values() else "degraded" if "down" in others.values() else "ok"
        return JsonResponse(
            {"status": status, **vital, **others},
            status=503 if status == "down" else 200,
            headers={"Cache-Control": "no-store"},
        )


def note_worker_alive() -> None:
    Routine.objects.update_or_create(function=WORKER_PULSE, defaults={"due_at": timezone.now() + WORKER_SILENCE})


def _state(check: Callable[[], bool]) -> str:
    try:
        return "ok" if check() else "down"
    except Exception as error:
        logger.warning("The health check of the %s failed: %s", check.__name__.lstrip("_"), error)
        return "down"


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        return cursor.fetchone() is not None


def _storage() -> bool:
    """Writes, because a disk that is full or read-only can still be read."""
    name = f".health-{uuid.uuid4().hex}"
    try:
        return default_storage.exists(default_storage.save(name, ContentFile(b"ok")))
    finally:
        default_storage.delete(name)


def _worker() -> bool:
    return Routine.objects.filter(function=WORKER_PULSE, due_at__gt=timezone.now()).exists()


def _redis() -> bool:
    from redis import Redis

    with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as redis:
        return bool(redis.ping())
