"""Puts a backup in place of the installation's data, all or nothing."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from backups.archive import DATABASE, Archive, Manifest, Unusable, copy, opened
from backups.automatic import Occasion, back_up, folder_lock, prune
from backups.loading import load
from backups.making import SCRATCH_PREFIX
from backups.room import check_room
from backups.schema import holds_data
from reviews.commands import MIGRATION_LOCK, migration_lock
from reviews.deleting import renew_grace
from reviews.refusal import Refused

_IN_USE = "Another program has the database open. Stop Concord's server and workers, and try again."
_PATIENCE_SECONDS = 2
# Not the one that holds our own migration lock, whose number pg_locks gives in two halves.
_OTHER_CONNECTIONS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
    AND pid NOT IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND (classid::int8 << 32) + objid::int8 = %s)
"""


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    safety_backup: Path | None


def restore(path: Path, *, replaces: bool = False, replaces_nul: bool = False) -> Restored:
    try:
        with (
            opened(path) as archive,
            migration_lock(),
            TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=settings.DATA_DIR) as scratch,
        ):
            _check_migrations(archive)
            _check_room_for(archive.manifest)
            if holds_data() and not replaces:
                raise Refused(
                    "This installation already holds data. Add --replace to put the backup in its place: "
                    "what is here is backed up first."
                )
            database = Path(scratch) / DATABASE
            archive.extract_database(database)
            archive.check_uploads()
            with _alone(), folder_lock():
                safety, former = back_up(Occasion.RESTORE) if holds_data() else (None, None)
                _replace(archive, database, replaces_nul)
                if former:
                    for name in former.uploads.keys() - archive.manifest.uploads.keys():
                        default_storage.delete(name)
                    prune()
            return Restored(archive.manifest, safety)
    except (Unusable, Refused) as error:
        raise Refused(f"{error} Nothing was restored.") from error
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise Refused(f"{path} could not be restored: {' '.join(str(error).split())}") from error


def _replace(archive: Archive, database: Path, replaces_nul: bool) -> None:
    # SQLite can change its schema in a transaction only if foreign keys were turned off before it began.
    with ExitStack() as undo:
        with connection.constraint_checks_disabled(), transaction.atomic():
            load(database, archive.manifest, replaces_nul=replaces_nul)
            renew_grace()
            for name, content in archive.manifest.uploads.items():
                if default_storage.exists(name):
                    with default_storage.open(name) as present:
                        if copy(present) == content:
                            continue
                    default_storage.delete(name)
                else:
                    undo.callback(default_storage.delete, name)
                with archive.upload(name) as source:
                    default_storage.save(name, File(source))
        undo.pop_all()


def _check_migrations(archive: Archive) -> None:
    known = MigrationLoader(None).graph.nodes
    if unknown := [".".join(key) for key in archive.manifest.migrations if key not in known]:
        raise Refused(
            f"{archive.path} was made by Concord {archive.manifest.concord}, and needs database changes that this "
            f"version ({settings.VERSION}) lacks: {', '.join(unknown)}. Upgrade Concord, and restore it again."
        )


def _check_room_for(manifest: Manifest) -> None:
    # The unpacked copy and, with SQLite, the database and its log, which indexes make about twice as large.
    copies = 5 if connection.vendor == "sqlite" else 1
    new_uploads = (content.size for name, content in manifest.uploads.items() if not default_storage.exists(name))
    check_room(settings.DATA_DIR, copies * manifest.database.size + sum(new_uploads))


@contextmanager
def _alone() -> Iterator[None]:
    """A request or a job that began on the old data must not finish on the new. One that starts later waits."""
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                # In WAL mode every open connection holds a shared lock, so this fails even if the others are idle.
                try:
                    cursor.execute(f"PRAGMA busy_timeout={_PATIENCE_SECONDS * 1000}")
                    cursor.execute("PRAGMA locking_mode=EXCLUSIVE")
                    cursor.execute("BEGIN EXCLUSIVE")
                    cursor.execute("COMMIT")
                except OperationalError as error:
                    raise Refused(_IN_USE) from error
            else:
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while cursor.execute(_OTHER_CONNECTIONS, [MIGRATION_LOCK]).fetchone():
                    if time.monotonic() > deadline:
                        raise Refused(_IN_USE)
                    time.sleep(0.1)
        yield
    finally:
        connection.close()
