"""Reads the settings that come from the environment and the data directory, and says what is wrong with them."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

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


def secret(name: str) -> str:
    """The text of the file that NAME_FILE names, or else the variable NAME. Empty if neither is set."""
    if not (path := os.environ.get(f"{name}_FILE")):
        return os.environ.get(name, "")
    try:
        value = Path(path).read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "It is not UTF-8 text"
        raise ImproperlyConfigured(f"{name}_FILE: {path} cannot be read: {cause}.") from error
    if not value:
        raise ImproperlyConfigured(f"{name}_FILE: {path} is empty.")
    return value


def log_level() -> str:
    level = os.environ.get("CONCORD_LOG_LEVEL", "").strip() or "warning"
    if level.lower() not in ("debug", "info", "warning", "error"):
        raise ImproperlyConfigured(f"CONCORD_LOG_LEVEL is “{level}”. Choose debug, info, warning or error.")
    return level.upper()


def hsts_seconds() -> int:
    seconds = os.environ.get("CONCORD_HSTS_SECONDS", "").strip() or str(365 * 24 * 60 * 60)
    if not seconds.isdecimal():
        raise ImproperlyConfigured(f"CONCORD_HSTS_SECONDS is “{seconds}”. Give a whole number, or 0 to turn it off.")
    return int(seconds)


def secret_key(path: Path) -> str:
    if key := secret("CONCORD_SECRET_KEY"):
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
        database = dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError as error:
        raise ImproperlyConfigured(f"CONCORD_DATABASE_URL: {error}") from error
    database["PASSWORD"] = database["PASSWORD"] or secret("CONCORD_DATABASE_PASSWORD")
    # Without these, a database host that has vanished holds each request for minutes.
    database["OPTIONS"] = {"connect_timeout": 5, "tcp_user_timeout": 30_000, **database.get("OPTIONS", {})}
    return database


def backup_directory(data: Path) -> Path:
    return Path(os.environ.get("CONCORD_BACKUP_DIR") or data / "backups").expanduser().resolve()


def daily_backups() -> int:
    count = os.environ.get("CONCORD_DAILY_BACKUPS", "").strip() or "7"
    if not count.isdecimal():
        raise ImproperlyConfigured(f"CONCORD_DAILY_BACKUPS is “{count}”. Give the number to keep, or 0 for none.")
    return int(count)


def redis_url() -> str:
    url = _service_url("CONCORD_REDIS_URL", "redis", "rediss")
    if url and "@" not in url and (password := secret("CONCORD_REDIS_PASSWORD")):
        return url.replace("://", f"://:{quote(password, safe='')}@", 1)
    return url


def _service_url(name: str, *schemes: str) -> str:
    url = os.environ.get(name, "").strip()
    if url and url.partition("://")[0] not in schemes:
        # The value is left out, because it may hold a password.
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    return url
