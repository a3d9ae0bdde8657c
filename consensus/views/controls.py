"""What the template needs to draw one evaluation's fields, and the messages under them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from consensus.definition import Item, Kind, Section
from consensus.frame import Frame, is_removed
from consensus.instrument import Remark
from consensus.listing import Shown, row_label
from consensus.saving import is_carried
from consensus.storage import Versions
from consensus.values import BLANK, REMOVED, Part, RowId, rows_of

MOST_BUTTONS = 10  # A choice among more is a drop-down.


def field_id(row: RowId, key: str) -> str:
    return f"f-{row.slot}-{key}" if row.slot else f"f-{key}"


def widget_of(item: Item) -> str:
    if item.kind is Kind.CHOICE:
        return "radio" if len(item.options) <= MOST_BUTTONS else "select"
    return {Kind.CHOICES: "checkbox", Kind.PROSE: "textarea"}.get(item.kind, "input")


@dataclass(frozen=True)
class Control:
    id: str
    answer: Shown
    version: int = 0
    in_row: bool = False
    leads: bool = False  # Its answer decides whether another item is asked.
    is_locked: bool = False
    is_folded: bool = False
    notices: list[tuple[str, str]] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    @property
    def widget(self) -> str:
        return widget_of(self.answer.item)


@dataclass(frozen=True)
class Entry:
    """One row of a section, as drawn. A plain section has just one."""

    row: RowId
    section: Section
    controls: list[Control]
    label: str
    version: int
    is_removed: bool

    @property
    def in_view(self) -> list[Control]:
        return [control for control in self.controls if not control.is_folded]

    @property
    def is_locked(self) -> bool:
        return any(control.is_locked for control in self.controls)


class Controls:
    def __init__(
        self, frame: Frame, evaluation: int, part: Part, versions: Versions, hints: Iterable[Remark] = ()
    ) -> None:
        self.frame, self.evaluation, self.part, self.versions = frame, evaluation, part, versions
        self.notices: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for problem, excused in frame.flags(evaluation, part):
            if excused:
                notice = "kept", f"{problem.message} Kept as reported, with your note."
            else:
                notice = "excusable" if problem.excusable else "problem", problem.message
            self.notices[field_id(problem.row, problem.item)].append(notice)
        for remark in frame.remarks(evaluation, part):
            self.notices[field_id(remark.row, remark.item)].append(("remark", remark.text))
        self._hints = defaultdict(list)
        for hint in hints:
            self._hints[hint.item].append(hint.text)
        self._leaders = {item.when.item for item in frame.form.items.values() if item.when}
        self._items = defaultdict(list)
        for each in frame.fields(evaluation, part):
            self._items[each.row].append(each.item)

    def entries(self, section: Section) -> list[Entry]:
        rows = rows_of(self.part, section.key) if section.repeats else [RowId(section.key)]
        return [self.entry(row) for row in rows]

    def entry(self, row: RowId) -> Entry:
        section, cells = self.frame.form.section[row.section], self.part.get(row, {})
        controls = [self._control(row, item) for item in self._items[row]]
        version = self.versions.get((self.evaluation, row, REMOVED), 0)
        return Entry(row, section, controls, row_label(self.frame.form, section, cells), version, is_removed(cells))

    def _control(self, row: RowId, item: Item) -> Control:
        key, value = field_id(row, item.key), self.part.get(row, {}).get(item.key, BLANK)
        notices = self.notices.get(key, [])
        return Control(
            id=key,
            answer=Shown(item, value),
            version=self.versions.get((self.evaluation, row, item.key), 0),
            in_row=bool(row.slot),
            leads=item.key in self._leaders,
            is_locked=is_carried(self.frame, value),
            is_folded=bool(row.slot) and item.optional and not (item.in_view or notices) and value == BLANK,
            notices=notices,
            hints=self._hints[item.key],
        )
