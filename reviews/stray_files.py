"""Removing stored files that no row names any more."""

import posixpath
from collections.abc import Iterable
from datetime import timedelta

from django.apps import apps
from django.core.files.storage import Storage
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField, Model
from django.utils import timezone

from reviews.bulk import batches

MARGIN = timedelta(days=7)  # A file is stored before its row is.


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


def remove_stray_files() -> None:
    """Only in the folders that uploads go to, and only what is newer than this database.

    An older file belongs to another database, as when a data folder is pointed at an empty PostgreSQL.
    """
    earliest, latest = MigrationRecorder.Migration.objects.earliest("applied").applied, timezone.now() - MARGIN
    for field in file_fields(*apps.get_models()):
        storage, named = field.storage, set(field.model._base_manager.values_list(field.name, flat=True))
        folders = {posixpath.dirname(name) for name in named if name} | {str(field.model._meta.model_name)}
        for folder in filter(storage.exists, folders - {""}):
            stray = {posixpath.join(folder, name) for name in storage.listdir(folder)[1]} - named
            remove_unless_named(
                storage, [name for name in stray if earliest < storage.get_modified_time(name) < latest]
            )
