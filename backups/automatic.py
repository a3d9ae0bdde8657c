"""The backups that an installation makes of itself, and how many it keeps."""

import shutil
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from backups.archive import UPLOADS, Manifest, Unusable, opened
from backups.making import SCRATCH_PREFIX, make_backup
from backups.schema import holds_data
from reviews.refusal import Refused

KEPT_OF_OTHER_OCCASIONS = 3
_STAMP = "%Y%m%dT%H%M%S.%fZ"


class Occasion(StrEnum):
    DAILY = "daily"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


def back_up_daily() -> None:
    """Called more often than daily, so that a failure is soon tried again."""
    if not settings.DAILY_BACKUPS or not holds_data():
        return
    with folder_lock():
        now = timezone.now()
        if not any(now - timedelta(days=1) < made <= now for made in _made(Occasion.DAILY).values()):
            back_up(Occasion.DAILY)
            prune()


def back_up_before_migrating() -> None:
    if not settings.DAILY_BACKUPS or not holds_data():
        return
    with folder_lock():
        earlier = _made(Occasion.MIGRATION)
        _, manifest = back_up(Occasion.MIGRATION)
        # A migration that fails at every start must not push out the backups of earlier versions.
        for path in list(earlier)[-1:]:
            if (last := _manifest(path)) and last.database == manifest.database:
                path.unlink()
        prune()


def folder_lock() -> BaseFileLock:
    """Held around `back_up` and `prune`, so that no upload is pruned before its backup names it."""
    try:
        settings.BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refused(f"{settings.BACKUP_DIR} cannot be used as the folder for backups: {error.strerror}.") from error
    return FileLock(settings.BACKUP_DIR / ".lock")


def back_up(occasion: Occasion) -> tuple[Path, Manifest]:
    # Left by a process that was killed. One from today may be a `backup` command at work.
    for scratch in settings.BACKUP_DIR.glob(f"{SCRATCH_PREFIX}*"):
        if timezone.now().timestamp() - scratch.stat().st_mtime > timedelta(days=1).total_seconds():
            shutil.rmtree(scratch)
    path = settings.BACKUP_DIR / f"{occasion}-{timezone.now():{_STAMP}}.zip"
    return path, make_backup(path, shares_uploads=True)


def prune() -> None:
    for occasion in Occasion:
        kept = settings.DAILY_BACKUPS if occasion is Occasion.DAILY else KEPT_OF_OTHER_OCCASIONS
        for path in list(_made(occasion))[:-kept]:
            path.unlink()
    needed: set[str] = set()
    for path in settings.BACKUP_DIR.glob("*.zip"):
        if manifest := _manifest(path):
            needed |= {content.sha256 for content in manifest.uploads.values()}
        elif path.name.startswith(tuple(Occasion)):
            return  # Perhaps a newer version's, which may need any of them.
    for shared in (settings.BACKUP_DIR / UPLOADS).glob("[0-9a-f]" * 64):
        if shared.name not in needed:
            shared.unlink()


def _made(occasion: Occasion) -> dict[Path, datetime]:
    """Oldest first. A file that somebody has renamed is theirs to keep."""
    found = {}
    for path in sorted(settings.BACKUP_DIR.glob(f"{occasion}-*.zip")):
        try:
            found[path] = datetime.strptime(path.stem, f"{occasion}-{_STAMP}").replace(tzinfo=UTC)
        except ValueError:
            continue
    return found


def _manifest(path: Path) -> Manifest | None:
    try:
        with opened(path) as archive:
            return archive.manifest
    except Unusable:
        return None
