"""What a form is: sections of typed items. A review stores its forms as JSON in this shape."""

from collections.abc import Collection, Container
from enum import StrEnum
from functools import cached_property, lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from studies.kinds import OF_MODELS, EvaluationKind


class Kind(StrEnum):
    TEXT = "text"
    PROSE = "prose"
    COUNT = "count"
    NUMBER = "number"
    CHOICE = "choice"
    CHOICES = "choices"
    PREDICTOR = "predictor"

    @property
    def is_number(self) -> bool:
        return self in (Kind.COUNT, Kind.NUMBER)

    @property
    def is_free_text(self) -> bool:
        return self in (Kind.TEXT, Kind.PROSE)


class Beside(StrEnum):
    """Which part of a printed estimate an item holds."""

    LOWER = "lower"
    UPPER = "upper"
    LEVEL = "level"
    SE = "se"
    SD = "sd"
    P = "p"
    NAME = "name"  # A choice of what the estimate is, such as an odds ratio.


class Option(Struct, frozen=True, omit_defaults=True):
    code: str
    label: str
    family: str = ""  # A difference between options of one family, like Yes and Probably yes, is minor.
    tone: str = ""  # "low", "unclear" or "high": the colour and symbol that go with the label.
    aliases: tuple[str, ...] = ()  # What else papers call it.
    is_proportion: bool = False  # The estimate that is asked when this is chosen takes 89% as 0.89.
    retired: bool = False  # No longer offered. An answer that has it keeps it.


class Condition(Struct, frozen=True):
    """Holds when an earlier item of the same row has one of these options chosen."""

    item: str
    codes: tuple[str, ...]


class Item(Struct, frozen=True, omit_defaults=True):
    key: str  # Permanent, and unique in the form. So are option codes within an item; labels may change.
    label: str
    kind: Kind
    help: str = ""
    number: str = ""  # The instrument's own numbering, such as "4.1".
    options: tuple[Option, ...] = ()
    only: EvaluationKind | None = None
    when: Condition | None = None
    optional: bool = False  # Not counted as unanswered when it is empty.
    in_view: bool = False  # In a row, an optional item is folded away while it is empty, unless this is set.
    takes_states: bool = True  # Offers "Not reported", "Unclear" and "Not applicable".
    settled_with: str = ""  # An earlier item that this one is reconciled with: an interval with its estimate.
    rests_on: tuple[str, ...] = ()  # Items of plain sections. When one changes, this one is asked again.
    terms: tuple[str, ...] = ()  # What to look for in the paper.
    part: Beside | None = None  # Filled when the estimate that it is settled with is typed as printed.
    aliases: tuple[str, ...] = ()  # What else heads its column, or its line, in a paper's table.
    is_proportion: bool = False  # Takes 89% as 0.89.
    rules: str = ""  # The review's own decision rules, shown apart from the instrument's help.
    retired: bool = False  # No longer asked. Its answers are kept, and count again if it is restored.

    @property
    def title(self) -> str:
        return f"{self.number} {self.label}".strip()

    def option(self, code: str) -> Option | None:
        return next((option for option in self.options if option.code == code), None)


class Section(Struct, frozen=True, omit_defaults=True):
    key: str
    title: str
    items: tuple[Item, ...]
    help: str = ""
    per_study: bool = False  # Asked once for the study, and not for each evaluation.
    only: EvaluationKind | None = None
    row_key: tuple[str, ...] = ()  # Makes this a repeating section: rows pair up by these items.
    row_name: str = ""  # What one row is, as in "Add a sample".
    joined: bool = False  # Shares a page with the section before it.
    shows_protocol: bool = False
    retired: bool = False

    @property
    def repeats(self) -> bool:
        return bool(self.row_key)

    def items_for(self, kind: EvaluationKind | None) -> list[Item]:
        """The items asked of an evaluation of this kind or, given None, of the study as a whole."""
        if self.retired or self.per_study != (kind is None) or self.only not in (None, kind):
            return []
        return [item for item in self.items if item.only in (None, kind) and not item.retired]

    def touches(self, keys: Container[str]) -> bool:
        return any(item.key in keys for item in self.items)


class Form(Struct, frozen=True, dict=True, omit_defaults=True):
    key: str
    title: str
    sections: tuple[Section, ...]
    kinds: tuple[EvaluationKind, ...] = OF_MODELS  # Those that it is asked of. With none, it needs no outline.

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.key: item for section in self.sections for item in section.items}

    @cached_property
    def section(self) -> dict[str, Section]:
        return {section.key: section for section in self.sections}

    @cached_property
    def section_of(self) -> dict[str, Section]:
        return {item.key: section for section in self.sections for item in section.items}

    def is_needed(self, outlined: Collection[EvaluationKind]) -> bool:
        """Of a study whose outline has these kinds. A form about models is not asked of a study with only tests."""
        return not (self.kinds and outlined) or any(kind in self.kinds for kind in outlined)

    def items_for(self, kind: EvaluationKind | None) -> list[Item]:
        is_asked = kind is None or kind in self.kinds
        return [item for section in self.sections for item in section.items_for(kind) if is_asked]

    @cached_property
    def keys_for(self) -> dict[EvaluationKind | None, frozenset[str]]:
        return {kind: frozenset(item.key for item in self.items_for(kind)) for kind in (None, *EvaluationKind)}

    @cached_property
    def groups(self) -> dict[str, tuple[Item, ...]]:
        """For each item, all those that it is settled with, their leader first."""
        members: dict[str, list[Item]] = {}
        for item in self.items.values():
            members.setdefault(item.settled_with or item.key, []).append(item)
        return {item.key: tuple(group) for group in members.values() for item in group}

    @cached_property
    def in_use(self) -> "Form":
        """Without its retired sections and items."""
        sections = (
            replace(section, items=items)
            for section in self.sections
            if not section.retired and (items := tuple(item for item in section.items if not item.retired))
        )
        return replace(self, sections=tuple(sections))

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=64)
def form_from_json(text: str) -> Form:
    return msgspec.json.decode(text, type=Form)
