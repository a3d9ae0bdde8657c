"""Rebuilds the database from a backup's SQLite file, inside the caller's transaction."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import CharField, DurationField, Field, FileField, JSONField, Model

from backups.archive import Manifest
from backups.dumping import LEFT_OUT
from backups.schema import applied_migrations, models_after, own_tables, quoted
from reviews.refusal import Refused

# JSON's escape for NUL, unless its backslash is itself escaped.
_JSON_NUL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


def load(path: Path, manifest: Manifest, *, replaces_nul: bool) -> None:
    _drop_tables()
    _migrate(manifest.migrations)
    models = [model for model in models_after(manifest.migrations) if model._meta.db_table not in LEFT_OUT]
    # A migration may have added rows, which the backup holds too.
    tables = [model._meta.db_table for model in models]
    # To cascade on SQLite, Django uses a cached map of the keys, which may be of the tables that were just dropped.
    cascades = connection.vendor == "postgresql"
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables, allow_cascade=cascades))
    with closing(sqlite3.connect(path)) as source:
        for model in models:
            _copy_table(source, model, replaces_nul)
    for model in models:
        _continue_ids(model, manifest.last_ids.get(model._meta.db_table, 0))
    connection.check_constraints()
    _migrate(None)
    emit_post_migrate_signal(0, False, connection.alias)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _drop_tables() -> None:
    migrations = applied_migrations()
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in own_tables(migrations, models_after(migrations)):
            cursor.execute(f"DROP TABLE {quoted(table)}{cascade}")


def _migrate(wanted: list[tuple[str, str]] | None) -> None:
    """Applies those migrations, or all that are left."""

    def settle(action: str, *_: object) -> None:
        # PostgreSQL will not alter a table whose deferred checks are waiting.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    graph = executor.loader.graph
    targets = graph.leaf_nodes()
    plan = executor.migration_plan(targets)
    if wanted is not None:
        plan = [(each, backwards) for each, backwards in plan if (each.app_label, each.name) in wanted]
    executor.migrate(targets, plan)


def _copy_table(source: sqlite3.Connection, model: type[Model], replaces_nul: bool) -> None:
    table = model._meta.db_table
    fields = [field for field in model._meta.local_fields if field.concrete and not field.generated]
    columns = quoted(*(str(field.column) for field in fields))
    # Brackets, because SQLite reads a quoted name that it lacks as text.
    rows = source.execute(f"SELECT {', '.join(f'[{field.column}]' for field in fields)} FROM {quoted(table)}")
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            # The driver's own, since Django's holds on to every row of an iterator.
            marks = ", ".join("?" * len(fields))
            connection.connection.executemany(f"INSERT INTO {quoted(table)} ({columns}) VALUES ({marks})", rows)
        else:
            with cursor.copy(f"COPY {quoted(table)} ({columns}) FROM STDIN") as copy:
                for row in _for_postgresql(rows, table, fields, replaces_nul):
                    copy.write_row(row)


def _for_postgresql(
    rows: Iterable[tuple[Any, ...]], table: str, fields: list["Field[Any, Any]"], replaces_nul: bool
) -> Iterator[list[Any]]:
    """It reads SQLite's spelling of every type but a duration. Text that it cannot hold is refused by name."""
    durations = [place for place, field in enumerate(fields) if isinstance(field, DurationField)]
    limits = [field.max_length if isinstance(field, CharField | FileField) else None for field in fields]
    is_json = [isinstance(field, JSONField) for field in fields]

    def refusal(row: list[Any], place: int, fault: str) -> Refused:
        key = next((value for value, field in zip(row, fields, strict=True) if field.primary_key), "?")
        return Refused(f"In {table}, row {key}, “{fields[place].column}” {fault}")

    for row in map(list, rows):
        for place, value in enumerate(row):
            if type(value) is not str:
                continue
            if _JSON_NUL.search(value) if is_json[place] else "\0" in value:
                if not replaces_nul:
                    advice = "Add --replace-nul to store each as “\ufffd”."
                    raise refusal(row, place, f"holds a NUL character, which PostgreSQL cannot store. {advice}")
                row[place] = _JSON_NUL.sub(r"\1\\ufffd", value) if is_json[place] else value.replace("\0", "\ufffd")
            if (limit := limits[place]) and len(value) > limit:
                advice = "Shorten it where the backup was made, and back up again."
                raise refusal(row, place, f"has {len(value):,} characters, and PostgreSQL holds {limit:,}. {advice}")
        for place in durations:
            if row[place] is not None:
                row[place] = timedelta(microseconds=row[place])
        yield row


def _continue_ids(model: type[Model], last: int) -> None:
    if not (field := model._meta.auto_field):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT MAX({quoted(str(field.column))}) FROM {quoted(table)}")
        if not (last := max(last, cursor.fetchone()[0] or 0)):
            return
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [quoted(table), field.column, last])
