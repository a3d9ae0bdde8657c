"""The real settings, on a scratch data directory."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="concord-tests-", ignore_cleanup_errors=True)
os.environ["CONCORD_DATA_DIR"] = _scratch.name
os.environ.pop("CONCORD_BASE_URL", None)

from reviewapp.settings import *  # noqa: E402, F403
from reviewapp.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_TASK_ALWAYS_EAGER = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: an in-memory database has neither WAL nor locks.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
