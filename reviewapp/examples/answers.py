"""Reads the answers of an example review from plain values, as TOML gives them, and validates them against a form.

    centres = 3                                    a number or text
    missing_handling = ["complete_case"]           option codes
    funding = { state = "not_reported" }           or { value = 3, note = "…", quote = "…", source = "calculated" }
    samples = [{ sample_role = "development" }]    the rows of a repeating section

A row that has `rows` of its own stands for those, and gives each of them its other answers.
"""

import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct

from consensus.definition import Form, Item, Kind, Section
from consensus.values import BLANK, Cells, Part, RowId, Source, State, Value
from studies.kinds import EvaluationKind
from studies.names import fold

Answers = dict[str, Any]


class _Answer(Struct, forbid_unknown_fields=True):
    value: Any = None
    state: State = State.GIVEN
    note: str = ""
    quote: str = ""
    source: Source = Source.REPORTED


def read_toml(path: Path) -> dict[str, Any]:
    """Numbers keep the digits with which they are written: 0.710 does not become 0.71."""
    return tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def read_part(form: Form, kind: EvaluationKind | None, answers: Mapping[str, Any]) -> Part:
    """One evaluation's answers or, given None, the study's own. Raises ValueError at anything the form does not ask."""
    part: Part = {}
    unread = dict(answers)
    for section in form.sections:
        items = section.items_for(kind)
        if not section.repeats:
            if own := {item.key: unread.pop(item.key) for item in items if item.key in unread}:
                part[RowId(section.key)] = _cells(items, own)
        elif items:
            rows = [_cells(items, row) for row in _flattened(unread.pop(section.key, []))]
            part |= _slotted(section, rows)
    if unread:
        raise ValueError(f"{form.title} does not ask {', '.join(unread)} of a {kind or 'study'}.")
    return part


def _flattened(rows: list[Answers]) -> Iterator[Answers]:
    for row in rows:
        common = dict(row)
        yield from (common | own for own in common.pop("rows", [{}]))


def _slotted(section: Section, rows: list[Cells]) -> Part:
    """Rows of two sheets pair up if they share a slot, so a slot depends on the row's key as well as its position."""
    keyed: dict[str, Cells] = {}
    for cells in rows:
        key = "|".join(fold(cells.get(item, BLANK).text) for item in section.row_key)
        if key in keyed:
            raise ValueError(f"Two rows of {section.key} have the same key: {key}")
        keyed[key] = cells
    return {
        RowId(section.key, f"{position:03}{crc32(key.encode()):08x}"): cells
        for position, (key, cells) in enumerate(keyed.items())
    }


def _cells(items: list[Item], answers: Answers) -> Cells:
    cells: Cells = {}
    for item in items:
        is_asked = item.when is None or set(item.when.codes) & set(cells.get(item.when.item, BLANK).codes)
        if is_asked and item.key in answers:
            cells[item.key] = _value(item, answers[item.key])
    if unasked := [key for key in answers if key not in cells]:
        raise ValueError(f"This row does not ask {', '.join(unasked)}: {answers}")
    return cells


def _value(item: Item, written: Any) -> Value:
    try:
        answer = msgspec.convert(written, _Answer) if isinstance(written, dict) else _Answer(written)
    except msgspec.ValidationError as error:
        raise ValueError(f"{item.key}: {error}") from error
    if answer.state is State.GIVEN:
        text = _text(item, answer.value)
    elif item.takes_states and answer.value is None:
        text = ""
    else:
        raise ValueError(f"{item.key} cannot be {written}.")
    return Value(answer.state, text, answer.note, answer.quote, answer.source)


def _text(item: Item, value: Any) -> str:
    match item.kind, value:
        case _, bool():
            pass
        case Kind.COUNT, int() if value >= 0:
            return str(value)
        case Kind.NUMBER, int() | Decimal():
            return f"{Decimal(value):f}"
        case Kind.CHOICE, str() if item.option(value):
            return value
        case Kind.CHOICES, [_, *_] if all(item.option(code) for code in value):
            return " ".join(option.code for option in item.options if option.code in value)
        case Kind.TEXT | Kind.PROSE | Kind.PREDICTOR, str() if value.strip():
            return value.strip()
    offered = f" Its options are {', '.join(option.code for option in item.options)}." if item.options else ""
    raise ValueError(f"{item.key} is a {item.kind} item, and cannot be {value!r}.{offered}")
