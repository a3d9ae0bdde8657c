"""A mapping as TOML, to be corrected by hand."""

import textwrap
import tomllib

import msgspec
import tomlkit
from tomlkit.items import Table

from intake.reading.mapping import Column, Mapping, Question, SheetMapping
from intake.reading.targets import Target
from references.readers.reading import Unreadable

_INTRODUCTION = """How Concord reads a spreadsheet. Correct it, and pass it to import_assessments with --mapping.
answer       what a code means: one of the words listed above it
orientation  rows or columns (one for each study or model), cells (a row for each answer), or skip
kind         development or validation, for rows that do not say
target       where a column goes, or "" to leave it out
codes        what each value in that column means"""


def to_text(mapping: Mapping, targets: dict[str, Target] | None = None) -> str:
    """Given `targets`, it ends with a list of them."""
    document = tomlkit.document()
    for line in _INTRODUCTION.splitlines():
        document.add(tomlkit.comment(line))
    document.add(tomlkit.nl())
    if mapping.questions:
        document["questions"] = _tables([_question(question) for question in mapping.questions])
    document["sheets"] = _tables([_sheet(sheet) for sheet in mapping.sheets])
    listed = [_comment(f"{each.key}: {each.label}{_meanings(each)}") for each in (targets or {}).values()]
    return tomlkit.dumps(document) + "".join(f"\n# {line}" for line in listed and ["Targets", *listed]) + "\n"


def from_text(text: str) -> Mapping:
    try:
        return msgspec.convert(tomllib.loads(text.removeprefix("\ufeff")), Mapping)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise Unreadable(f"The mapping cannot be read: {error}.") from error


def _meanings(target: Target) -> str:
    return f" ({', '.join(target.meanings)})" if target.meanings else ""


def _comment(text: str) -> str:
    return textwrap.shorten("".join(each if each.isprintable() else " " for each in text), 300, placeholder=" …")


def _tables(tables: list[Table]) -> tomlkit.items.AoT:
    array = tomlkit.aot()
    array.extend(tables)
    return array


def _question(question: Question) -> Table:
    table = tomlkit.table()
    table.update(about=question.about, value=question.value)
    table.add(tomlkit.comment(_comment(question.text)))
    table.add(tomlkit.comment(", ".join(question.choices)))
    table["answer"] = question.answer
    return table


def _sheet(sheet: SheetMapping) -> Table:
    table = tomlkit.table()
    table.update(name=sheet.name, orientation=sheet.orientation.value, header_rows=sheet.header_rows, kind=sheet.kind)
    if sheet.remark:
        table["remark"] = sheet.remark
    if sheet.columns:
        table["columns"] = _tables([_column(column) for column in sheet.columns])
    return table


def _column(column: Column) -> Table:
    table = tomlkit.table()
    table.update(place=column.place, header=column.header, samples=column.samples, target=column.target)
    if column.codes:
        table["codes"] = codes = tomlkit.inline_table()
        codes.update(column.codes)
    if column.remark:
        table["remark"] = column.remark
    return table
