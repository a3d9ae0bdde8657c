"""When two answers are the same answer, and two rows the same row."""

from collections.abc import Hashable

from consensus.definition import Form, Item, Section
from consensus.values import BLANK, Cells, Value
from studies.names import fold


def essence(item: Item, value: Value) -> Hashable:
    """What is compared: 0.720 equals 0.72, and case, spacing, notes and quotations do not count."""
    if not value.given:
        return value.state
    if item.options:
        return frozenset(value.codes)
    return (value.number,) if item.kind.is_number else (fold(value.text),)


def row_identity(form: Form, section: Section, cells: Cells) -> Hashable:
    return tuple(essence(form.items[key], cells.get(key, BLANK)) for key in section.row_key)


def row_essence(section: Section, cells: Cells) -> Hashable:
    return tuple(essence(item, cells.get(item.key, BLANK)) for item in section.items)


def is_minor(item: Item, first: Value, second: Value) -> bool:
    one, other = item.option(first.text), item.option(second.text)
    return bool(one and other and one.family and one.family == other.family)
