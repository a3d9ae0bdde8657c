"""Having a PDF read in a process of its own, so that no file can crash or hold up the server or the worker."""

import os
import subprocess
import sys
from pathlib import Path

from references.readers.reading import Unreadable

SECONDS = {"front": 10, "sizes": 10, "image": 10, "words": 15}  # By task.
MOST_BYTES = 2**30
MOST_PAGES = 2000
REFUSED = 3  # The exit status that goes with a message for the reviewer.
_REMEDY = "Print it to a new PDF, and upload that."


def ask(task: str, path: Path, *arguments: int) -> bytes:
    """The result of one of references.pdf_child's tasks. Raises Unreadable."""
    if not path.is_file():
        raise Unreadable("The file is missing from the data folder.")
    try:
        child = subprocess.run(
            [sys.executable, "-m", "references.pdf_child", task, str(path.resolve()), *map(str, arguments)],
            cwd=Path(__file__).parent.parent,
            env={name: value for name, value in os.environ.items() if not name.startswith("CONCORD_")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS[task],
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"Reading it took over {SECONDS[task]} seconds, so it may be damaged. {_REMEDY}") from error
    if child.returncode == REFUSED and child.stdout:
        raise Unreadable(child.stdout.decode())
    if child.returncode:
        raise Unreadable(f"It is damaged, or needs more memory than a PDF is allowed. {_REMEDY}")
    return child.stdout
