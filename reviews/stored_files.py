"""Removing the files that rows let go of. No folder is ever swept, since another database may name what is in it."""

from collections.abc import Iterable

from django.apps import apps
from django.core.files.storage import Storage
from django.db import transaction
from django.db.models import FileField, Model
from django.db.models.fields.files import FieldFile

from reviews.bulk import batches


def file_fields(*models: type[Model]) -> list[FileField]:
    return [field for model in models for field in model._meta.concrete_fields if isinstance(field, FileField)]


def remove_unless_named(storage: Storage, names: Iterable[str]) -> None:
    for batch in batches(filter(None, names)):
        unnamed = set(batch)
        for field in file_fields(*apps.get_models()):
            rows = field.model._base_manager.filter(**{f"{field.name}__in": batch})
            unnamed -= set(rows.values_list(field.name, flat=True))
        for name in unnamed:
            storage.delete(name)


def remove_on_commit(file: FieldFile) -> None:
    """For a file that this transaction stops naming."""
    storage, name = file.storage, file.name or ""
    transaction.on_commit(lambda: remove_unless_named(storage, [name]), robust=True)
