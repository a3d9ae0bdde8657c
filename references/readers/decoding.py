"""A file's bytes as text."""

from pathlib import Path
from typing import TextIO

from charset_normalizer import from_path

from references.readers.reading import Unreadable


def open_text(path: Path) -> TextIO:
    """Every kind of line end becomes a line feed. A byte-order mark can remain."""
    match = from_path(
        path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Unreadable(
            "This is not text in UTF-8, UTF-16 or Windows-1252, or it is damaged or cut short. Export it again."
        )
    return path.open(encoding=match.encoding)
