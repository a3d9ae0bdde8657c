"""Putting an uploaded file in storage."""

import hashlib
from typing import Any, TypeVar

from django.core.files import File

from references.models import Document, Search

Upload = TypeVar("Upload", Document, Search)


def with_file(upload: Upload, file: "File[Any]") -> Upload:
    """Gives it the file, with its name and digest. It is not saved yet, so the copying holds no transaction open."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload.name, upload.digest = str(file.name)[:255], digest.hexdigest()
    upload.file.save("", file, save=False)
    return upload
