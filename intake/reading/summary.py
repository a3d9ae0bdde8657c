"""A mapping in a few lines, for a terminal."""

import textwrap
from collections.abc import Iterator

from intake.reading.mapping import Column, Mapping, Orientation

_LAYOUTS = {
    Orientation.ROWS: "a row for each study or model",
    Orientation.COLUMNS: "a column for each study or model",
    Orientation.CELLS: "a row for each answer",
}


def summary(mapping: Mapping) -> Iterator[str]:
    for sheet in mapping.sheets:
        if sheet.orientation is Orientation.SKIP:
            yield f"Sheet “{sheet.name}” is skipped. {sheet.remark}".strip()
            continue
        yield f"Sheet “{sheet.name}” has {_LAYOUTS[sheet.orientation]}:"
        for column in (column for column in sheet.columns if column.target):
            codes = ", ".join(f"{value} = {meaning}" for value, meaning in column.codes.items())
            yield f"  {_named(column)} -> {column.target}" + (f" ({codes})" if codes else "")
        for column in (column for column in sheet.columns if not column.target):
            yield f"  Unmapped: {_named(column)}. {column.remark}".rstrip()
    for question in mapping.questions:
        if question.answer:
            reason = question.text.rpartition("?")[2]
            yield f"In {question.about}, “{question.value}” is read as {question.answer}.{reason}"
    for question in mapping.open_questions:
        yield f"Question: {question.text} Answer one of: {', '.join(question.choices)}."


def _named(column: Column) -> str:
    header = textwrap.shorten(column.header, 90, placeholder="…")
    return f"“{header}”" if column.place == column.header else f"{column.place} “{header}”"
