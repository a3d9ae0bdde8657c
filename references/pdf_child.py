"""The only program that opens a PDF. It does one task within its limits, writes the result, and ends."""

import sys
from contextlib import suppress

import msgspec

from references.pdf_process import MOST_BYTES, REFUSED, SECONDS
from references.readers.reading import Unreadable


def _limit_itself() -> None:
    if sys.platform == "win32":
        return
    import resource

    # The processor's limit ends this even if its parent was killed.
    limits = {resource.RLIMIT_AS: MOST_BYTES, resource.RLIMIT_CPU: 2 * max(SECONDS.values()), resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # It is lower already, or macOS refuses it.
            resource.setrlimit(kind, (most, most))


def _result(task: str, path: str, *arguments: str) -> bytes:
    from references import pdf_pages, pdf_reading

    with pdf_reading.opened(path) as pdf:
        if task == "image":
            return pdf_pages.image(pdf, *map(int, arguments))
        read = {"front": pdf_reading.front, "sizes": pdf_pages.sizes, "words": pdf_pages.words}[task]
        return msgspec.json.encode(read(pdf))


if __name__ == "__main__":
    _limit_itself()
    try:
        sys.stdout.buffer.write(_result(*sys.argv[1:]))
    except Unreadable as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(REFUSED)
