"""Reads from the environment who may sign up, and the OpenID Connect provider, and says what is wrong with them."""

import os
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from reviewapp.environment import host_of

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def sign_up_is_open() -> bool:
    value = _variable("CONCORD_OPEN_SIGNUP").lower()
    if value not in ("", "0", "false", "no", "off", "1", "true", "yes", "on"):
        raise ImproperlyConfigured(f"CONCORD_OPEN_SIGNUP is “{value}”. Set it to true or false.")
    return value in ("1", "true", "yes", "on")


def oidc_provider() -> dict[str, Any]:
    """The provider as allauth describes one. Empty if there is none."""
    names = ["CONCORD_OIDC_ISSUER", "CONCORD_OIDC_CLIENT_ID", "CONCORD_OIDC_CLIENT_SECRET"]
    issuer, client_id, secret = values = [_variable(name) for name in names]
    if not any(values):
        return {}
    if missing := [name for name in names if not _variable(name)]:
        raise ImproperlyConfigured(f"OpenID Connect also needs {' and '.join(missing)}.")
    issuer = issuer.removesuffix("/.well-known/openid-configuration").rstrip("/")
    host = host_of("/".join(issuer.split("/")[:3]))
    # It is TLS that vouches for the provider's answers (OpenID Connect Core 1.0, 3.1.3.7).
    if not host or not issuer.startswith(("https://", "http://") if host in LOOPBACK else "https://"):
        raise ImproperlyConfigured(f"CONCORD_OIDC_ISSUER is “{issuer}”. Give the provider's https:// address.")
    return {
        # A subject is unique only within its issuer, so a new provider's people inherit nothing from the old one's.
        "provider_id": issuer,
        "name": _variable("CONCORD_OIDC_NAME") or "your organisation",
        "client_id": client_id,
        "secret": secret,
        "settings": {"server_url": issuer, "oauth_pkce_enabled": True},
    }
