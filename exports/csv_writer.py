"""Tables as CSV: the bare values, with no notes."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable

from exports.table import Cell, Heading, Plain, Table
from exports.text import as_text

# A spreadsheet would run such text as a formula, so it gets an apostrophe first (OWASP, "CSV Injection"). Text that
# already looks guarded gets one too, so that taking one off always gives the original.
_FORMULA = re.compile(r"['\s]*[=+\-@]")


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


class _Fields(dict[Plain | Cell, str]):
    """Prepares each distinct text once. Numbers are not kept, since 0.720 and 0.72 would be one key."""

    def __missing__(self, entry: Plain | Cell) -> str:
        if isinstance(entry, Cell):
            return self[entry.value]
        text = as_text(entry)
        if isinstance(entry, str):
            text = self[entry] = guarded(text)
        return text


def to_csv(table: Table) -> bytes:
    field = _Fields({None: ""}).__getitem__
    padding = [""] * (table.width - 1)
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerows([field(cell) for cell in row for _ in range(cell.span)] for row in table.head)
    writer.writerows([field(row.text), *padding] if isinstance(row, Heading) else map(field, row) for row in table.rows)
    # Without the byte-order mark, Excel opens a double-clicked file in the local code page.
    return output.getvalue().encode("utf-8-sig")


def to_csv_archive(tables: Iterable[Table]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables:
            archive.writestr(f"{table.name}.csv", to_csv(table))
    return output.getvalue()
