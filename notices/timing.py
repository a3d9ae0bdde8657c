"""When a reminder is raised, and when mail goes. All times are UTC."""

from datetime import UTC, date, datetime, time, timedelta

GATHERING = timedelta(minutes=2)  # So that a lead's run of changes makes one mail.
BETWEEN_MAILS = timedelta(minutes=15)
DIGEST_AT = time(7, tzinfo=UTC)
DAYS_OF_WARNING = 3


def latest_reminder(due: date, today: date) -> datetime | None:
    """Three days before, on the day, the day after, and then weekly."""
    late = (today - due).days
    if late < -DAYS_OF_WARNING:
        return None
    offset = -DAYS_OF_WARNING if late < 0 else 0 if late == 0 else late - (late - 1) % 7
    return datetime.combine(due + timedelta(days=offset), time(tzinfo=UTC))


def is_batch_due(*, waiting_since: datetime, mailed_at: datetime, now: datetime) -> bool:
    return now >= max(waiting_since + GATHERING, mailed_at + BETWEEN_MAILS)


def is_digest_due(*, waiting_since: datetime, mailed_at: datetime, now: datetime) -> bool:
    todays = datetime.combine(now.date(), DIGEST_AT)
    return max(waiting_since, mailed_at) < (todays if todays <= now else todays - timedelta(days=1))
