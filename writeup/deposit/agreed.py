"""The `data` export as described tables. Its own codebook gives the descriptions."""

from collections.abc import Iterator

from consensus.definition import Kind
from exports.table import Heading, Plain, Table, as_cell
from writeup.catalogue import DATA
from writeup.deposit.datapackage import Column, Described
from writeup.material import Material
from writeup.tidy_data import CODEBOOK_COLUMNS

_TYPES = {Kind.COUNT.value: "number", Kind.NUMBER.value: "number"}
_IDS = ("study_id", "evaluation_id", "model_id")
_OUTSIDE_THE_CODEBOOK = {
    "sheet": "The file in this folder",
    "column": "The column in that file",
    "form": "The form's key",
    "section": "The section's key",
    "item": "The item's key. Empty for a computed value",
    "label": "What the column holds",
    "type": "The type of the answer",
    "options": "Each option, as code = label",
    "asked": "When the item is asked, if not always",
    "guidance": "The guidance that reviewers saw",
    "json": "The definition, as JSON",
    "topic": "What the statement is about",
    "text": "The statement",
}


def tables(material: Material) -> Iterator[Described]:
    sheets = {table.name: table for table in DATA.tables(material)}
    entries = (dict(zip(CODEBOOK_COLUMNS, row, strict=True)) for row in _rows(sheets["codebook"]))
    described = {(entry["sheet"], entry["column"]): _column(entry) for entry in entries}
    for table in reversed(sheets.values()):
        names = [str(cell.value) for cell in table.head[0]]
        columns = [described.get((table.name, name)) or Column(name, _OUTSIDE_THE_CODEBOOK[name]) for name in names]
        yield Described(f"agreed/{table.name}", table.title, columns, _rows(table))


def _rows(table: Table) -> list[list[Plain]]:
    return [[as_cell(entry).value for entry in row] for row in table.rows if not isinstance(row, Heading)]


def _column(entry: dict[str, Plain]) -> Column:
    name, options = str(entry["column"]), f" ({entry['options']})" if entry["options"] else ""
    kind = "integer" if name in _IDS else _TYPES.get(str(entry["type"]), "string")
    return Column(name, f"{entry['label']}{options}", kind)
