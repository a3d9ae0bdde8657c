"""Writing many rows in short transactions.

The ORM's bulk methods prepare each value while the transaction is open, and SQLite has one writer at a time. These
hold it about a tenth as long, so that people can go on saving during an import.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Field, Model

BATCH = 500
T = TypeVar("T")
_PLAIN = (str, int, float, type(None))


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row has a value for each name. The other fields get their defaults."""
    fields = _fields(model, names)
    others = [each for each in model._meta.concrete_fields if each not in fields and not each.primary_key]
    defaults = [each.get_default() for each in others]
    columns = ", ".join(_quoted(each.column) for each in fields + others)
    sql = f"INSERT INTO {_quoted(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields + others))})"
    _execute(sql, fields + others, ((*row, *defaults) for row in rows))


def update_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row has a value for each name, and then its id."""
    fields = _fields(model, names)
    changes = ", ".join(f"{_quoted(each.column)} = %s" for each in fields)
    _execute(f"UPDATE {_quoted(model._meta.db_table)} SET {changes} WHERE id = %s", [*fields, model._meta.pk], rows)


def _fields(model: type[Model], names: Sequence[str]) -> list["Field[Any, Any]"]:
    by_name = {each.name: each for each in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _execute(sql: str, fields: Sequence["Field[Any, Any]"], rows: Iterable[Sequence[Any]]) -> None:
    for batch in batches(rows):
        prepared = [
            [
                value if isinstance(value, _PLAIN) else field.get_db_prep_save(value, connection)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in batch
        ]
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(sql, prepared)
