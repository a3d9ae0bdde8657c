"""A file's bytes as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from references.readers.limits import MAX_FILE_BYTES
from references.readers.reading import Unreadable

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Every kind of line end becomes a line feed."""
    # All of the file counts, since its first accent can come at the very end.
    encoding = chardet.detect(path.read_bytes(), max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("This is not an export: it is not text, or it is damaged. Export the records again.")
    try:
        with path.open(encoding=encoding) as text:
            yield text
    except UnicodeError as error:
        raise Unreadable(
            f"This file is cut short or damaged: part of it is not {encoding} text. Export it again, as UTF-8."
        ) from error
