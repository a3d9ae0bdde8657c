"""Knowing a full disk, and leaving no part of a file on one."""

import errno
import shutil
import sqlite3
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

DISK_FULL = "The disk that Concord stores its data on is full. Free some space, or tell whoever runs Concord."
# What an upload must leave, so that people can go on saving answers.
RESERVE = 20 * 10**6
_LAST_BYTES = 10**6
_POSTGRESQL_DISK_FULL = "53100"


def free_bytes(folder: Path | str) -> int:
    return shutil.disk_usage(folder).free


def is_full(folder: Path) -> bool:
    return free_bytes(folder) < _LAST_BYTES


def is_for_lack_of_space(error: BaseException | None) -> bool:
    """Looks at what led to the error too, since Django wraps a driver's, and a failed rollback can follow it."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        or is_for_lack_of_space(error.__cause__ or error.__context__)
    )


class WholeFileStorage(FileSystemStorage):
    """Django's own storage keeps the part that fitted, which nothing refers to and which keeps the disk full."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            return super()._save(name, content)  # type: ignore[misc, no-any-return]
        except OSError as error:
            if is_for_lack_of_space(error):
                self.delete(name)
            raise
