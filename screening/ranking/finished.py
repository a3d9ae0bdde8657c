"""Reading a finished screening from a spreadsheet."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from references.readers.limits import MAX_RECORDS
from references.readers.reading import Unreadable
from references.readers.rows import Row, open_grid

_HEADINGS = {
    "record_id": ("recordid", "id"),
    "title": ("title",),
    "abstract": ("abstract",),
    "included": ("included", "labelincluded", "finalincluded", "include", "label", "decision"),
}
_YES = ("yes", "y", "true", "t", "include", "included", "relevant", "maybe")
_NO = ("no", "n", "false", "f", "exclude", "excluded", "irrelevant")
_DECISIONS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


class Screened(NamedTuple):
    record_id: str
    title: str
    abstract: str
    included: bool


def read_screening(path: Path) -> list[Screened]:
    """Any row that cannot be read stops it, since a replay of only some records would mislead."""
    records: list[Screened] = []
    seen: dict[str, int] = {}
    with open_grid(path, lambda text: any(_plain(text) in each for each in _HEADINGS.values())) as grid:
        if not grid.header:
            raise Unreadable("This file is empty.")
        columns = [_column(grid.header, name) for name in _HEADINGS]
        for row in grid.rows:
            record = _record(row, columns)
            if (first := seen.setdefault(record.record_id, row.number)) != row.number:
                raise Unreadable(f"Rows {first} and {row.number} have the same record_id, “{record.record_id[:40]}”.")
            records.append(record)
            if len(records) > MAX_RECORDS:
                raise Unreadable(f"This file has more than {MAX_RECORDS:,} records.")
    if not records:
        raise Unreadable("This file has headings, but no records.")
    return records


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _column(header: list[str], name: str) -> int:
    for spelling in _HEADINGS[name]:
        found = [at for at, heading in enumerate(header) if _plain(heading) == spelling]
        if len(found) > 1:
            raise Unreadable(f"{len(found)} columns are headed “{header[found[0]]}”. Keep one.")
        if found:
            return found[0]
    headings = ", ".join(f"“{each[:40]}”" for each in header[:12])
    raise Unreadable(f"No column is headed “{name}”. Its headings are {headings}. Rename the right one.")


def _record(row: Row, columns: list[int]) -> Screened:
    if row.problem:
        raise Unreadable(f"Row {row.number}: {row.problem}")
    record_id, title, abstract, decision = (row.cells[at].strip() for at in columns)
    if not record_id:
        raise Unreadable(f"Row {row.number} has no record_id.")
    return Screened(record_id, title, abstract, _is_included(decision, row))


def _is_included(decision: str, row: Row) -> bool:
    with suppress(KeyError):
        return _DECISIONS[decision.casefold()]
    with suppress(KeyError, ValueError):
        return {1.0: True, 0.0: False}[float(decision.replace(",", "."))]
    found = f"“{decision[:40]}”" if decision else "empty"
    raise Unreadable(f"Row {row.number}: “included” is {found}. Every record needs 1 or 0, or yes or no.")
