"""One line's cells as answers to a form. Text that an item cannot hold is kept in its note."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from consensus.definition import Beside, Form, Item, Kind
from consensus.parsing import MAX_TEXT, Unreadable, parse
from consensus.printed import Percent, read_estimate
from consensus.values import BLANK, Cells, Part, RowId, State, Value, given
from intake.reading.meanings import code_of, read_choice, read_state
from intake.reading.records import Cell, Line
from intake.reading.targets import MEASURE, MEASURE_VALUE, NO_ANSWER, NOTE, STATES
from intake.reading.words import gist
from references.readers import reading
from studies.names import split_names

_COUNTED = re.compile(r"(?:[nN] ?= ?)?(\d[\d,'’ ]*?)(?:\.0)? ?(?:\([\d.,]+ ?%?\))?")
_ABSENT = {"No", "NO", "N", "NA", "None", "-", "Not evaluated", "Not assessed"}

Answered = dict[tuple[str, str], str]  # The answers to the mapping's questions, by scale and code.


class LineReader:
    def __init__(self, line: Line, answered: Answered, warnings: list[str]) -> None:
        self.line, self.answered, self.warnings = line, answered, warnings
        self.parts: dict[str, Part] = {}
        self.slots: dict[str, int] = {}  # For each section with a row for each column, the row that is being filled.

    def read(self) -> dict[str, Part]:
        """By form. Slots are distinct only within this line."""
        last: Cell | None = None
        for cell in self.line.cells:
            if len(cell.text) > MAX_TEXT:
                raise reading.Unreadable(f"{self.line.where}: “{cell.column.header}” is over {MAX_TEXT:,} characters.")
            about = last if cell.target.key == NOTE else cell
            if about is None or about.target.form is None or about.target.item is None:
                raise reading.Unreadable(f"“{cell.column.header}” is a comment, but no answer comes before it.")
            last, form, item = about, about.target.form, about.target.item
            if cell.target.preset:
                self._new_row(form, item)
            if not cell.text:
                continue
            if about is not cell or cell.target.is_note:
                self._note(form, item, cell.text)
            elif cell.target.preset:
                self._preset(form, item, cell)
            else:
                self._answer(form, item, cell)
        return self.parts

    def _new_row(self, form: Form, item: Item) -> None:
        section = form.section_of[item.key].key
        self.slots[section] = self.slots.get(section, 0) + 1

    def _row(self, form: Form, item: Item) -> Cells:
        section = form.section_of[item.key]
        slot = str(self.slots.get(section.key, 0)) if section.repeats else ""
        return self.parts.setdefault(form.key, {}).setdefault(RowId(section.key, slot), {})

    def _note(self, form: Form, item: Item, text: str) -> None:
        row = self._row(form, item)
        if why := next((each for each in form.groups[item.key][1:] if each.kind is Kind.PROSE and item.options), None):
            row[why.key] = given(_lines(row.get(why.key, BLANK).text, text))
        else:
            value = row.get(item.key, BLANK)
            row[item.key] = replace(value, note=_lines(value.note, text))

    def _preset(self, form: Form, item: Item, cell: Cell) -> None:
        ((key, code),) = cell.target.preset
        if code_of(cell.text) in _ABSENT or read_state(cell.text):
            return
        if item.kind is Kind.PREDICTOR:
            for name in split_names(cell.text):
                self._new_row(form, item)
                self._row(form, item)[key] = given(code)
                self._answer(form, item, cell._replace(text=name))
            return
        self._row(form, item)[key] = given(code)
        text = re.sub(r"(?i)^yes\b[;:, ]*", "", cell.text)
        if text and item.when and code in item.when.codes:
            self._answer(form, item, cell._replace(text=text))
        elif text:
            self._note(form, form.items[key], text)

    def _answer(self, form: Form, item: Item, cell: Cell) -> None:
        row = self._row(form, item)
        for key, value in self._values(form, item, cell, row):
            earlier = row.get(key, BLANK)
            if earlier.answered and item.kind.is_free_text and value.given:
                row[key] = replace(earlier, state=State.GIVEN, text=_lines(earlier.text, value.text))
            elif not earlier.answered:
                row[key] = replace(value, note=_lines(value.note, earlier.note))
            elif value.answered and value.text != earlier.text and not item.kind.is_free_text:
                self._note(form, item, f"{cell.column.header}: {cell.text}")

    def _values(self, form: Form, item: Item, cell: Cell, row: Cells) -> Iterator[tuple[str, Value]]:
        text = cell.text
        if cell.target.meanings:
            value = self._choice(item, cell)
            if value.given and value.note and len(form.groups[item.key]) > 1 and item.options[0].tone:
                self._note(form, item, value.note)
                value = given(value.text)
            yield item.key, value
        elif item.takes_states and (state := read_state(text)):
            yield item.key, Value(state)
        elif item.kind.is_free_text:
            shares = sum(each.target is cell.target for each in self.line.cells) > 1
            is_narrower = item.kind is Kind.PROSE and shares and gist(cell.column.header) != gist(item.label)
            yield item.key, given(parse(item, f"{cell.column.header}: {text}"[:MAX_TEXT] if is_narrower else text))
        else:
            try:
                yield from list(_exact(form, item, text, row))
            except Unreadable as error:
                if code_of(text) not in _ABSENT:
                    cause = str(error).split(". ")[0].rstrip(".")
                    self.warnings.append(
                        f"{self.line.where}, “{cell.column.header}”: {cause}, so it is kept as a note."
                    )
                yield item.key, replace(BLANK, note=text)

    def _choice(self, item: Item, cell: Cell) -> Value:
        code, found = code_of(cell.text), read_choice(cell.target, cell.text)
        meaning = cell.column.codes.get(code) or found.meaning or self.answered[cell.target.scale, code]
        note = cell.text if not found.is_whole and found.meaning else ""
        if meaning == NO_ANSWER:
            return BLANK
        if meaning in STATES and not item.option(meaning):
            return Value(State(meaning)) if item.takes_states else replace(BLANK, note=STATES[meaning])
        return replace(BLANK, note=cell.text) if meaning == NOTE else Value(State.GIVEN, meaning, note)


def _exact(form: Form, item: Item, text: str, row: Cells) -> Iterator[tuple[str, Value]]:
    """A count, a name, or a number with whatever is printed beside it."""
    if item.kind is not Kind.NUMBER:
        counted = _COUNTED.fullmatch(text) if item.kind is Kind.COUNT else None
        stored = parse(item, counted[1] if counted else text)
        yield item.key, Value(State.GIVEN, stored, text if counted and "(" in text else "")
        return
    beside = {each.part: each.key for each in form.groups[item.key] if each.part}
    is_proportion = item.is_proportion
    if (item.settled_with or item.key) == MEASURE_VALUE and MEASURE in row:
        is_proportion = bool((option := form.items[MEASURE].option(row[MEASURE].text)) and option.is_proportion)
    if Beside.SD in beside:
        text = re.sub(r"^([\d.,]+) ?(?:± ?([\d.,]+)|\(([\d.]+)\))$", r"\1 (SD \2\3)", text)
    printed = read_estimate(text, Percent.AS_PROPORTION if is_proportion else Percent.KEEP)
    parts = {part: getattr(printed, part) for part in Beside if part is not Beside.NAME and getattr(printed, part)}
    if printed.value:
        yield item.key, Value(State.GIVEN, printed.value, text if parts.keys() - beside.keys() else "")
    elif not parts.keys() & beside.keys():
        raise Unreadable(f"“{text}” is not one number.")
    yield from ((beside[part], given(figure)) for part, figure in parts.items() if part in beside)


def _lines(*texts: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))[:MAX_TEXT]
