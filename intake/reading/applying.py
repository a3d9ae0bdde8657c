"""Reads a book by its mapping."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from consensus.definition import Form
from consensus.parsing import MAX_TEXT
from consensus.values import BLANK, Cells, Part, RowId, State, display
from intake.parcel import Parcel, ParcelEvaluation, ParcelStudy
from intake.reading.answers import Answered, LineReader, horizon_of
from intake.reading.book import Book
from intake.reading.completing import fill_row_keys, open_conditions, settle_overall
from intake.reading.horizon_events import spread_events
from intake.reading.labels import BOTH
from intake.reading.mapping import Mapping
from intake.reading.meanings import is_absent
from intake.reading.proposing import revise
from intake.reading.records import Line, Record, gather, read_lines
from intake.reading.staging import by_stage
from intake.reading.targets import Forms, Role, targets
from references.readers.reading import Unreadable
from studies.kinds import EvaluationKind
from studies.names import fold


def apply(book: Book, mapping: Mapping, forms: Forms) -> Parcel:
    mapping = revise(book, mapping, forms)
    if mapping.open_questions:
        raise Unreadable(f"Answer this first: {mapping.open_questions[0].text}")
    for sheet in mapping.used_sheets:
        if not {Role.STUDY, Role.AUTHOR, Role.MODEL} & {column.target for column in sheet.columns}:
            raise Unreadable(f"No column of “{sheet.name}” names the study. Head one “Study”, or give it that target.")
    parcel = Parcel(name=book.name)
    answered = {(question.about, question.value): question.answer for question in mapping.questions}
    lines = read_lines(book, mapping, targets(forms), parcel.warnings)
    parcel.warnings += _about_absent(lines)
    records = gather(list(by_stage(lines, answered, parcel.warnings)), parcel.warnings)
    studies: dict[str, ParcelStudy] = {}
    unasked: Counter[str] = Counter()
    for record in records:
        study = studies.setdefault(fold(record.study), ParcelStudy(label=record.study))
        study.citations = list(dict.fromkeys([*study.citations, *(e.citation for e in record.lines[:1] if e.citation)]))
        evaluation = _evaluation(record, study, forms, answered, parcel.warnings)
        for key, part in evaluation.forms.items():
            unasked.update(_move_unasked(forms[key], part, evaluation.kind))
        if evaluation.forms or any(forms[key].kinds for key in study.forms):
            study.evaluations.append(evaluation)
    parcel.studies = list(studies.values())
    if not parcel.form_keys:
        raise Unreadable(
            f"{book.name} has no answers that Concord recognises. Give its columns targets in the mapping."
        )
    for study in parcel.studies:
        _tell_apart(study)
    parcel.warnings = list(dict.fromkeys([*parcel.warnings, *_about_kinds(records, parcel, unasked)]))
    return parcel


def _evaluation(
    record: Record, study: ParcelStudy, forms: Forms, answered: Answered, warnings: list[str]
) -> ParcelEvaluation:
    kind = EvaluationKind.DEVELOPMENT if record.kind in ("", BOTH) else EvaluationKind(record.kind)
    evaluation = ParcelEvaluation(kind=kind, model=record.model, cohort=record.cohort)
    horizons = list(dict.fromkeys(filter(None, map(horizon_of, record.lines))))
    name = f"{record.study} ({record.model})" if record.model not in ("", record.study) else record.study
    read = [(line, LineReader(line, answered, warnings, horizons).read()) for line in record.lines]
    for key, form in forms.items() if len(horizons) > 1 else ():
        if spread_events(form, kind, [(horizon_of(line), parts.get(key, {})) for line, parts in read]):
            warnings.append(
                f"{name}: each row's events are stored as observed events at its horizon. The sample has the first."
            )
    for line, parts in read:
        for key, part in parts.items():
            for row, cells in part.items():
                holder = study if forms[key].section[row.section].per_study else evaluation
                if kept := {item: value for item, value in cells.items() if value != BLANK}:
                    _add(forms[key], holder.forms.setdefault(key, {}), {row: kept}, line.where, warnings)
    for key, part in evaluation.forms.items():
        fill_row_keys(forms[key], part, kind)
        open_conditions(forms[key], part, kind)
        settle_overall(forms[key], part, name, warnings)
    return evaluation


def _add(form: Form, part: Part, more: Part, where: str, warnings: list[str]) -> None:
    """The first answer stands. One that differs is kept in its note."""
    for row, cells in more.items():
        same = next(
            (each for each in part if row.section == each.section == "samples" and _is_same_sample(part[each], cells)),
            None,
        )
        if row.slot and not same:
            if cells not in part.values():
                part[RowId(row.section, str(len(part) + 1))] = cells
            continue
        kept = part.setdefault(same or row, {})
        for key, value in cells.items():
            item, first = form.items[key], kept.setdefault(key, value)
            if not first.answered and value.answered:
                kept[key] = replace(value, note=value.note or first.note)
            elif value.answered and fold(shown := display(item, value)) != fold(display(item, first)):
                kept[key] = replace(first, note=f"{first.note}\n{where} has: {shown}".strip()[:MAX_TEXT])
                warnings.append(f"{where} differs from an earlier answer to “{item.title}”, and is kept in its note.")


def _is_same_sample(one: Cells, other: Cells) -> bool:
    return all(one.get(key) == other.get(key) for key in ("sample_role", "sample_subgroup", "sample_cohort"))


def _move_unasked(form: Form, part: Part, kind: EvaluationKind) -> list[str]:
    """Answers that this kind of evaluation is not asked become a note on one that it is. Returns their titles."""
    titles = []
    for row, cells in list(part.items()):
        for item in [form.items[key] for key in cells if key not in form.keys_for[kind]]:
            value = cells.pop(item.key)
            said = value.note or display(item, value)
            if value.text != "none" and said != State.NOT_APPLICABLE.label:
                titles.append(item.number or item.label)
                host = (form.section[row.section].items_for(kind) or form.items_for(kind))[-1]
                beside = part.setdefault(RowId(form.section_of[host.key].key, row.slot), {})
                host = form.items[host.settled_with or host.key]
                kept = beside.get(host.key, BLANK)
                words = " ".join(dict.fromkeys(filter(None, [display(item, value), value.note])))
                beside[host.key] = replace(kept, note=f"{kept.note}\n{titles[-1]}: {words}".strip()[:MAX_TEXT])
    for row in [row for row, cells in part.items() if not cells]:
        del part[row]
    return titles


def _tell_apart(study: ParcelStudy) -> None:
    seen: Counter[tuple[EvaluationKind, str, str]] = Counter()
    for each in study.evaluations:
        key = each.kind, fold(each.model), fold(each.cohort)
        seen[key] += 1
        if seen[key] > 1 and each.kind is EvaluationKind.VALIDATION:
            each.cohort = f"{each.cohort or 'Sample'} {seen[key]}"
        elif seen[key] > 1:
            each.model = f"{each.model or study.label} ({seen[key]})"


def _about_absent(lines: list[Line]) -> Iterator[str]:
    columns: dict[tuple[str, str, str], Counter[str]] = {}
    for line in lines:
        for cell in line.cells:
            if cell.target.preset and cell.target.is_measure and cell.text and is_absent(cell.text):
                columns.setdefault((line.sheet, cell.column.place, cell.column.header), Counter())[cell.text] += 1
    for (sheet, _, header), texts in columns.items():
        listed = ", ".join(f"“{text}” ({count:,})" for text, count in texts.items())
        yield f"In “{sheet}”, these cells under “{header}” add no row: {listed}. For not reported, write NR."


def _about_kinds(records: list[Record], parcel: Parcel, unasked: Counter[str]) -> Iterator[str]:
    kinds = Counter(record.kind for record in records)
    if kinds[""] and any(study.evaluations for study in parcel.studies):
        yield f"Evaluations of no stated type count as developments, not validations: {kinds['']}."
    if kinds[BOTH]:
        yield f"Assessments of a development together with its validation count as developments: {kinds[BOTH]}."
    if unasked:
        yield f"Answers that are not asked of their kind of evaluation are kept as notes: {', '.join(unasked)}."
