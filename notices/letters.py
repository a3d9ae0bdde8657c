"""The mail that tells one person of their notices."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from exports.text import counted
from notices.models import Mailbox, Notice
from notices.preferences import stop_path

SUBJECT_LENGTH = 120


def letter(mailbox: Mailbox, notices: list[Notice]) -> EmailMessage:
    user, is_digest = mailbox.user, mailbox.pace == Mailbox.Pace.DIGEST
    news = str(notices[0]) if len(notices) == 1 else counted(len(notices), "notice")
    subject = " ".join(f"[Concord] {'Daily digest: ' if is_digest else ''}{news}".split())
    stop = settings.BASE_URL + stop_path(user)
    context = {"user": user, "notices": notices, "is_digest": is_digest, "site": settings.BASE_URL, "stop": stop}
    # The same for a second try at the same news, so that a mail program can tell that it is a copy.
    name = salted_hmac("notices.letter", repr([(each.pk, each.raised_at) for each in notices])).hexdigest()
    headers = {
        "Message-ID": f"<{name}@{urlsplit(settings.BASE_URL).hostname}>",
        "List-Unsubscribe": f"<{stop}>",
        "Auto-Submitted": "auto-generated",  # RFC 3834: it gets no out-of-office reply.
    }
    body = render_to_string("notices/letter.txt", context)
    return EmailMessage(Truncator(subject).chars(SUBJECT_LENGTH), body, to=[user.email], headers=headers)
