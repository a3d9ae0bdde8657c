"""Reads the settings that come from the environment and the data directory, and says what is wrong with them."""

import os
import secrets
from pathlib import Path

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from filelock import FileLock


def data_directory() -> Path:
    chosen = os.environ.get("CONCORD_DATA_DIR") or platformdirs.user_data_dir("concord", appauthor=False)
    path = Path(chosen).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (path / "queue").mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"CONCORD_DATA_DIR: {path} cannot be used as a folder: {error.strerror}.") from error
    return path


def secret_key(path: Path) -> str:
    if key := os.environ.get("CONCORD_SECRET_KEY"):
        return key
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def site_addresses(last_served: Path) -> list[str]:
    """The addresses that people open, the one for links first: the one that is set, or those `serve` last had."""
    if address := os.environ.get("CONCORD_BASE_URL", "").strip().rstrip("/").lower():
        if not host_of(address) or not address.startswith(("http://", "https://")):
            raise ImproperlyConfigured(
                f"CONCORD_BASE_URL is “{address}”. Give an address with no path, like https://concord.example.org."
            )
        return [address]
    return (last_served.exists() and last_served.read_text().split()) or ["http://127.0.0.1:8000"]


def host_of(address: str) -> str:
    """Empty unless the address is just a scheme, a host and perhaps a port."""
    return split_domain_port(address.partition("://")[2])[0]


def postgresql_database() -> dj_database_url.DBConfig | None:
    if not (url := _service_url("CONCORD_DATABASE_URL", "postgresql", "postgres")):
        return None
    try:
        return dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError as error:
        raise ImproperlyConfigured(f"CONCORD_DATABASE_URL: {error}") from error


def redis_url() -> str:
    return _service_url("CONCORD_REDIS_URL", "redis", "rediss")


def _service_url(name: str, *schemes: str) -> str:
    url = os.environ.get(name, "").strip()
    if url and url.partition("://")[0] not in schemes:
        # The value is left out, because it may hold a password.
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    return url
