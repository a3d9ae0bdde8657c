"""The rows that a pasted table makes, and how they meet those that are already in the sheet."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from consensus.definition import Form, Item, Kind
from consensus.equality import essence, row_identity
from consensus.estimates import USUAL_LEVEL, as_declared, companions, fill, is_called, option_called
from consensus.frame import holds, is_removed
from consensus.parsing import Ambiguous, Unreadable
from consensus.pasted_columns import Role, Target
from consensus.pasted_table import Grid, ends_in_figure, is_empty, is_figure, is_not_reported
from consensus.values import BLANK, Cells, Part, RowId, State, Value, display, given, rows_of


class Question(NamedTuple):
    """Asked once for all the cells of a column that are ambiguous in the same way."""

    key: str
    cause: str
    readings: list[str]


@dataclass
class Draft:
    id: str
    cells: Cells = field(default_factory=dict)
    row: RowId | None = None  # Where it goes, if that is no new row.
    is_taken: bool = True
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    clashes: dict[str, str] = field(default_factory=dict)  # Item → the other answer that it has now, in words.


@dataclass(frozen=True)
class Reading:
    """How a table is to be read."""

    target: Target
    header: list[str]
    roles: list[Role | None]
    common: Cells  # For every row that has no answer of its own.
    chosen: Mapping[str, int]  # Question → which of its readings.
    singles: tuple[Item, ...] = ()  # Items outside the table that papers print as a line of it, like the intercept.

    def drafts(self, body: Grid) -> list[Draft]:
        used = [at for at, role in enumerate(self.roles) if role]
        groups = self._groups(used)
        shared = [at for at in used if not any(at in group for group in groups)]
        drafts = [
            self._draft(f"{number}.{group[0] if group else ''}", line, [*shared, *group])
            for number, line in enumerate(body)
            for group in groups or [[]]
            if len(groups) < 2 or not is_empty(line[group[0]]) or (_is_uncut(line) and group == groups[0])
        ]
        figures = {item.key for item in self.target.section.items if item.kind.is_number} - self.common.keys()
        bare = [each for each in drafts if not (each.row or each.problems or figures & each.cells.keys())]
        for draft in bare if len(bare) < len(drafts) else []:  # A heading within the table, or a note below it.
            draft.remarks += ["It has no figure."] * draft.is_taken
            draft.is_taken = False
        if left := sorted(self.target.unadjusted(self.header) - set(used)):
            for draft in drafts[:1]:
                draft.remarks.append(f"The adjusted figures are taken. “{self.header[left[0]]}” is left out.")
        return drafts

    def _groups(self, used: list[int]) -> list[list[int]]:
        """In a wide table, the columns of each row that one line makes."""
        groups: list[list[int]] = []
        roles = {at: role for at in used if (role := self.roles[at])}
        for at, role in roles.items():
            if role.option or role.item == self.target.estimate:
                groups.append([at])
            elif groups and self.target.is_beside_estimate(role):
                groups[-1].append(at)
        names = [[at] for at, role in roles.items() if role == Role(self.target.section.items[0])]
        return groups or names

    def _draft(self, name: str, line: list[str], columns: list[int]) -> Draft:
        form, draft = self.target.form, Draft(name, dict(self.common))
        roles = [(at, role) for at in columns if (role := self.roles[at])]
        answered: set[str] = set()
        # How a figure is read depends on the row's choices.
        for at, role in sorted(roles, key=lambda each: each[1].item.kind.is_number or bool(each[1].option)):
            item = self.target.estimate if role.option and self.target.estimate else role.item
            if role.option and not is_empty(line[at]):
                draft.cells[role.item.key] = given(role.option.code)
            try:
                cells = self._cell(at, item, line[at], draft)
            except Unreadable as error:
                draft.problems.append(f"{item.label}: {error.cause if isinstance(error, Ambiguous) else error}")
                continue
            twice = [key for key in cells.keys() & answered if cells[key] != draft.cells[key]]
            draft.problems += [f"Two columns give “{form.items[key].label}”." for key in sorted(twice)]
            draft.cells |= cells
            answered |= cells.keys()
        self._follow_conditions(draft, answered)
        self._lift_single(draft)
        names = [line[at] for at, role in roles if role.item.kind is Kind.PREDICTOR]
        if _is_uncut(line):
            draft.is_taken = False
            draft.remarks.append(
                "Its figures do not fit the columns. Close up any minus sign or interval, type NR in a gap, "
                "or put brackets round a number in its name."
            )
        elif any(map(is_figure, names)):
            draft.is_taken = False
            draft.remarks.append("Its name is a number. Check the columns.")
        elif self._lacks_estimate(draft, answered):
            draft.is_taken = False
            draft.remarks.append("It has an SE or interval but no estimate. Check the columns, and any minus sign.")
        return draft

    def _lacks_estimate(self, draft: Draft, answered: set[str]) -> bool:
        estimate = self.target.estimate
        has_column = any(role and (role.option or role.item == estimate) for role in self.roles)
        if not (estimate and has_column) or draft.problems or draft.row or estimate.key in answered:
            return False
        places = companions(self.target.form, estimate)
        return any(draft.cells.get(places[part].key, BLANK).given for part in ("se", "lower") if part in places)

    def _cell(self, at: int, item: Item, text: str, draft: Draft) -> Cells:
        form, heading = self.target.form, self.header[at]
        option = option_called(form, item, text)
        if option:
            return {item.key: given(option.code)}
        if is_empty(text) and not (item.kind.is_free_text and any(map(str.isalpha, text))):
            return {}
        if is_not_reported(text) and item.takes_states:
            return {item.key: Value(State.NOT_REPORTED)}
        if item.options:
            options = [option_called(form, item, name) for name in re.split("[;,]", text)]
            if not all(options):
                raise Unreadable(f"“{text}” is not one of the choices.")
            text = " ".join(each.code for each in options if each)
        elif item.kind is Kind.PREDICTOR:
            text = re.sub(r"(?<=\S)[*†‡]+(?= |$)", "", text)
        elif item.kind is Kind.NUMBER and re.search(r"(?<![\d ])\s*%(?! ?CI)|\(%", heading) and "%" not in text:
            text += "%"
        if item.kind is Kind.NUMBER and (spread := re.search(r"\((SE|SD)\)", heading)):
            text = re.sub(r"\((?:± ?)?(?=[\d.,·]+%?\))", f"({spread[1]} ", text)
            text = re.sub(r"± ?(?=[\d.,]+%?$)", f"± {spread[1]} ", text)
        try:
            texts, remark = fill(form, item, text, draft.cells)
        except Ambiguous as doubt:
            key = f"{at}:" + re.sub(r"-?\d+", "0", "|".join(doubt.readings))
            draft.questions.append(Question(key, doubt.cause, doubt.readings))
            if self.chosen.get(key) not in range(len(doubt.readings)):
                raise
            texts, remark = fill(form, item, doubt.readings[self.chosen[key]], draft.cells)
        draft.remarks += [remark] * bool(remark)
        level, places = re.search(r"(\d\d(?:\.\d+)?) ?% ?CI", heading), companions(form, item)
        if (
            level
            and level[1] != USUAL_LEVEL
            and "level" in places
            and "lower" in places
            and places["lower"].key in texts
        ):
            texts.setdefault(places["level"].key, level[1])
        return {key: given(each) for key, each in texts.items() if each}

    def _follow_conditions(self, draft: Draft, answered: set[str]) -> None:
        """A predictor with a weight is a final one. An answer that is not asked in its row is dropped."""
        items = self.target.section.items
        for item in items:
            if item.key in answered and item.when and len(item.when.codes) == 1:
                draft.cells.setdefault(item.when.item, given(item.when.codes[0]))
        name = items[0]
        if name.key in self.target.section.row_key and name.key not in draft.cells and not draft.problems:
            draft.problems.append(f"{name.label} is missing. Choose its column, or set it for all rows.")
        kept: Cells = {}
        for item in items:
            if item.key in draft.cells and (draft.problems or holds(item, kept)):
                kept[item.key] = draft.cells[item.key]
            elif item.key in answered:
                draft.remarks.append(f"“{item.label}” is not asked in this row, so it is left out.")
        draft.cells = kept

    def _lift_single(self, draft: Draft) -> None:
        form, estimate = self.target.form, self.target.estimate
        name = draft.cells.get(self.target.section.items[0].key, BLANK).text
        item = next((each for each in self.singles if is_called(name, each, as_declared(form, each))), None)
        if item and estimate and estimate.key in draft.cells:
            draft.cells, draft.row = {item.key: draft.cells[estimate.key]}, RowId(form.section_of[item.key].key)
            draft.remarks = [f"Goes to “{item.label}”, above the table."]


def _is_uncut(line: list[str]) -> bool:
    """Whether a line's figures are all still in its first cell."""
    return len(line) > 1 and not any(line[1:]) and not is_figure(line[0]) and ends_in_figure(line[0])


def singles_of(form: Form, keys: frozenset[str]) -> tuple[Item, ...]:
    items = [item for item in form.items.values() if item.key in keys and not form.section_of[item.key].repeats]
    return tuple(
        item for item in items if item.kind is Kind.NUMBER and (item.aliases or as_declared(form, item).aliases)
    )


def _clashes(form: Form, present: Cells, new: Cells) -> Iterator[tuple[str, str]]:
    for key, value in new.items():
        item, old = form.items[key], present.get(key, BLANK)
        if old.answered and essence(item, old) != essence(item, value):
            yield key, display(item, old)


def match_rows(target: Target, drafts: list[Draft], part: Part) -> None:
    """Find each draft's row among those in the sheet, and the answers there that it differs from."""
    form, section = target.form, target.section
    live = {row: cells for row, cells in rows_of(part, section.key).items() if not is_removed(cells)}
    present = {row_identity(form, section, cells): row for row, cells in live.items()}
    seen: set[Hashable] = set()
    for draft in drafts:
        if draft.is_taken and not draft.problems:
            identity = draft.row or row_identity(form, section, draft.cells)
            if identity in seen:
                draft.problems.append(
                    f"An earlier row describes the same {section.row_name}. Untick one, or tell them apart."
                )
            seen.add(identity)
            draft.row = draft.row or present.get(identity)
            draft.clashes = dict(_clashes(form, part.get(draft.row, {}) if draft.row else {}, draft.cells))


def new_answers(form: Form, draft: Draft, present: Cells, *, replace: bool) -> Cells:
    """What a draft adds to its row. An estimate that is kept never gets the interval of another."""
    kept = set() if replace else {each.key for key in draft.clashes for each in form.groups[key]}
    kept |= {key for key in draft.cells if (when := form.items[key].when) and when.item in kept}
    is_new = {key for key in draft.cells if key in draft.clashes or not present.get(key, BLANK).answered}
    return {key: value for key, value in draft.cells.items() if key in is_new - kept}
