"""Scheduled work. The database says what is due, so it needs no broker, and a laptop that slept catches up."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from backups.automatic import back_up_daily
from notices.mailing import mail_notices
from notices.watching import refresh_notices
from references.page_cache import remove_erased_pages
from reviews.erasing import erase_expired_reviews
from reviews.models import Routine

logger = logging.getLogger(__name__)

# How often each is called. A call can be cut short, so each finds from stored data what is left to do.
ROUTINES: dict[Callable[[], object], timedelta] = {
    erase_expired_reviews: timedelta(hours=1),
    remove_erased_pages: timedelta(hours=1),
    refresh_notices: timedelta(seconds=5),
    mail_notices: timedelta(seconds=30),
    back_up_daily: timedelta(hours=1),
}


def run_due_routines() -> None:
    for function, interval in ROUTINES.items():
        name = f"{function.__module__}.{function.__qualname__}"
        routine, _ = Routine.objects.get_or_create(function=name)
        now = timezone.now()
        if routine.due_at > now:
            continue
        if Routine.objects.filter(pk=routine.pk, due_at=routine.due_at).update(due_at=now + interval):
            try:
                function()
            except Exception:
                logger.exception("Scheduled work %s failed, and is next tried in %s", name, interval)
