"""Saving an export to a file, whole or not at all."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory


class Unwritable(Exception):
    """Its message names the file and the cause."""


def save(chunks: Iterable[bytes], path: Path) -> None:
    """Writes beside the file and then renames, so that a failure leaves whatever was there."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".concord-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.writelines(chunks)
            draft.replace(path)
    except OSError as error:
        cause = error.strerror if path.parent.is_dir() else f"there is no folder {path.parent}"
        raise Unwritable(f"{path} cannot be written: {cause}.") from error
