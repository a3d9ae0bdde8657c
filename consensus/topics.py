"""The things that a reconciliation settles, and what can be decided about each."""

from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

from consensus.definition import Item, Section
from consensus.instrument import Problem
from consensus.values import Cells, RowId


class Action(StrEnum):
    FIRST = "first"
    SECOND = "second"
    BOTH = "both"  # Both wordings, one after the other.
    OTHER = "other"
    KEEP = "keep"
    DROP = "drop"
    PAIR = "pair"
    REFER = "refer"
    UNDO = "undo"


class Gap(StrEnum):
    """How two sheets differ on a topic."""

    NONE = "none"
    ANSWER = "answer"
    MINOR = "minor"
    WORDING = "wording"
    ROW = "row"  # Only one of them has this row.


class Status(StrEnum):
    SAME = "same"
    OPEN = "open"
    DECIDED = "decided"
    REFERRED = "referred"
    RULED = "ruled"  # Decided by the third reviewer.


class Ruling(Struct, frozen=True):
    """The latest decision on a topic."""

    id: int  # Later decisions have higher ids.
    action: Action
    version: int
    values: Cells
    by_id: int
    by_name: str = ""
    as_third: bool = False
    reason: str = ""
    partner_slot: str = ""  # The row that a hand-paired one goes with.

    @property
    def decides(self) -> bool:
        return self.action not in (Action.REFER, Action.UNDO)


@dataclass
class Topic:
    """An item with those that are settled with it or, with no items, a row that only one sheet has."""

    key: str
    evaluation: int
    section: Section
    row: RowId
    items: tuple[Item, ...]
    first: Cells
    second: Cells
    gap: Gap
    ruling: Ruling | None
    protected: bool  # Changing this would undo a third reviewer's decision, so only a third reviewer can.
    context: Cells = field(default_factory=dict)  # The row's answers, to name it by.
    result: Cells = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def version(self) -> int:
        return self.ruling.version if self.ruling else 0

    @property
    def status(self) -> Status:
        if self.ruling and self.ruling.decides:
            return Status.RULED if self.ruling.as_third else Status.DECIDED
        if self.ruling and self.ruling.action is Action.REFER:
            return Status.REFERRED
        if self.gap is Gap.NONE:
            return Status.SAME
        return Status.REFERRED if self.protected else Status.OPEN

    @property
    def is_settled(self) -> bool:
        return self.status not in (Status.OPEN, Status.REFERRED)

    @property
    def needs_pair(self) -> bool:
        return self.status is Status.OPEN or (bool(self.problems) and not self.is_with_third)

    @property
    def needs_third(self) -> bool:
        return self.status is Status.REFERRED or (bool(self.problems) and self.is_with_third)

    @property
    def is_with_third(self) -> bool:
        return self.protected or self.status in (Status.REFERRED, Status.RULED)
