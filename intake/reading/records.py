"""The lines of all sheets, gathered into the evaluations that they describe."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

from intake.reading.book import Book
from intake.reading.labels import BOTH, is_dated, read_kind, read_model, read_name, reference_in, stated_kind
from intake.reading.mapping import Column, Mapping, SheetMapping
from intake.reading.meanings import code_of
from intake.reading.qualifiers import INTERNAL, RESAMPLED, SPLIT, Qualifiers, read_qualifiers, read_stage
from intake.reading.tables import Field, table_of
from intake.reading.targets import HORIZON, KINDS, MEASURE_VALUE, NO_ANSWER, NOTE, RATINGS, SIGNALS, Role, Target
from references.readers.reading import Unreadable
from studies.kinds import OF_MODELS, EvaluationKind
from studies.names import fold, tidy

MAX_LINES = 5_000
AGREED = re.compile(r"consensus|agreed|final|reconciled")
_ROLES = frozenset(Role)
_TOTAL = re.compile(r"(?i)(?:totals?|sum|mean|median|overall|summary|percent\w*|%|n)\b[^\d]*|%")


class Cell(NamedTuple):
    target: Target
    column: Column
    text: str
    said: Qualifiers = Qualifiers()  # By its header.


@dataclass
class Line:
    where: str
    sheet: str
    cells: list[Cell]  # One for each column of answers, even if it is empty.
    handle: str  # What its study's cell says, which sheets of one workbook often share.
    study: str
    model: str
    kind: str
    cohort: str
    citation: str
    reviewer: str
    kind_cell: Cell | None
    reference: str = ""  # Such as "[12]".
    stage: str = ""  # Set if the whole line is an internal validation.

    @property
    def paper(self) -> str:
        return fold(self.citation) or self.reference

    def text_of(self, target: str) -> str:
        return next((cell.text for cell in self.cells if cell.target.key == target and cell.text), "")


@dataclass
class Record:
    """One evaluation."""

    study: str
    model: str
    kind: str
    cohort: str
    lines: list[Line] = field(default_factory=list)


def read_lines(book: Book, mapping: Mapping, targets: dict[str, Target], warnings: list[str]) -> list[Line]:
    answers = {question.value: question.answer for question in mapping.questions if question.about == KINDS}
    lines = [line for sheet in mapping.used_sheets for line in sheet_lines(book, sheet, targets, answers, warnings)]
    if len(lines) > MAX_LINES:
        raise Unreadable(f"{book.name} has {len(lines):,} rows, and the limit is {MAX_LINES:,}. Import it in parts.")
    return _agreed_only(lines, warnings)


def _agreed_only(lines: list[Line], warnings: list[str]) -> list[Line]:
    """Where a study has consensus rows, they stand for its reviewers' own."""
    agreed = {(line.sheet, fold(line.study), line.reference) for line in lines if AGREED.search(fold(line.reviewer))}
    kept: list[Line] = []
    others: dict[str, list[str]] = {}
    for line in lines:
        is_own = line.reviewer and not AGREED.search(fold(line.reviewer))
        if is_own and (line.sheet, fold(line.study), line.reference) in agreed:
            others.setdefault(line.reviewer, []).append(line.where)
        else:
            kept.append(line)
    for reviewer, places in others.items():
        listed = "; ".join(places[:20]) + (f" and {len(places) - 20} more" if len(places) > 20 else "")
        warnings.append(f"The consensus rows are used, so {reviewer}'s rows for those studies are left out: {listed}.")
    return kept


def _qualifiers(mapped: list[tuple[Target, Column, Field]]) -> Iterator[Qualifiers]:
    """Limits and comments are of the same stage as the figure before them."""
    before = Qualifiers()
    for target, _, each in mapped:
        said = read_qualifiers(each.header, each.above)
        if target.key == NOTE or (target.item and target.item.settled_with == MEASURE_VALUE):
            said = before._replace(unit=said.unit or before.unit)
        before = said if target.has_stage or target.key == NOTE else Qualifiers(unit=said.unit)
        yield before


def sheet_lines(
    book: Book, sheet: SheetMapping, targets: dict[str, Target], kinds: dict[str, str], warnings: list[str]
) -> Iterator[Line]:
    table = table_of(book.sheet(sheet.name), sheet.orientation, sheet.header_rows)
    mapped = list(_mapped(sheet, table.fields, targets))
    is_accuracy = any(target.form and target.form.kinds == (EvaluationKind.ACCURACY,) for target, _, _ in mapped)
    has_studies = any(target.key in (Role.STUDY, Role.AUTHOR) for target, _, _ in mapped)
    heading_kind, above, last, nameless = "", "", None, []
    qualified = list(zip(mapped, _qualifiers(mapped), strict=True))
    alone: dict[str, None] = {}
    for index, where in enumerate(table.lines):
        if heading := table.headings.get(index):
            heading_kind = stated_kind(heading) or heading_kind
            if is_dated(heading) and len(heading) < 40:  # A study by itself, perhaps with its models below.
                above, last = read_name(heading).study, None
                alone[above] = None
            continue
        cells = [Cell(target, column, each.values[index], how) for (target, column, each), how in qualified]
        said = {cell.target.key: tidy(cell.text) for cell in cells if cell.target.key in _ROLES and cell.text}
        answers = [cell for cell in cells if cell.target.key not in _ROLES]
        handle, author = said.get(Role.STUDY, ""), said.get(Role.AUTHOR, "")
        text = handle if handle and (not author or re.search(r"[^\W\d]{2}", handle)) else author
        text = author if author and not re.search(r"\d{4}", text) and Role.YEAR in said else text
        name = read_name(text if has_studies else said.get(Role.MODEL, ""), said.get(Role.YEAR, ""))
        continues = said.keys() & {Role.MODEL, Role.KIND, Role.COHORT} or _adds_a_row(answers)
        study = name.study or ((last.study if last else above) if continues else "")
        if not study or _TOTAL.fullmatch(study):
            filled = [cell for cell in answers if cell.text]  # A template's unused places hold a few prompts.
            nameless += [where] * (4 * len(filled) > len(answers) or any(cell.target.meanings for cell in filled))
            continue
        kind_cell = next((cell for cell in cells if cell.target.key == Role.KIND and cell.text), None)
        model, model_kind, stage = read_model(said.get(Role.MODEL, name.model))
        kind = _kind(kind_cell, kinds) or model_kind or name.kind or heading_kind or sheet.kind
        stage = read_stage(typed := kind_cell.text if kind_cell else stage or name.stage)
        is_internal = stage in (INTERNAL, RESAMPLED, SPLIT) and not re.search(r"(?i)dev|deriv|train|\bd\b", typed)
        reference, reviewer = reference_in(text), said.get(Role.REVIEWER, "")
        citation = ". ".join(
            tidy(cell.text).rstrip(".") for cell in cells if cell.target.key == Role.CITATION and cell.text
        )
        if last and not name.study:
            model, citation = model or last.model, citation or last.citation
            reference, reviewer = last.reference, reviewer or last.reviewer
        last = Line(
            f"“{sheet.name}”, {where}", sheet.name, answers, handle, study, model,
            EvaluationKind.ACCURACY if is_accuracy else kind, said.get(Role.COHORT, ""), citation,
            reviewer, None if is_accuracy else kind_cell, reference,
            stage if is_internal and kind == EvaluationKind.DEVELOPMENT else "",
        )  # fmt: skip
        alone.pop(study, None)
        yield last
    if alone:
        warnings.append(f"In “{sheet.name}”, these have no answers and are left out: {', '.join(alone)}.")
    if nameless:
        warnings.append(f"In “{sheet.name}”, these name no study and are left out: {', '.join(nameless[:20])}.")


def _mapped(
    sheet: SheetMapping, fields: list[Field], targets: dict[str, Target]
) -> Iterator[tuple[Target, Column, Field]]:
    by_place = {each.place: each for each in fields}
    if sheet.kind not in ("", *OF_MODELS):
        raise Unreadable(f"The kind of “{sheet.name}” is “{sheet.kind}”. It can be development, validation or empty.")
    for column in sheet.columns:
        if not column.target:
            continue
        found = by_place.get(column.place)
        if column.target not in targets:
            raise Unreadable(f"“{column.target}”, the target of {column.place} in “{sheet.name}”, is no known target.")
        if found is None or (column.header and fold(column.header) != fold(found.title)):
            now = f"“{found.title}”" if found else "nothing"
            raise Unreadable(
                f"The mapping expects “{column.header}” at {column.place} in “{sheet.name}”, but the file has {now}. "
                "Make a new mapping for this file."
            )
        yield targets[column.target], column, found


def _kind(cell: Cell | None, answers: dict[str, str]) -> str:
    if cell is None:
        return ""
    code = code_of(cell.text)
    kind = cell.column.codes.get(code) or answers.get(code) or read_kind(cell.text)
    return "" if kind == NO_ANSWER else kind


def _in_a_table(cell: Cell) -> bool:
    return bool(cell.target.form and cell.target.item and cell.target.form.section_of[cell.target.item.key].repeats)


def _adds_a_row(cells: list[Cell]) -> bool:
    """As a further cut-off does, under its study."""
    return any(cell.text and cell.target.key.endswith((".cutoff", ".finding_predictor")) for cell in cells)


def gather(lines: list[Line], warnings: list[str]) -> list[Record]:
    """Lines of different sheets join by their study's cell if that is unique, or else by study, model and kind."""
    _tell_namesakes_apart(lines, warnings)
    handles = Counter((line.sheet, line.handle) for line in lines)
    by_handle: dict[str, Record] = {}
    by_study: dict[str, list[Record]] = {}
    records: list[Record] = []
    # Sheets that name models and kinds come first, so that the others have something to join.
    detailed = {line.sheet for line in lines if line.model or line.kind}
    for line in sorted(lines, key=lambda line: (line.sheet not in detailed, bool(line.stage))):
        is_unique = bool(line.handle) and handles[line.sheet, line.handle] == 1
        siblings = by_study.setdefault(fold(line.study), [])
        named = [by_handle[line.handle]] if is_unique and line.handle in by_handle else []
        fitting = [each for each in named if _fits(each, line)] or [each for each in siblings if _fits(each, line)]
        joined = [each for each in fitting if not _rivals(each, line)]
        if len(joined) > 1 and (_has_ratings(line) or any(e.sheet == line.sheet for r in joined for e in r.lines)):
            exact = [each for each in joined if fold(each.model) == fold(line.model)]
            joined = (exact or joined)[:1]
            warnings.append(f"{line.where} fits several evaluations of {line.study}, and was joined to the first.")
        if not joined:
            _check_repeat(line, fitting, warnings)
            joined = [Record(siblings[0].study if siblings else line.study, line.model, line.kind, line.cohort)]
            siblings += joined
            records += joined
        for record in joined:
            record.lines.append(line)
            record.model, record.kind = record.model or line.model, record.kind or line.kind
        if is_unique and len(joined) == 1:
            by_handle.setdefault(line.handle, joined[0])
    return records


def _fits(record: Record, line: Line) -> bool:
    kinds = [EvaluationKind.DEVELOPMENT if kind == BOTH else kind for kind in (record.kind, line.kind)]
    if (kinds[0] == EvaluationKind.ACCURACY) != (kinds[1] == EvaluationKind.ACCURACY) and any(
        cell.target.form and cell.target.item and not cell.target.form.section_of[cell.target.item.key].per_study
        for cell in line.cells
    ):
        return False
    is_same_sheet = any(each.sheet == line.sheet for each in record.lines)
    pairs = [(record.model, line.model), (kinds[0], kinds[1]), (record.cohort, line.cohort)]
    return all(fold(one) == fold(other) or not (is_same_sheet or (one and other)) for one, other in pairs)


def _has_ratings(line: Line) -> bool:
    return any(cell.text and cell.target.scale in (RATINGS, SIGNALS) for cell in line.cells)


def _rivals(record: Record, line: Line) -> bool:
    """Whether the line's own sheet has described this evaluation already, and differently."""
    earlier = next((each for each in record.lines if each.sheet == line.sheet), None)
    if earlier is None:
        return False
    pairs = list(zip(earlier.cells, line.cells, strict=True))
    differing = [one for one, other in pairs if one.text and other.text and fold(one.text) != fold(other.text)]
    horizons = {fold(each.text_of(HORIZON)) for each in (earlier, line)} - {""}
    if earlier.reviewer == line.reviewer and (earlier.stage != line.stage or len(horizons) > 1):
        return any(cell.target.key == "charms.outcome_name" for cell in differing)
    if _adds_a_row(line.cells):
        return any(not _in_a_table(cell) and cell.target.scale for cell in differing)
    return any(cell.target.key != NOTE for cell in differing)


def _check_repeat(line: Line, fitting: list[Record], warnings: list[str]) -> None:
    for earlier in (each for record in fitting[:1] for each in record.lines if each.sheet == line.sheet):
        if earlier.reviewer != line.reviewer:
            raise Unreadable(
                f"{line.study} is assessed by both {earlier.reviewer or 'someone'} and {line.reviewer or 'someone'} "
                f"({line.where}). Save each reviewer's rows as a file, and import each as that reviewer's sheets."
            )
        warnings.append(f"{line.where} repeats {line.study} with other answers, so it is a further evaluation.")
        break


def _tell_namesakes_apart(lines: list[Line], warnings: list[str]) -> None:
    """Two papers of one author and year, in one sheet, are two studies."""
    papers: dict[tuple[str, str], dict[str, None]] = {}
    for line in lines:
        if line.paper:
            papers.setdefault((line.sheet, fold(line.study)), {})[line.paper] = None
    namesakes = {study: list(found) for (_, study), found in reversed(papers.items()) if len(found) > 1}
    renamed: dict[str, dict[str, None]] = {}
    known: dict[tuple[str, str], str] = {}
    for line in sorted(lines, key=lambda line: not line.paper):
        study, cited = line.study, namesakes.get(fold(line.study), [])
        marks = [(fold(study), mark) for mark in (line.handle, fold(line.model)) if mark]
        if line.paper in cited[: len(ascii_lowercase)]:
            line.study += " " * (not study[-1].isdigit()) + ascii_lowercase[cited.index(line.paper)]
            renamed.setdefault(study, {})[line.study if line.citation else f"{line.study} {line.reference}"] = None
            known |= {mark: line.study if known.get(mark, line.study) == line.study else "" for mark in marks}
        elif cited:
            line.study = next(filter(None, map(known.get, marks)), study)
    warnings += [f"{study} names different papers, so it became {' and '.join(new)}." for study, new in renamed.items()]
