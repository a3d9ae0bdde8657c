"""The codes that a file uses: those that are clear, those that the file itself explains, and those to ask about."""

from collections.abc import Iterator

from msgspec.structs import replace

from consensus.values import State
from intake.reading.book import Book
from intake.reading.legends import legend_of
from intake.reading.mapping import Column, Mapping, Question
from intake.reading.meanings import NO_INFORMATION, code_of, is_valid, on_scale, read_choice
from intake.reading.records import Cell, Line, gather, read_lines
from intake.reading.staging import stage_questions
from intake.reading.targets import NOTE, RATINGS, SIGNALS, Target
from references.readers.reading import Unreadable
from studies.kinds import OF_MODELS

MAX_QUESTIONS = 60
_NEAREST = {NO_INFORMATION: "unclear", State.NOT_APPLICABLE.value: NOTE}
_LISTED = 12  # The most codes that a column of the mapping spells out.


def with_questions(book: Book, mapping: Mapping, targets: dict[str, Target]) -> Mapping:
    """Fills in each column's codes, and the questions that remain. Answers already given are kept."""
    given = {(each.about, code_of(each.value)): each.answer.strip() for each in mapping.questions}
    for sheet in mapping.used_sheets:
        for column in sheet.columns:
            column.codes = _checked_codes(column, targets) if column.target in targets else {}
    lines = read_lines(book, mapping, targets, [])
    unclear: dict[tuple[str, str], list[Cell]] = {}
    clear: dict[str, set[str]] = {}
    for cell in _distinct_cells(lines):
        code, reading = code_of(cell.text), read_choice(cell.target, cell.text)
        if cell.target.scale in (RATINGS, SIGNALS) and len(code) < 20:
            clear.setdefault(cell.target.scale, set()).add(on_scale(cell.target.scale, cell.text).meaning)
        if code in cell.column.codes:
            continue
        if not reading.meaning:
            unclear.setdefault((cell.target.scale, code), []).append(cell)
        elif len(cell.column.codes) < _LISTED and len(code) <= 40:
            cell.column.codes[code] = reading.meaning
    if len(unclear) > MAX_QUESTIONS:
        column = max(unclear.values(), key=len)[0].column
        raise Unreadable(
            f"There are over {MAX_QUESTIONS} unknown codes, as in “{column.header}”. Is it a column of text?"
        )
    explained = _explained(book, lines, clear) if unclear else {}
    questions = []
    for question in [*(_question(*key, cells) for key, cells in sorted(unclear.items())), *stage_questions(lines)]:
        key = question.about, question.value
        meaning, source = explained.get(key, ("", ""))
        meaning = next((each for each in (meaning, _NEAREST.get(meaning, "")) if each in question.choices), "")
        answer = given.get(key) or meaning
        if answer and answer not in question.choices:
            raise Unreadable(
                f"“{answer}” cannot be what “{key[1]}” means. Answer one of: {', '.join(question.choices)}."
            )
        text = f"{question.text} {source}" if answer and answer == meaning else question.text
        questions.append(replace(question, answer=answer, text=text))
    return replace(mapping, questions=questions)


def _checked_codes(column: Column, targets: dict[str, Target]) -> dict[str, str]:
    """Without those that are left from an earlier target."""
    target, codes = targets[column.target], {}
    for value, meaning in column.codes.items():
        if target.meanings and is_valid(target, meaning):
            codes[code_of(value)] = meaning
        elif meaning and not any(is_valid(other, meaning) for other in targets.values()):
            raise Unreadable(
                f"“{meaning}” cannot be what “{value}” means in “{column.header}”. "
                f"Choose one of: {', '.join(target.meanings)}."
            )
    return codes


def _distinct_cells(lines: list[Line]) -> Iterator[Cell]:
    cells = (cell for line in lines for cell in (*line.cells, line.kind_cell) if cell and cell.text)
    yield from {(id(cell.column), cell.text): cell for cell in cells if cell.target.meanings}.values()


def _question(scale: str, code: str, cells: list[Cell]) -> Question:
    headers = list(dict.fromkeys(cell.column.header[:40] for cell in cells))
    where = ", ".join(headers[:3]) + (f" and {len(headers) - 3} more" if len(headers) > 3 else "")
    choices = {
        key: label for key, label in cells[0].target.meanings.items() if all(key in c.target.meanings for c in cells)
    }
    return Question(about=scale, value=code, text=f"What does “{code}” mean in {where}?", choices=choices)


def _explained(book: Book, lines: list[Line], clear: dict[str, set[str]]) -> dict[tuple[str, str], tuple[str, str]]:
    found = {}
    if NO_INFORMATION in clear.get(SIGNALS, ()):
        found[SIGNALS, "NA"] = State.NOT_APPLICABLE.value, "The file has another code for no information."
    if {"yes", "no", NO_INFORMATION} <= clear.get(SIGNALS, set()):
        found[SIGNALS, "-"] = NOTE, "The file has words for Yes, No and No information, so this is none of them."
    if "unclear" in clear.get(RATINGS, ()):
        found[RATINGS, "NA"] = NOTE, "The file has another code for Unclear."
    for key in _only_where_unasked(lines):
        found[key] = State.NOT_APPLICABLE.value, "It stands only where the question is not asked."
    found |= {key: (meaning, "Another sheet gives the same answers in words.") for key, meaning in _twins(lines)}
    return found | {key: (meaning, "The file has a key.") for key, meaning in legend_of(book).items()}


def _only_where_unasked(lines: list[Line]) -> set[tuple[str, str]]:
    """As a dash does under 4.5 for validations, and nowhere else."""
    uses: dict[bool, set[tuple[str, str]]] = {True: set(), False: set()}
    for line in lines:
        for cell in line.cells:
            if cell.text and cell.target.scale == SIGNALS and cell.target.item:
                is_unasked = line.kind in OF_MODELS and cell.target.item.only not in (None, line.kind)
                uses[is_unasked].add((SIGNALS, code_of(cell.text)))
    return uses[True] - uses[False]


def _twins(lines: list[Line]) -> Iterator[tuple[tuple[str, str], str]]:
    """Codes that always stand for the same word where two sheets give the same answer of the same evaluation."""
    seen: dict[tuple[str, str], list[str]] = {}
    for record in gather(lines, []) if len({line.sheet for line in lines}) > 1 else []:
        cells = [cell for line in record.lines for cell in line.cells if cell.text and cell.target.meanings]
        worded = {
            cell.target.key: meaning for cell in cells if (meaning := read_choice(cell.target, cell.text).meaning)
        }
        for cell in cells:
            if cell.target.key in worded and not read_choice(cell.target, cell.text).meaning:
                seen.setdefault((cell.target.scale, code_of(cell.text)), []).append(worded[cell.target.key])
    for key, meanings in seen.items():
        if len(meanings) > 1 and len(set(meanings)) == 1 and meanings[0] != NOTE:
            yield key, meanings[0]
