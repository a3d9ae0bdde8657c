"""Mailing notices. One is marked only after the server has taken it, so a crash can repeat a mail but not lose it."""

import logging
from datetime import timedelta
from itertools import groupby
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import get_connection
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from notices.letters import letter
from notices.models import NEVER, Mailbox, Notice, NoticeQuerySet
from notices.timing import is_batch_due, is_digest_due

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
AFTER_A_REFUSAL = timedelta(hours=1)
PASS = timedelta(seconds=10)  # Other scheduled work waits meanwhile.


def mail_notices() -> None:
    if not settings.SENDS_MAIL:
        return
    started = timezone.now()
    for user, notices in groupby(list(_unmailed()), key=lambda each: each.member.user_id):
        if timezone.now() - started > PASS:
            return
        mailbox, _ = Mailbox.objects.get_or_create(user_id=user)
        if not (_is_due(mailbox, list(notices)) and _claim(mailbox)):
            continue
        try:
            _send(mailbox)
        except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:  # The last, of an address it cannot encode.
            logger.warning("Mail to user %s was refused, and is next tried in %s: %s", user, AFTER_A_REFUSAL, error)
            Mailbox.objects.filter(pk=mailbox.pk).update(held_until=timezone.now() + AFTER_A_REFUSAL)
        except OSError as error:
            logger.warning("The mail server could not be used, so notices wait for it: %s", error)
            return


def _unmailed() -> NoticeQuerySet:
    """What someone has read in the app needs no mail. Fictional people and closed accounts are not active."""
    return (
        Notice.objects.standing()
        .unread()
        .filter(raised_at__gt=F("mailed_through"), member__user__is_active=True, member__user__email_is_unproven=False)
        .filter(member__review__example="", member__review__deleted_at=None)
        .exclude(member__user__mailbox__pace=Mailbox.Pace.NONE)
        .select_related("member__review")
        .order_by("member__user", "member__review", "pk")
    )


def _is_due(mailbox: Mailbox, notices: list[Notice]) -> bool:
    since = min(at for each in notices for at in each.times if at > max(each.read_through, each.mailed_through))
    rule = is_digest_due if mailbox.pace == Mailbox.Pace.DIGEST else is_batch_due
    return rule(waiting_since=since, mailed_at=mailbox.mailed_at, now=timezone.now())


def _claim(mailbox: Mailbox) -> bool:
    now = timezone.now()
    free = Mailbox.objects.filter(pk=mailbox.pk, mailed_at=mailbox.mailed_at, held_until__lte=now)
    return bool(free.update(held_until=now + LEASE))


def _send(mailbox: Mailbox) -> None:
    # Read again, now that no other worker can be sending them.
    if not (notices := list(_unmailed().filter(member__user=mailbox.user_id))):
        return
    # Marked before the connection closes, since a failure to say goodbye is no failure to send.
    with get_connection() as connection:
        connection.send_messages([letter(mailbox, notices)])
        with transaction.atomic():
            for each in notices:
                Notice.objects.filter(pk=each.pk).update(mailed_through=each.raised_at)
            Mailbox.objects.filter(pk=mailbox.pk).update(mailed_at=timezone.now(), held_until=NEVER)
