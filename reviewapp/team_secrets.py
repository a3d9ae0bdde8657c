"""Writes the team server's secrets, before its other services start. It runs without Django's settings."""

import os
import secrets
import sys
from pathlib import Path


def write_secrets(folder: Path, data: Path) -> None:
    """Each is the value that the operator set, or else the one already in use, or else a new one."""
    _settle(folder / "database-password", os.environ.get("CONCORD_DATABASE_PASSWORD"), mode=0o640)
    password = _settle(folder / "redis-password", os.environ.get("CONCORD_REDIS_PASSWORD"), mode=0o640)
    escaped = "".join(f"\\x{byte:02x}" for byte in password.encode())
    _write(folder / "redis.conf", f'requirepass "{escaped}"\n', mode=0o640)
    key = os.environ.get("CONCORD_SECRET_KEY") or _stored(folder / "secret-key") or _stored(data / "secret-key")
    _settle(folder / "secret-key", key, mode=0o600)


def _settle(path: Path, chosen: str | None, *, mode: int) -> str:
    value = (chosen or "").strip() or _stored(path) or secrets.token_urlsafe(50)
    _write(path, value, mode=mode)
    return value


def _stored(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


def _write(path: Path, text: str, *, mode: int) -> None:
    """Whole or not at all: a password that a crash cut short would lock Concord out of its database."""
    if _stored(path) == text:
        return
    draft = path.with_suffix(".draft")
    with draft.open("w", encoding="utf-8") as file:
        draft.chmod(mode)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


if __name__ == "__main__":
    write_secrets(*map(Path, sys.argv[1:]))
