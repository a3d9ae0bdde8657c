"""What a round asks, and whether a set of answers to it is complete and sound."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from consensus.definition import Form, Item, Section
from consensus.equality import row_identity
from consensus.instrument import Instrument, Problem, Remark
from consensus.scope import Outline, Scope
from consensus.values import BLANK, REMOVED, Cells, Content, Part, RowId, is_outdated, plain, rows_of
from studies.kinds import EvaluationKind


def holds(item: Item, cells: Cells) -> bool:
    """Whether an item's condition lets it be asked in this row."""
    return item.when is None or any(code in item.when.codes for code in cells.get(item.when.item, BLANK).codes)


def is_removed(cells: Cells) -> bool:
    return cells.get(REMOVED, BLANK).given


def asked(form: Form, kind: EvaluationKind | None, part: Part, *, keep_blanks: bool = False) -> Part:
    """The answers that count. The rest stay stored, and count again if a condition or the outline changes back."""
    keys = form.keys_for[kind]
    result = {}
    for row, cells in part.items():
        if row.section not in form.section or is_removed(cells):
            continue
        kept: Cells = {}
        for item in form.section[row.section].items:
            value = cells.get(item.key)
            if value is not None and item.key in keys and (keep_blanks or value.answered) and holds(item, kept):
                kept[item.key] = value
        if kept and (not row.slot or any(value.answered for value in kept.values())):
            result[row] = kept
    return result


def overlay(form: Form, base: Part, top: Part, keys: Collection[str]) -> Part:
    """`base`, with these items taken from `top`. A table among them has the rows of `top`."""
    tables = {section.key for section in form.sections if section.repeats and section.touches(keys)}
    result = {
        row: {key: value for key, value in cells.items() if key not in keys}
        for row, cells in base.items()
        if row.section not in tables or row in top
    }
    for row, cells in top.items():
        if row.section in tables or not row.slot:
            taken = {key: value for key, value in cells.items() if key in keys or key == REMOVED}
            result.setdefault(row, {}).update(taken)
    return result


@dataclass(frozen=True)
class Field:
    """One item in one row, where it is asked."""

    row: RowId
    item: Item
    answered: bool

    @property
    def is_missing(self) -> bool:
        return not (self.answered or self.item.optional)


@dataclass(frozen=True)
class Frame:
    """A round's questions, and the agreed answers around them. Methods take one evaluation's stored answers."""

    instrument: Instrument
    form: Form
    outline: Outline
    scope: Scope  # Only what the current outline asks.
    agreed: Content
    is_correction: bool = False
    carried: Scope = field(default_factory=Scope)  # Agreed columns, in the scope only because their table is.

    @cached_property
    def _rules(self) -> Instrument:
        return self.instrument.for_form(self.form)

    @property
    def evaluations(self) -> list[int]:
        return [evaluation for evaluation in self.outline if self.scope[evaluation]]

    def sections(self, evaluation: int) -> list[Section]:
        return [section for section in self.form.sections if section.touches(self.scope[evaluation])]

    def whole(self, evaluation: int, part: Part, *, keep_blanks: bool = False) -> Part:
        """The evaluation as it would stand if these answers were agreed."""
        merged = overlay(self.form, self.agreed.get(evaluation, {}), part, self.scope[evaluation])
        return asked(self.form, self.outline[evaluation], merged, keep_blanks=keep_blanks)

    def fields(self, evaluation: int, part: Part) -> Iterator[Field]:
        whole, keys = self.whole(evaluation, part), self.scope[evaluation]
        for section in self.sections(evaluation):
            stored = [row for row, cells in rows_of(part, section.key).items() if not is_removed(cells)]
            for row in stored if section.repeats else [RowId(section.key)]:
                cells = whole.get(row, {})
                for item in section.items:
                    if item.key in keys and holds(item, cells):
                        yield Field(row, item, item.key in cells)

    def remarks(self, evaluation: int, part: Part) -> list[Remark]:
        return list(self._rules.derive(self.whole(evaluation, part), self.outline[evaluation]))

    def flags(self, evaluation: int, part: Part) -> list[tuple[Problem, bool]]:
        """Each problem that these answers have, and whether a note excuses it."""
        whole = self.whole(evaluation, part, keep_blanks=True)
        carried, agreed = self.carried[evaluation], self.agreed.get(evaluation, {})
        before = set(self._problems(evaluation, agreed)) if self.is_correction or carried else set()
        flags = []
        for problem in self._problems(evaluation, whole):
            # A correction also answers for what it breaks elsewhere, and a blind round for what it breaks in a carried
            # column. Neither can mend what was wrong there already.
            is_ours = problem.item in self.scope[evaluation] - carried
            if is_ours or ((self.is_correction or problem.item in carried) and problem not in before):
                cells = whole.get(problem.row, {})
                noted = any(cells.get(item.key, BLANK).note for item in self.form.groups[problem.item])
                flags.append((problem, problem.excusable and noted))
        return flags

    def problems(self, evaluation: int, part: Part) -> list[Problem]:
        return [problem for problem, excused in self.flags(evaluation, part) if not excused]

    def _problems(self, evaluation: int, part: Part) -> Iterator[Problem]:
        kind = self.outline[evaluation]
        answers = asked(self.form, kind, part)
        in_use = self.form.in_use.items
        yield from (problem for problem in self._rules.check(answers, kind) if problem.item in in_use)
        cells = plain(answers)
        for item in map(self.form.items.__getitem__, cells):
            if item.rests_on and is_outdated(item, cells):
                message = "An answer that this rests on has changed. Give it again, or clear it."
                yield Problem(RowId(self.form.section_of[item.key].key), item.key, message, excusable=False)
        for section in self.form.sections:
            if section.repeats:
                yield from _row_problems(self.form, section, rows_of(answers, section.key))


def _row_problems(form: Form, section: Section, rows: Part) -> Iterator[Problem]:
    name = form.items[section.row_key[0]]
    seen: Counter[object] = Counter()
    # Rows without a note come first, so that a note on either of two twins excuses them.
    for row, cells in sorted(rows.items(), key=lambda each: bool(each[1].get(name.key, BLANK).note)):
        identity = row_identity(form, section, cells)
        seen[identity] += 1
        if name.key not in cells:
            yield Problem(row, name.key, "Answer this, or remove the row.", excusable=False)
        elif seen[identity] > 1:
            yield Problem(row, name.key, f"Another row describes the same {section.row_name}.")
