from datetime import datetime

from django.db.models import F

from notices.models import NoticeQuerySet


def mark_read(notices: NoticeQuerySet, *, shown_at: datetime) -> None:
    """One that has had news since the page was shown stays unread."""
    notices.unread().filter(raised_at__lte=shown_at).update(read_through=F("raised_at"))
