"""Answers as typed values, and the shapes in which a sheet's answers are passed around."""

from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from consensus.definition import Item, Kind
from consensus.passages import Passage, each_passage


class State(StrEnum):
    GIVEN = "given"
    NOT_REPORTED = "not_reported"
    UNCLEAR = "unclear"
    NOT_APPLICABLE = "not_applicable"
    BLANK = "blank"  # No answer. Stored when one is cleared, or for a note that has no answer yet.

    @property
    def label(self) -> str:
        return "" if self in (State.GIVEN, State.BLANK) else self.replace("_", " ").capitalize()


class Source(StrEnum):
    REPORTED = "reported"
    CALCULATED = "calculated"
    AUTHORS = "authors"
    INFERRED = "inferred"  # Tables mark such a value, and print its note.

    @property
    def label(self) -> str:
        return "From the authors" if self is Source.AUTHORS else self.capitalize()


class Settled(StrEnum):
    """How an agreed answer came to be agreed."""

    SAME = "same"
    PAIR = "pair"
    THIRD = "third"
    ALONE = "alone"
    IMPORTED = "imported"


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    state: State
    text: str = ""  # Free text, a number as it was printed, or option codes separated by spaces.
    note: str = ""
    quote: str = ""
    source: Source = Source.REPORTED
    basis: str = ""  # The answers that an item with `rests_on` was given against.
    settled: Settled | None = None
    passages: str = ""  # Where the quotation is in the paper: see consensus.passages.

    @property
    def answered(self) -> bool:
        return self.state is not State.BLANK

    @property
    def given(self) -> bool:
        return self.state is State.GIVEN

    @property
    def number(self) -> Decimal | None:
        """The value of a count or number item."""
        return Decimal(self.text) if self.given else None

    @property
    def codes(self) -> list[str]:
        """The options chosen for a choice item."""
        return self.text.split()

    @property
    def quoted_at(self) -> list[Passage]:
        return each_passage(self.passages)


BLANK = Value(State.BLANK)


def given(text: str) -> Value:
    return Value(State.GIVEN, text)


class RowId(NamedTuple):
    section: str
    slot: str = ""  # Names one row of a repeating section.


Cells = dict[str, Value]  # One row's answers, by item key.
Part = dict[RowId, Cells]  # The rows of one evaluation, or of the study as a whole.
Content = dict[int, Part]  # A whole sheet, by evaluation id.
STUDY = 0  # Stands for the study as a whole where an evaluation id is expected.
REMOVED = "_removed"  # Removing a row is an answer to this item, so it has a history and can be undone.


def plain(part: Part) -> Cells:
    """The answers of every section that does not repeat."""
    return {key: value for row, cells in part.items() if not row.slot for key, value in cells.items()}


def rows_of(part: Part, section: str) -> dict[RowId, Cells]:
    return {row: cells for row, cells in part.items() if row.section == section}


def display(item: Item, value: Value) -> str:
    """An answer in words. Empty only where there is no answer."""
    if not value.given:
        return value.state.label
    if item.kind in (Kind.CHOICE, Kind.CHOICES):
        return "; ".join(option.label if (option := item.option(code)) else code for code in value.codes)
    return value.text


def basis_for(item: Item, cells: Mapping[str, Value]) -> str:
    return "|".join(cells.get(key, BLANK).text for key in item.rests_on)


def is_outdated(item: Item, cells: Mapping[str, Value]) -> bool:
    """Whether an answer that this item rests on has changed since it was given. `cells` is a part's plain answers."""
    value = cells.get(item.key, BLANK)
    return value.answered and value.basis != basis_for(item, cells)


def marked(content: Content, how: Settled) -> Content:
    """These answers as agreed ones. Any that were agreed before keep their own mark."""
    return {
        evaluation: {
            row: {key: replace(value, settled=value.settled or how) for key, value in cells.items()}
            for row, cells in part.items()
        }
        for evaluation, part in content.items()
    }
