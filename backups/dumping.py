"""Copies one moment of either database into a SQLite file, while others go on writing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import FileField, Model

from backups.schema import applied_migrations, models_after, own_tables, quoted

# A session would let whoever reads the backup sign in. The migrations are in the manifest.
LEFT_OUT = {"django_session", "django_migrations"}
# As Django stores each in SQLite, except that a decimal stays text and so keeps every digit.
_AS_SQLITE: dict[type, Callable[[Any], object]] = {
    datetime: lambda value: str(value.astimezone(UTC).replace(tzinfo=None)),
    date: str,
    time: str,
    timedelta: lambda value: value // timedelta(microseconds=1),
    Decimal: str,
    UUID: lambda value: value.hex,
}


@dataclass(frozen=True)
class Dump:
    migrations: list[tuple[str, str]]
    last_ids: dict[str, int]
    uploads: set[str]


def dump(path: Path) -> Dump:
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as target, _one_moment():
        target.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
        migrations = applied_migrations()
        models = models_after(migrations)
        tables = [table for table in own_tables(migrations, models) if table not in LEFT_OUT]
        for table in tables:
            columns = _columns(table)
            # Columns of no type, so that SQLite converts nothing.
            target.execute(f"CREATE TABLE {quoted(table)} ({quoted(*columns)})")
            marks = ", ".join("?" * len(columns))
            target.executemany(f"INSERT INTO {quoted(table)} VALUES ({marks})", _rows(table, columns))
        target.commit()
        return Dump(migrations, _last_ids(tables), set(_uploads(target, models)))


@contextmanager
def _one_moment() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # `atomic` would take the write lock, and hold up every save.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.connection.rollback()


def _columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {quoted(table)} LIMIT 0")
        return [column[0] for column in cursor.description]


def _rows(table: str, columns: list[str]) -> Iterator[Any]:
    with connection.chunked_cursor() as cursor:
        if connection.vendor == "sqlite":
            # A unary plus hides the column's type, so the value comes as it is stored.
            cursor.execute(f"SELECT {', '.join(f'+{quoted(each)}' for each in columns)} FROM {quoted(table)}")
            yield from cursor
        else:
            cursor.execute(f"SELECT {quoted(*columns)} FROM {quoted(table)}")
            for row in cursor:
                yield [convert(each) if (convert := _AS_SQLITE.get(type(each))) else each for each in row]


def _last_ids(tables: list[str]) -> dict[str, int]:
    """The history names deleted things by id, so an id must not be given out again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
            return {table: last for table, last in cursor.fetchall() if table in tables and last}
        found = {}
        for table in tables:
            for sequence in connection.introspection.get_sequences(cursor, table):
                cursor.execute(f"SELECT last_value FROM {quoted(sequence['name'])} WHERE is_called")
                if row := cursor.fetchone():
                    found[table] = row[0]
        return found


def _uploads(database: sqlite3.Connection, models: list[type[Model]]) -> Iterator[str]:
    for model in models:
        for field in model._meta.local_fields:
            if isinstance(field, FileField):
                # Not a quoted column, which SQLite reads as text if a newer version has renamed it.
                rows = database.execute(f"SELECT [{field.column}] FROM {quoted(model._meta.db_table)}")
                yield from (name for (name,) in rows if name)
