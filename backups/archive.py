"""The backup file: a ZIP of a manifest, a SQLite file and the uploads. docs/backups.md describes it."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

FORMAT = 1
MANIFEST, DATABASE, UPLOADS = "concord-backup.json", "database.sqlite3", "uploads"
_LARGEST_MANIFEST = 200 * 10**6
# What reading a ZIP raises for bad bytes. RuntimeError covers a flipped bit that claims encryption.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Unusable(Exception):
    """A file that cannot be restored. The message names the cause."""


class Content(msgspec.Struct, frozen=True):
    size: int
    sha256: str


class _Versioned(msgspec.Struct):
    """All that every format promises."""

    format: int
    concord: str


class Manifest(_Versioned):
    made_at: datetime
    migrations: list[tuple[str, str]]
    last_ids: dict[str, int]
    database: Content
    uploads: dict[str, Content]
    missing_uploads: list[str]
    uploads_are: Literal["inside", "beside"]


def copy(source: IO[bytes], target: IO[bytes] | None = None) -> Content:
    """Says what `source` held, and writes it to `target` if there is one."""
    digest, size = hashlib.sha256(), 0
    while block := source.read(2**20):
        digest.update(block)
        size += len(block)
        if target:
            target.write(block)
    return Content(size, digest.hexdigest())


def beside(backup: Path, content: Content) -> Path:
    """Where the backups of one folder share an upload."""
    return backup.parent / UPLOADS / content.sha256


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as zipped:
            return MANIFEST in zipped.namelist()
    except _DAMAGE:
        return False


class Archive:
    def __init__(self, path: Path, zipped: ZipFile) -> None:
        self.path, self._zipped = path, zipped
        self.manifest = self._read_manifest()

    def extract_database(self, target: Path) -> None:
        with target.open("wb") as file:
            self._check(DATABASE, self.manifest.database, self._open(DATABASE), file)

    def check_uploads(self) -> None:
        for name, content in self.manifest.uploads.items():
            self._check(f"the upload {name}", content, self.upload(name))

    def upload(self, name: str) -> IO[bytes]:
        if self.manifest.uploads_are == "inside":
            return self._open(f"{UPLOADS}/{name}")
        shared = beside(self.path, self.manifest.uploads[name])
        if not shared.is_file():
            raise Unusable(
                f"{self.path} is an automatic backup, and needs the folder “{UPLOADS}” that lay beside it. "
                f"{shared} is missing."
            )
        return shared.open("rb")

    def _open(self, member: str) -> IO[bytes]:
        try:
            if self._zipped.getinfo(member).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise self._damaged(f"{member} is compressed in a way that Concord never uses")
            return self._zipped.open(member)
        except (KeyError, *_DAMAGE) as error:
            raise self._damaged(f"{member} cannot be found in it") from error

    def _check(self, what: str, expected: Content, source: IO[bytes], target: IO[bytes] | None = None) -> None:
        try:
            with source:
                found = copy(source, target)
        except (BadZipFile, zlib.error, EOFError):
            found = None
        if found != expected:
            raise self._damaged(f"{what} does not match its checksum")

    def _read_manifest(self) -> Manifest:
        if MANIFEST not in self._zipped.namelist():
            raise Unusable(f"{self.path} is a ZIP file, but not a Concord backup: it holds no {MANIFEST}.")
        try:
            with self._open(MANIFEST) as file:
                text = file.read(_LARGEST_MANIFEST)
            version = msgspec.json.decode(text, type=_Versioned)
            if version.format > FORMAT:
                raise Unusable(
                    f"{self.path} was made by Concord {version.concord}, in backup format {version.format}. "
                    f"This version reads up to format {FORMAT}. Upgrade Concord, and restore it again."
                )
            manifest = msgspec.json.decode(text, type=Manifest)
        except (msgspec.DecodeError, *_DAMAGE) as error:
            raise self._damaged(f"its manifest cannot be read ({error})") from error
        for name, content in manifest.uploads.items():
            if not is_safe(name) or not re.fullmatch("[0-9a-f]{64}", content.sha256):
                raise Unusable(f"{self.path} names an upload with an unsafe path: {name!r}.")
        sizes = {each.filename: each.file_size for each in self._zipped.infolist()}
        if sizes.get(DATABASE) != manifest.database.size:
            raise self._damaged(f"{DATABASE} is missing, or is not of the size that its manifest gives")
        return manifest

    def _damaged(self, how: str) -> Unusable:
        return Unusable(f"{self.path} is damaged: {how}. Use another copy.")


def is_safe(name: str) -> bool:
    """Whether it stays inside the uploads folder, on any system."""
    return not re.search(r"[\\:\x00]", name) and all(part.strip(". ") for part in name.split("/"))


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Unusable(f"{path} cannot be read: {error.strerror}.") from error
    with file:
        start = file.read(4)
        try:
            zipped = ZipFile(file)
        except _DAMAGE as error:
            if start == b"PK\x03\x04":
                raise Unusable(f"{path} is cut short or damaged. Copy it again.") from error
            what = "not a Concord backup, which is a ZIP file made by `concord backup`" if start else "empty"
            raise Unusable(f"{path} is {what}.") from error
        with zipped:
            yield Archive(path, zipped)
