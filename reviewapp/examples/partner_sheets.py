"""How a practice partner fills in a sheet: from their prepared reading, and never from anyone's blind answers."""

from msgspec.structs import replace

from consensus.definition import Item
from consensus.frame import Frame
from consensus.instrument import Problem
from consensus.models import Sheet
from consensus.rounds import frame_of
from consensus.saving import add_rows, save_answer
from consensus.storage import Versions, read
from consensus.submitting import submit
from consensus.values import BLANK, Part, RowId, State, Value, given, rows_of
from probast.definition import Rating, Signal
from reviewapp.examples.practice_studies import reading_of
from reviews.models import User


def fill_in(sheet: Sheet, *, by: User) -> None:
    """Answer whatever is unanswered, and submit. A checker accepts the sheet as it is."""
    if sheet.kind == Sheet.Kind.OWN:
        frame, assignment = frame_of(sheet.round), sheet.round.assignment
        reading = reading_of(assignment.study, assignment.key, by.name)
        for evaluation in frame.evaluations:
            _Filling(sheet, by, frame, evaluation).complete(reading.get(evaluation, {}))
    submit(sheet, by=by)


def excused(item: Item, value: Value, problem: Problem) -> Value:
    """The answer, with the note or the reason that this problem asks for."""
    if problem.excusable:
        return replace(value, note="Kept as reported.")
    return given("My judgement of the report as a whole.") if item.kind.is_free_text else value


def _unknown(item: Item) -> Value:
    if item.takes_states:
        return Value(State.NOT_REPORTED)
    return next((given(code.value) for code in (Signal.NO_INFORMATION, Rating.UNCLEAR) if item.option(code)), BLANK)


class _Filling:
    """One evaluation of one sheet."""

    def __init__(self, sheet: Sheet, by: User, frame: Frame, evaluation: int) -> None:
        self.sheet, self.by, self.frame, self.evaluation = sheet, by, frame, evaluation
        self.versions: Versions = {}
        self.part = self._read()

    def complete(self, reading: Part) -> None:
        frame, evaluation = self.frame, self.evaluation
        for section in frame.sections(evaluation):
            if section.repeats and not rows_of(self.part, section.key) and (rows := rows_of(reading, section.key)):
                add_rows(self.sheet, by=self.by, evaluation=evaluation, section=section.key, rows=list(rows.values()))
        self.part = self._read()
        for field in list(frame.fields(evaluation, self.part)):
            prepared = reading.get(field.row, {}).get(field.item.key)
            if field.is_missing or (prepared and not field.answered):
                self._save(field.row, field.item.key, prepared or _unknown(field.item))
        for problem in frame.problems(evaluation, self.part):
            value = self.part.get(problem.row, {}).get(problem.item, BLANK)
            self._save(problem.row, problem.item, excused(frame.form.items[problem.item], value, problem))

    def _read(self) -> Part:
        return read(self.by, self.sheet, [self.evaluation], self.versions).get(self.evaluation, {})

    def _save(self, row: RowId, key: str, value: Value) -> None:
        version = self.versions.get((self.evaluation, row, key), 0)
        saved = save_answer(
            self.sheet, by=self.by, evaluation=self.evaluation, row=row, key=key, value=value, version=version
        )
        self.part, self.versions = saved.after, saved.versions
