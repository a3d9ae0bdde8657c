"""One line's cells as answers to a form. Text that an item cannot hold is kept in its note."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from consensus.definition import Beside, Form, Item, Kind
from consensus.parsing import MAX_TEXT, Unreadable, parse
from consensus.printed import Percent, read_estimate
from consensus.values import BLANK, Cells, Part, RowId, State, Value, given
from intake.reading.meanings import code_of, is_absent, read_choice, read_state
from intake.reading.qualifiers import APPARENT, AS_ANSWERS, PERCENT, with_time_unit
from intake.reading.records import Cell, Line
from intake.reading.targets import HORIZON, MEASURE, MEASURE_VALUE, NO_ANSWER, NOTE, STATES
from intake.reading.words import gist
from references.readers import reading
from studies.names import split_names

_COUNTED = re.compile(r"(?:[nN] ?= ?)?(\d[\d,'’ ]*?)(?:\.0)? ?(?:\([\d.,]+ ?%?\))?")
# What follows a comma in a predictor's name, and is no name itself: a further level, or a unit.
_TAIL = re.compile(
    r"(?:(?:and|or) )?(?:[IVX]{1,4}[a-c]?|[A-E]|[<>≤≥]? ?[\d.]+\+?)(?: (?:and|or) \w{1,3})?"
    r"|(?i:years?|months?|days?|kg|cm|mm ?hg|%|per .+|[mµμnpk]?(?:g|mol|l|u)/\S+)"
)

Answered = dict[tuple[str, str], str]  # The answers to the mapping's questions, by scale and code.


class LineReader:
    def __init__(self, line: Line, answered: Answered, warnings: list[str], horizons: list[str]) -> None:
        self.horizons = horizons  # Of all the lines of its evaluation.
        self.sample = ""  # The role of the sample that is being filled, if that is not the main one.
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
            stage, sample = AS_ANSWERS.get(about.said.stage or self.line.stage, ("", ""))
            role = sample or stage
            self.sample = role if role != "development" else ""
            if about is not cell or cell.target.is_note:
                self._note(form, item, cell.text)
            elif self._is_total(cell):
                self._note(form, item, f"{cell.column.header}: {cell.text}")
                self._warn(cell, "Another column gives this for the development sample, so it is kept as a note")
            elif cell.target.preset:
                self._preset(form, item, cell)
            else:
                self._answer(form, item, cell)
            if cell.target.has_stage and (row := self._row(form, item)):
                horizon = cell.said.horizon or (horizon_of(self.line) if len(self.horizons) > 1 else "")
                keys = {"measure_stage": stage, "measure_sample": sample, "measure_horizon": horizon}
                for key, text in (keys if cell.target.is_measure else {"sample_role": self.sample}).items():
                    if text and key in form.items:
                        row.setdefault(key, given(text))
        return self.parts

    def _is_total(self, cell: Cell) -> bool:
        """Whether a count of no stated sample stands beside the development sample's own."""
        if not cell.target.has_stage or cell.target.is_measure or cell.said.stage:
            return False
        return any(c.target is cell.target and c.text and c.said.stage == APPARENT for c in self.line.cells)

    def _warn(self, cell: Cell, text: str) -> None:
        self.warnings.append(f"{self.line.where}, “{cell.column.header}”: {text}.")

    def _new_row(self, form: Form, item: Item) -> None:
        section = form.section_of[item.key].key
        self.slots[section] = self.slots.get(section, 0) + 1

    def _row(self, form: Form, item: Item) -> Cells:
        section = form.section_of[item.key]
        slot = str(self.slots.get(section.key, 0)) if section.repeats else ""
        slot += self.sample if section.key == "samples" else ""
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
        if is_absent(cell.text):
            return
        if state := read_state(cell.text):
            if item.takes_states and item.when and code in item.when.codes:
                self._row(form, item).update({key: given(code), item.key: Value(state)})
            else:
                self._warn(cell, f"“{cell.text}” adds no row")
            return
        if item.kind is Kind.PREDICTOR:
            for name in _predictors(cell.text):
                if " and " in name:
                    self._warn(
                        cell, f"“{name}” is read as one predictor. If it is several, put semicolons between them"
                    )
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
        elif cell.target.key == HORIZON and len(self.horizons) > 1:
            yield item.key, given(parse(item, "; ".join(self.horizons)))
        elif item.kind.is_free_text:
            text = with_time_unit(text, cell.said.unit) if item.kind is Kind.TEXT else text
            shares = sum(each.target is cell.target for each in self.line.cells) > 1
            is_narrower = item.kind is Kind.PROSE and shares and gist(cell.column.header) != gist(item.label)
            yield item.key, given(parse(item, f"{cell.column.header}: {text}"[:MAX_TEXT] if is_narrower else text))
        else:
            try:
                yield from list(_exact(form, item, text, row, cell.said.unit))
            except Unreadable as error:
                if not is_absent(text):
                    cause = str(error).split(". ")[0].rstrip(".")
                    self._warn(cell, f"{cause}, so it is kept as a note")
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


def _exact(form: Form, item: Item, text: str, row: Cells, unit: str) -> Iterator[tuple[str, Value]]:
    """A count, a name, or a number with whatever is printed beside it. `unit` is the header's."""
    if item.kind is Kind.COUNT and unit == PERCENT and "(" not in text:
        raise Unreadable(f"“{text}” is headed as a percentage, not a count.")
    if item.key in ("age_mean", "age_sd") and unit not in ("", "years"):
        raise Unreadable(f"“{text}” is in {unit}, not years.")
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
    if unit == PERCENT and "%" not in text and (figure := printed.value or printed.upper):
        if not item.part and 0 < Decimal(figure) <= 1:
            raise Unreadable(f"“{text}” could be a percentage or a proportion.")
        if is_proportion:
            printed = read_estimate(f"{text}%", Percent.AS_PROPORTION)
    if not printed.value and not item.part and not printed.level and not re.search(r"(?i)\bC\.?I\b|confidence", text):
        raise Unreadable(f"“{text}” is a range, with no value.")
    parts = {part: getattr(printed, part) for part in Beside if part is not Beside.NAME and getattr(printed, part)}
    if printed.value:
        yield item.key, Value(State.GIVEN, printed.value, text if parts.keys() - beside.keys() else "")
    elif not parts.keys() & beside.keys():
        raise Unreadable(f"“{text}” is not one number.")
    yield from ((beside[part], given(figure)) for part, figure in parts.items() if part in beside)


def horizon_of(line: Line) -> str:
    cells = (cell for cell in line.cells if cell.target.key == HORIZON and cell.text)
    return next((with_time_unit(cell.text, cell.said.unit) for cell in cells), "")


def _predictors(text: str) -> list[str]:
    """ "NYHA class III, IV" and "Age, years" are one predictor each."""
    names: list[str] = []
    for name in split_names(text):
        if names and _TAIL.fullmatch(name) and re.search(rf", ?{re.escape(name)}(?!\w)", text):
            names[-1] += f", {name}"
        else:
            names.append(name)
    return names


def _lines(*texts: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))[:MAX_TEXT]
