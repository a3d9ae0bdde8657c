"""Counting the pairs of answers that two blind sheets gave, item by item."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec.structs import replace

from consensus.agreement_statistics import Agreement, agreement
from consensus.definition import Form, Item, Kind, Section
from consensus.equality import essence
from consensus.frame import holds, is_removed
from consensus.pairing import pair_rows
from consensus.values import Cells, Part, RowId, State, Value, display, given

# An answer is counted as its option codes, or as one of these. No option code starts with "!".
NUMBER, OTHER_NUMBER = "!number", "!other number"
STATES = {state: f"!{state}" for state in State if state.label}
_LABELS = {NUMBER: "A number", OTHER_NUMBER: "Another number"} | {code: each.label for each, code in STATES.items()}


class Way(StrEnum):
    """What became of a difference."""

    DISCUSSION = "discussion"
    THIRD = "third"
    OTHERWISE = "otherwise"
    OPEN = "open"


@dataclass
class Tally:
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    ways: Counter[Way] = field(default_factory=Counter)
    studies: set[int] = field(default_factory=set)
    evaluations: set[int] = field(default_factory=set)  # An item about the whole study has none.

    @property
    def count(self) -> int:
        return self.pairs.total()

    @property
    def differences(self) -> int:
        return self.ways.total()

    @property
    def percent(self) -> float | None:
        return 100 * (1 - self.differences / self.count) if self.count else None


@dataclass
class FormTally:
    form: Form
    items: dict[str, Tally] = field(default_factory=dict)
    lone_rows: Counter[str] = field(default_factory=Counter)  # By section: those that match none in the other sheet.

    def of(self, items: Iterable[Item]) -> Tally:
        """These items together."""
        total = Tally()
        for each in (self.items[item.key] for item in items if item.key in self.items):
            total.pairs.update(each.pairs)
            total.ways.update(each.ways)
            total.studies |= each.studies
            total.evaluations |= each.evaluations
        return total

    def statistics(self, items: Collection[Item], *, by_family: bool = False) -> Agreement:
        """For choice items with one scale. `by_family` takes options such as Yes and Probably yes as one."""
        merged = {each.code: (by_family and each.family) or each.code for item in items for each in item.options}
        counts: Counter[tuple[str, str]] = Counter()
        for (first, second), count in self.of(items).pairs.items():
            counts[merged.get(first, first), merged.get(second, second)] += count
        states = STATES.values() if any(item.takes_states for item in items) else ()
        return agreement(counts, sorted({*merged.values(), *states, *(code for pair in counts for code in pair)}))


def compared(section: Section) -> list[Item]:
    """Choices and numbers. Rows pair up by their key, so that always agrees; an override is no independent answer."""
    return [
        item
        for item in section.items
        if (item.options or item.kind.is_number) and item.key not in section.row_key and not item.rests_on
    ]


def narrowed(section: Section) -> Section:
    """With only the items that counting has to read."""
    keys = {*section.row_key, *(item.key for item in section.items if item.options or item.kind.is_number)}
    return replace(section, items=tuple(item for item in section.items if item.key in keys))


def label_of(item: Item, answer: str) -> str:
    return _LABELS.get(answer) or display(item, given(answer))


def matched_rows(form: Form, section: Section, first: Part, second: Part) -> tuple[Mapping[RowId, RowId], int]:
    """The rows of one section that belong together, and how many rows are left over."""
    if not section.repeats:
        return {row: row for row in first if row in second}, 0
    first, second = (
        {row: cells for row, cells in side.items() if cells and not is_removed(cells)} for side in (first, second)
    )
    pairs = pair_rows(form, section, first, second)
    return pairs, len(first) + len(second) - 2 * len(pairs)


def answer_pairs(
    form: Form, items: Iterable[Item], first: Cells, second: Cells, scope: Collection[str]
) -> Iterator[tuple[Item, tuple[str, str]]]:
    """Each item that both were asked, and both answered."""
    for item in items:
        one, other = first.get(item.key), second.get(item.key)
        if one is None or other is None:
            continue
        if item.when and not (_is_asked(form, item, first, scope) and _is_asked(form, item, second, scope)):
            continue
        ours = _category(item, one)
        theirs = ours if one is other else _category(item, other)
        if one is not other and ours == theirs == NUMBER and essence(item, one) != essence(item, other):
            theirs = OTHER_NUMBER
        yield item, (ours, theirs)


def _is_asked(form: Form, item: Item, cells: Cells, scope: Collection[str]) -> bool:
    """A condition on an item outside the round was agreed earlier, and so is the same for both."""
    if item.when is None or item.when.item not in scope:
        return True
    return holds(item, cells) and _is_asked(form, form.items[item.when.item], cells, scope)


def _category(item: Item, value: Value) -> str:
    if not value.given:
        return STATES[value.state]
    if item.kind is Kind.CHOICE:
        return value.text
    return " ".join(sorted(value.codes)) if item.options else NUMBER
