"""Reads the mail server's settings from the environment, and says what is wrong with them."""

import os
from dataclasses import dataclass
from email.utils import parseaddr

from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
# The URL itself is left out, because it may hold a password.
BAD_URL = (
    "CONCORD_EMAIL_URL must be like smtp+tls://user:password@host:587, with the user and password percent-encoded. "
    "Use smtp+tls for STARTTLS, smtp+ssl for TLS from the start, or smtp for no encryption."
)


@dataclass(frozen=True)
class MailServer:
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    use_tls: bool = False
    use_ssl: bool = False
    sender: str = "concord@localhost"


def mail_server() -> MailServer:
    """Its host is empty where no mail is sent."""
    if not (url := os.environ.get("CONCORD_EMAIL_URL", "").strip()):
        return MailServer()
    from environ import Env

    if (scheme := url.partition("://")[0]) not in PORTS:
        raise ImproperlyConfigured(BAD_URL)
    try:
        config = Env.email_url_config(url)
    except ValueError:
        raise ImproperlyConfigured(BAD_URL) from None
    if not config["EMAIL_HOST"] or config["EMAIL_FILE_PATH"]:
        raise ImproperlyConfigured(BAD_URL)
    sender = os.environ.get("CONCORD_EMAIL_FROM", "").strip()
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured(
            "CONCORD_EMAIL_URL is set, so set CONCORD_EMAIL_FROM to the sender, like Concord <concord@example.org>."
        )
    return MailServer(
        host=config["EMAIL_HOST"],
        port=config["EMAIL_PORT"] or PORTS[scheme],
        user=config["EMAIL_HOST_USER"] or "",
        password=config["EMAIL_HOST_PASSWORD"] or "",
        use_tls=bool(config.get("EMAIL_USE_TLS")),
        use_ssl=bool(config.get("EMAIL_USE_SSL")),
        sender=sender,
    )
