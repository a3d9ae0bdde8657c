"""Other programs to measure Concord against, each in an environment of its own that is kept between runs."""

import hashlib
import platform
import subprocess
import sys
import venv
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


class PeerUnavailable(Exception):
    """The message says why."""


def peer_python(name: str, *requirements: str) -> Path:
    """The interpreter of an environment with these pinned requirements, installed on first use."""
    recipe = "\n".join([sys.base_prefix, platform.python_version(), *sorted(requirements)])
    digest = hashlib.sha256(recipe.encode()).hexdigest()[:12]
    folder = user_cache_path("concord", ensure_exists=True) / f"peer-{name}-{digest}"
    python, finished = folder / "bin" / "python", folder / "finished"
    with FileLock(f"{folder}.lock"):
        if not finished.exists():
            venv.create(folder, clear=True, symlinks=True, with_pip=True)
            pip = subprocess.run([python, "-m", "pip", "install", *requirements], capture_output=True, text=True)
            if pip.returncode:
                raise PeerUnavailable(f"pip could not install {name}: {pip.stderr.strip()[-500:]}")
            finished.write_text(recipe)
    return python
