"""Tables that describe their columns, and a Frictionless Data Package of them (specs.frictionlessdata.io, v1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exports.table import Plain


class Column(NamedTuple):
    name: str
    description: str
    type: str = "string"  # One of Table Schema's types.
    refers_to: str = ""  # The table whose key it holds.


@dataclass(frozen=True)
class Described:
    name: str  # Its path, without the extension.
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Plain]]
    key: str = ""

    @property
    def path(self) -> str:
        return f"{self.name}.csv"


def resource_name(path: str) -> str:
    return path.lower().replace("/", "-")


def table_resources(tables: Sequence[Described]) -> list[dict[str, Any]]:
    keys = {table.name: table.key for table in tables}
    return [
        {
            "name": resource_name(table.name),
            "path": table.path,
            "title": table.title,
            "profile": "tabular-data-resource",
            "format": "csv",
            "mediatype": "text/csv",
            "encoding": "utf-8",
            # Stated, or readers guess it from a sample.
            "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
            "schema": _schema(table, keys),
        }
        for table in tables
    ]


def _schema(table: Described, keys: dict[str, str]) -> dict[str, Any]:
    fields = [{"name": each.name, "type": each.type, "description": each.description} for each in table.columns]
    links = [
        {
            "fields": [each.name],
            "reference": {
                "resource": "" if each.refers_to == table.name else resource_name(each.refers_to),
                "fields": [keys[each.refers_to]],
            },
        }
        for each in table.columns
        if each.refers_to
    ]
    schema = {"fields": fields, "primaryKey": table.key, "foreignKeys": links}
    return {name: value for name, value in schema.items() if value}


def column_lines(table: Described) -> list[str]:
    """For a README."""
    return [
        f"  {each.name} ({each.type}): {each.description}" + (f" [{each.refers_to}.csv]" if each.refers_to else "")
        for each in table.columns
    ]
