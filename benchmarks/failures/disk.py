"""A small disk of the drill's own, which it can really fill."""

import errno
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from django.db import connection, connections

SPARE_BYTES = 400 * 10**6


@contextmanager
def small_disk(folder: Path) -> Iterator[bool]:
    """Puts the folder on a tmpfs. Gives False where that cannot be mounted, which takes root on Linux."""
    connections.close_all()
    size = SPARE_BYTES + sum(each.stat().st_size for each in folder.rglob("*"))
    with TemporaryDirectory() as aside:
        shutil.copytree(folder, aside, dirs_exist_ok=True)
        mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", str(folder)]
        if is_mounted := not subprocess.run(mount, capture_output=True).returncode:
            shutil.copytree(aside, folder, dirs_exist_ok=True)
    try:
        yield is_mounted
    finally:
        connections.close_all()
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def shrink_log() -> None:
    """Or small writes would go on fitting in the spare room of SQLite's log. It waits for anyone who is writing."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            while cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                sleep(0.05)


@contextmanager
def nearly_filled(folder: Path) -> Iterator[None]:
    """So that filling the rest is too quick for a job to finish meanwhile."""
    ballast = folder / "early-ballast"
    ballast.write_bytes(bytes(max(0, shutil.disk_usage(folder).free - SPARE_BYTES // 8)))
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    """It is kept full, since work that fails, such as a daily backup, gives back the room that it took."""
    if not folder.is_mount():
        raise RuntimeError(f"{folder} is not on a disk of its own.")
    ballast, is_over = folder / "ballast", threading.Event()

    def fill() -> None:
        with ballast.open("ab", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**22))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def keep_full() -> None:
        while not is_over.wait(0.05):
            fill()

    fill()
    keeper = threading.Thread(target=keep_full)
    keeper.start()
    try:
        yield
    finally:
        is_over.set()
        keeper.join()
        ballast.unlink()
