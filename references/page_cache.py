"""Page images and words, made when first asked for and kept in a folder of bounded size, apart from the uploads."""

import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from references.models import Document
from references.pdf_process import ask
from references.readers.reading import Unreadable

MOST_BYTES = 500_000_000
_FAILURE_SECONDS = 300  # A busy machine can fail a sound file, so a failure is not kept for ever.
_READERS = threading.BoundedSemaphore(2)  # The server's other threads stay free for answers.


class Busy(Exception):
    """As many PDFs are being read as may be at once."""


def _folder() -> Path:
    return Path(settings.MEDIA_ROOT).with_name("page-cache")


def fetch(document: Document, task: str, *arguments: int) -> bytes:
    """Raises Unreadable or Busy."""
    path = _folder() / "-".join(map(str, [document.digest, task, *arguments]))
    failure = path.with_suffix(".failed")
    with suppress(FileNotFoundError):
        os.utime(path)
        return path.read_bytes()
    with suppress(FileNotFoundError):
        if time.time() - failure.stat().st_mtime < _FAILURE_SECONDS:
            raise Unreadable(failure.read_text("utf-8"))
    if not _READERS.acquire(blocking=False):
        raise Busy
    try:
        content = ask(task, Path(document.file.path), *arguments)
    except Unreadable as error:
        _keep(failure, str(error).encode())
        raise
    finally:
        _READERS.release()
    _keep(path, content)
    return content


def _keep(path: Path, content: bytes) -> None:
    with suppress(OSError):  # On a full disk the page is still shown.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        _make_room(len(content))
        partial = path.with_suffix(f".{secrets.token_hex(4)}")
        partial.write_bytes(content)
        partial.replace(path)


def _make_room(needed: int) -> None:
    """Removes what was used longest ago."""
    files = []
    for path in _folder().iterdir():
        with suppress(FileNotFoundError):
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    excess = needed + sum(size for _, size, _ in files) - MOST_BYTES
    for _, size, path in sorted(files):
        if excess <= 0:
            break
        path.unlink(missing_ok=True)
        excess -= size


def remove_erased_pages() -> None:
    paths = list(_folder().glob("*"))
    digests = set(Document.objects.values_list("digest", flat=True))
    for path in paths:
        if path.name.partition("-")[0] not in digests:
            path.unlink(missing_ok=True)
