"""Reading a query as a described table."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from writeup.deposit.datapackage import Column, Described

TEAM = "team"
_AS_PLAIN: dict[str, Callable[[Any], str]] = {
    "boolean": lambda value: "true" if value else "false",
    "date": date.isoformat,
    "datetime": lambda value: datetime.isoformat(value, timespec="seconds").replace("+00:00", "Z"),
}


class Read(NamedTuple):
    column: Column
    lookup: str


def column(name: str, description: str, type: str = "string", lookup: str = "") -> Read:
    return Read(Column(name, description, type), lookup or name)


def key(name: str, lookup: str = "pk") -> Read:
    return column(name, "Identifies this row", "integer", lookup)


def link(name: str, table: str, description: str, lookup: str = "") -> Read:
    return Read(Column(name, description, "integer", table), lookup or name.removesuffix("_id"))


def person(name: str, description: str, lookup: str = "") -> Read:
    return link(name, TEAM, description, lookup)


def flag(name: str, description: str, lookup: str = "") -> Read:
    return column(name, description, "boolean", lookup)


def time(name: str, description: str) -> Read:
    return column(name, description, "datetime")


def coded(name: str, description: str, codes: Iterable[Any], lookup: str = "") -> Read:
    """`codes` is an enum. The description lists its values, with each label that says more than the value does."""
    labels = {each.value: str(getattr(each, "label", "")) for each in codes}
    listed = (
        code if label.lower() in ("", code.replace("_", " ")) else f"{code} = {label}" for code, label in labels.items()
    )
    return column(name, f"{description}: {'; '.join(listed)}", lookup=lookup)


def read(name: str, title: str, rows: QuerySet[Any], *reads: Read) -> Described:
    """The first column is the table's key, if it was made by `key`."""
    columns = [each.column for each in reads]
    converters = [(at, _AS_PLAIN[each.type]) for at, each in enumerate(columns) if each.type in _AS_PLAIN]
    found = [list(row) for row in rows.order_by("pk").values_list(*(each.lookup for each in reads))]
    for row in found:
        for at, convert in converters:
            if row[at] is not None:
                row[at] = convert(row[at])
    has_key = columns[0] == key(columns[0].name).column
    return Described(name, title, columns, found, columns[0].name if has_key else "")
