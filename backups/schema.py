"""What the database holds at its own migration state, which may be older or newer than the code's."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from reviews.models import User


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def models_after(migrations: Iterable[tuple[str, str]]) -> list[type[Model]]:
    """With the tables behind many-to-many fields. A migration that this version lacks is passed over."""
    loader = MigrationLoader(None)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def own_tables(migrations: list[tuple[str, str]], models: list[type[Model]]) -> list[str]:
    """Not those of another program in the same database. A newer version's are known by their apps' names."""
    known = {MigrationRecorder.Migration._meta.db_table, *(model._meta.db_table for model in models)}
    prefixes = tuple({f"{app}_" for app, _ in migrations})
    return [name for name in connection.introspection.table_names() if name in known or name.startswith(prefixes)]


def quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def holds_data() -> bool:
    """Everything else is made by somebody with an account."""
    return User._meta.db_table in connection.introspection.table_names() and User._base_manager.exists()
