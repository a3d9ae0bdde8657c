"""Writes a backup, whole or not at all."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.utils import timezone

from backups.archive import DATABASE, FORMAT, MANIFEST, UPLOADS, Content, Manifest, beside, copy, is_backup
from backups.dumping import Dump, dump
from backups.room import check_room, database_size
from reviews.refusal import Refused

SCRATCH_PREFIX = ".concord-unfinished-"
_MOST_ATTEMPTS = 5


def make_backup(path: Path, *, shares_uploads: bool = False) -> Manifest:
    """With `shares_uploads`, the uploads go in a folder beside it, once for all the backups there."""
    try:
        path = path.resolve()
        if path.is_dir():
            raise Refused(f"{path} is a folder. Give a file's name, such as {path / 'concord-backup.zip'}.")
        if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
            raise Refused(f"{path} exists and is not a Concord backup, so it was left alone. Choose another name.")
        with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=path.parent) as folder:
            scratch = Path(folder)
            with _whole(path, scratch) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
                return _fill(zipped, scratch, path if shares_uploads else None)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error).partition("\n")[0]
        raise Refused(f"The backup {path} could not be made: {cause}.") from error


def _fill(zipped: ZipFile, scratch: Path, sharer: Path | None) -> Manifest:
    made_at = timezone.now()
    dumped, uploads = _dump_with_uploads(zipped, scratch, sharer)
    with (scratch / DATABASE).open("rb") as source, zipped.open(DATABASE, "w", force_zip64=True) as target:
        database = copy(source, target)
    manifest = Manifest(
        format=FORMAT,
        concord=settings.VERSION,
        made_at=made_at,
        migrations=dumped.migrations,
        last_ids=dumped.last_ids,
        database=database,
        uploads=uploads,
        missing_uploads=sorted(dumped.uploads - uploads.keys()),
        uploads_are="beside" if sharer else "inside",
    )
    zipped.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _dump_with_uploads(zipped: ZipFile, scratch: Path, sharer: Path | None) -> tuple[Dump, dict[str, Content]]:
    """An upload never changes, but can be deleted after the dump. One that the next dump still names was lost."""
    kept: dict[str, Content] = {}
    missing: set[str] = set()
    for _ in range(_MOST_ATTEMPTS):
        check_room(scratch.parent, database_size())
        dumped = dump(scratch / DATABASE)
        for name in sorted(dumped.uploads - kept.keys()):
            try:
                source = default_storage.open(name)
            except FileNotFoundError:
                continue
            with source:
                if sharer:
                    kept[name] = _share(source, sharer, scratch)
                else:
                    check_room(scratch.parent, source.size)
                    kept[name] = _pack(source, zipped, name)
        missing, earlier = dumped.uploads - kept.keys(), missing
        if missing <= earlier:
            return dumped, {name: content for name, content in kept.items() if name in dumped.uploads}
    raise Refused("Uploads kept being deleted while the backup was made. Try again in a minute.")


def _pack(source: IO[bytes], zipped: ZipFile, name: str) -> Content:
    # A ZipInfo is stored as it is, and PDFs are compressed already.
    with zipped.open(ZipInfo(f"{UPLOADS}/{name}"), "w", force_zip64=True) as target:
        return copy(source, target)


def _share(source: IO[bytes], backup: Path, scratch: Path) -> Content:
    content = copy(source)
    shared = beside(backup, content)
    if shared.exists():
        with shared.open("rb") as earlier:
            if copy(earlier) == content:
                return content
    check_room(backup.parent, content.size)
    shared.parent.mkdir(mode=0o700, exist_ok=True)
    source.seek(0)
    with _whole(shared, scratch) as target:
        return copy(source, target)


@contextmanager
def _whole(path: Path, scratch: Path) -> Iterator[IO[bytes]]:
    """A private file that takes its name only once all of it is on the disk."""
    unfinished = scratch / f"{path.name}.part"
    unfinished.touch(mode=0o600)
    with unfinished.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)
