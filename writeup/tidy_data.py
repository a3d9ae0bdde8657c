"""The `data` export: every answer, laid out for pandas or R. The forms' definitions decide the sheets and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import cast

from msgspec import json, structs

from consensus.agreed_types import AgreedEvaluation, AgreedReview
from consensus.definition import Form, Item, Kind, Section
from consensus.values import Cells, State
from exports.table import Note, Plain, Table, tidy_table
from extraction.charms import CHARMS
from probast.definition import PROBAST
from studies.kinds import EvaluationKind
from writeup.export import CSV, XLSX, ZIP, Export, Group
from writeup.long_data import ANSWER_COLUMNS, NO_LONGER_ASKED, RETIRED, answer_rows, set_aside_rows
from writeup.material import AGREED
from writeup.provenance import provenance
from writeup.variables import IDENTITY, Holder, Variable, holders, identity, readable, variables

NOT_ASKED = "Not asked"
# Typed text that a sheet puts in quotation marks. Any that has them already gets a further pair, so none is lost.
LIKE_A_STATE = re.compile(f"“*(?:{'|'.join([*(state.label for state in State if state.label), NOT_ASKED])})”*")
SHEET_NAMES = {PROBAST.key: "ratings"}  # Any other form's sheet is named by its key.
NOTE_COLUMNS = (
    "study_id", "study", "evaluation_id", "row_id", "variable", "note", "quotation", "source", "flags", "form", "page",
)  # fmt: skip
MODEL_COLUMNS = {
    "model_id": "Identifies the prediction model across studies",
    "model_source": "Where a model from outside the review was published",
    "validation_cohort": "Tells one study's validations of a model apart",
}
CODEBOOK_COLUMNS = ("sheet", "column", "form", "section", "item", "label", "type", "options", "asked", "guidance")
DEFINITION_COLUMNS = ("form", "section", "item", "json")
OWN_ANSWERS = "The revealed answers of"
CONVENTIONS = (
    "Join the sheets on study_id, evaluation_id and row_id.",
    "An empty cell is no answer. Not reported, Unclear and Not applicable are answers that the reviewers gave.",
    "A number's column holds only numbers. The column after it, ending in _state, holds any such answer.",
    f"{NOT_ASKED} marks an item that belongs only to the other type of evaluation.",
    "Several choices are separated by semicolons.",
    "So that pandas and R do not drop them, None is written none, and text such as NA is put in quotation marks.",
    "Typed text that reads like a state, such as Unclear, is put in quotation marks in the sheets of answers.",
    "In CSV, text that starts with =, +, - or @ has an apostrophe put before it, so that no spreadsheet runs it.",
)


@dataclass
class _Sheet:
    name: str
    title: str
    fixed: dict[str, str]  # The columns that hold no item, with their descriptions.
    sections: list[tuple[Form, Section, list[Variable]]] = field(default_factory=list)
    rows: list[list[Plain]] = field(default_factory=list)

    def codebook(self) -> Iterator[list[Plain]]:
        """A row of `CODEBOOK_COLUMNS` for each column."""
        for name, label in self.fixed.items():
            yield [self.name, name, None, None, None, label, None, None, None, None]
        for form, section, in_section in self.sections:
            for variable in in_section:
                item = variable.item
                origin = [form.key, section.key, None if variable.compute else item.key]
                options = "; ".join(f"{option.code} = {readable(option.label)}" for option in item.options)
                described = [readable(item.title), item.kind.value, options, _asked(section, item), _guidance(item)]
                yield [self.name, variable.name, *origin, *described]
                if variable.is_number:
                    states = "; ".join([*(state.label for state in State if state.label), NOT_ASKED])
                    described = [f"Why {variable.name} has no number", "state", states, "", "Both empty: no answer."]
                    yield [self.name, f"{variable.name}_state", *origin, *described]

    def table(self) -> Table:
        return tidy_table(self.name, self.title, [str(row[1]) for row in self.codebook()], self.rows)


def export(reviewer: str = "") -> Export:
    return Export(
        name="data",
        title="All the data",
        summary="Every agreed answer in tidy sheets with a codebook, for pandas or R. The CSV has a row an answer.",
        group=Group.DATA,
        formats=(XLSX, ZIP, CSV),
        table=lambda material: long_table(material[AGREED], reviewer),
        sheets=lambda material: sheets(material[AGREED], reviewer),
        shows_any_form=True,
        shows_every_item=True,
    )


def sheets(data: AgreedReview, reviewer: str = "") -> list[Table]:
    """`reviewer` names the person whose own answers these are, if they are not the agreed ones."""
    found = [_studies(data)]
    if CHARMS.key not in data.forms and any(form.kinds for form in data.forms.values()):
        found.append(_evaluations(data, []))
    for form in data.forms.values():
        by_section = variables(form)
        sections = [(form, section, by_section[section.key]) for section in form.sections]
        single = [each for each in sections if not each[1].repeats and not each[1].per_study]
        if form.kinds:
            found.append(_evaluations(data, single) if form.key == CHARMS.key else _other_form(data, form, single))
        found += [_repeating(data, *each) for each in sections if each[1].repeats]
    found.append(_notes(data))
    if kept := list(set_aside_rows(data)):
        fixed = ANSWER_COLUMNS | {"flags": f"{RETIRED}; {NO_LONGER_ASKED}, since its condition has changed"}
        found.append(_Sheet("retired", "Answers that the forms no longer ask for", fixed, rows=kept))
    codebook = [row for sheet in found for row in sheet.codebook()]
    about = [
        ["Review", readable(data.title)],
        *(["Contents", note.text] for note in _contents(data, reviewer)),
        *(["Convention", text] for text in CONVENTIONS),
    ]
    return [
        *(sheet.table() for sheet in found),
        tidy_table("codebook", "What each column holds", CODEBOOK_COLUMNS, codebook),
        tidy_table("definitions", "The forms, for importing this file", DEFINITION_COLUMNS, list(_definitions(data))),
        tidy_table("about", "What this export holds, and how to read it", ["topic", "text"], about),
    ]


def long_table(data: AgreedReview, reviewer: str = "") -> Table:
    """A study's citations are on its first row only."""
    reports = {study.id: readable("\n".join(study.reports)) for study in data.studies}
    models = {each.id: _model(each) for study in data.studies for each in study.evaluations}
    study_at, evaluation_at = map(list(ANSWER_COLUMNS).index, ("study_id", "evaluation_id"))
    rows = [
        [*row, *models.get(cast(int, row[evaluation_at]), [None] * 3), reports.pop(cast(int, row[study_at]), None)]
        for row in (*answer_rows(data), *set_aside_rows(data))
    ]
    table = tidy_table("data", data.title, [*ANSWER_COLUMNS, *MODEL_COLUMNS, "reports"], rows)
    return replace(table, notes=_contents(data, reviewer))


def _model(evaluation: AgreedEvaluation) -> list[Plain]:
    return [evaluation.model_id, readable(evaluation.outside_source), readable(evaluation.cohort)]


def _definitions(data: AgreedReview) -> Iterator[list[Plain]]:
    """A row for each form, section and item, since a whole form would not fit in one of Excel's cells."""
    for form in (data.whole_forms.get(key, in_use) for key, in_use in data.forms.items()):
        yield [form.key, None, None, json.encode(structs.replace(form, sections=())).decode()]
        for section in form.sections:
            yield [form.key, section.key, None, json.encode(structs.replace(section, items=())).decode()]
            for item in section.items:
                yield [form.key, section.key, item.key, json.encode(item).decode()]


def _contents(data: AgreedReview, reviewer: str) -> list[Note]:
    whose = f"{OWN_ANSWERS} {reviewer}, not the agreed ones." if reviewer else "The agreed answers."
    notes = [Note(whose), *provenance(data, list(data.forms), own=bool(reviewer))]
    disputed = [
        f"{study.label} ({each.model}, {each.kind})"
        for study in data.studies
        for each in study.evaluations
        if each.disputed
    ]
    return [*notes, Note(f"Disputed evaluations: {'; '.join(disputed)}.")] if disputed else notes


def _studies(data: AgreedReview) -> _Sheet:
    fixed = {"study_id": IDENTITY["study_id"], "study": IDENTITY["study"], "reports": "Citations, one a line"}
    fixed |= {f"{key}_how": f"How {form.title} was completed. Empty until it is" for key, form in data.forms.items()}
    sheet = _Sheet("studies", "A row for each included study", fixed)
    taken = set(fixed)
    for form in data.forms.values():
        by_section = variables(form)
        for section in (each for each in form.sections if each.per_study and not each.repeats):
            sheet.sections.append((form, section, by_section[section.key]))
            for variable in by_section[section.key]:  # Several forms ask for the country, and so on.
                variable.name = f"{form.key}_{variable.name}" if variable.name in taken else variable.name
                taken.add(variable.name)
    for study in data.studies:
        row: list[Plain] = [study.id, readable(study.label), readable("\n".join(study.reports))]
        row += [study.how.get(key) for key in data.forms]
        for form, section, in_section in sheet.sections:
            part = study.forms.get(form.key)
            row += _single(Holder(study, None, part) if part else None, section, in_section)
        sheet.rows.append(row)
    return sheet


def _evaluations(data: AgreedReview, sections: list[tuple[Form, Section, list[Variable]]]) -> _Sheet:
    """Every evaluation, even one with no answers yet, so that the other sheets can always be joined to it."""
    fixed = IDENTITY | MODEL_COLUMNS | {"disputed": "Yes while the evaluation's place in the outline is in dispute"}
    fixed |= {f"{key}_included": f"Whether its {form.title} answers are here" for key, form in data.forms.items()}
    has_tests = any(EvaluationKind.ACCURACY in form.kinds for form in data.forms.values())
    what = "evaluation of a model or an index test" if has_tests else "development or validation of a model"
    sheet = _Sheet("evaluations", f"A row for each {what}", fixed, sections)
    for study in data.studies:
        for each in study.evaluations:
            row: list[Plain] = [*identity(study, each), *_model(each)]
            row += [_yes_no(each.disputed), *(_yes_no(key in each.forms) for key in data.forms)]
            for form, section, in_section in sections:
                part = each.forms.get(form.key)
                row += _single(Holder(study, each, part) if part else None, section, in_section)
            sheet.rows.append(row)
    return sheet


def _other_form(data: AgreedReview, form: Form, sections: list[tuple[Form, Section, list[Variable]]]) -> _Sheet:
    sheet = _Sheet(SHEET_NAMES.get(form.key, form.key), f"{form.title}: a row for each evaluation", IDENTITY, sections)
    for holder in holders(data, form.key):
        if holder.evaluation:
            answers = (entry for _, section, each in sections for entry in _single(holder, section, each))
            sheet.rows.append([*identity(holder.study, holder.evaluation), *answers])
    return sheet


def _repeating(data: AgreedReview, form: Form, section: Section, in_section: list[Variable]) -> _Sheet:
    fixed = IDENTITY | {"row_id": ANSWER_COLUMNS["row_id"]}
    sheet = _Sheet(section.key, f"A row for each {section.row_name or 'entry'}", fixed, [(form, section, in_section)])
    for holder in holders(data, form.key):
        names = identity(holder.study, holder.evaluation)
        for row_id, cells in holder.rows(section):
            sheet.rows.append([*names, row_id, *_entries(holder, section, in_section, cells)])
    return sheet


def _notes(data: AgreedReview) -> _Sheet:
    pick = itemgetter(*map(list(ANSWER_COLUMNS).index, NOTE_COLUMNS))
    rows = [list(pick(row)) for row in answer_rows(data, only_remarkable=True)]
    fixed = {name: ANSWER_COLUMNS[name] for name in NOTE_COLUMNS}
    return _Sheet("notes", "Notes, quotations, sources and flags", fixed, rows=rows)


def _single(holder: Holder | None, section: Section, in_section: Sequence[Variable]) -> list[Plain]:
    if holder is None:
        return [None] * sum(1 + variable.is_number for variable in in_section)
    [(_, cells)] = holder.rows(section)
    return _entries(holder, section, in_section, cells)


def _entries(holder: Holder, section: Section, in_section: Sequence[Variable], cells: Cells) -> list[Plain]:
    """One column for each variable, and a second for the state of a number."""
    entries: list[Plain] = []
    for variable in in_section:
        item = variable.item
        content: Plain = None
        state = None
        if (section.only or item.only) and not holder.is_asked(section, item):
            state = NOT_ASKED
        elif (
            value := variable.compute(holder.part.values, holder.kind) if variable.compute else cells.get(item.key)
        ) is not None:
            if value.state is State.GIVEN:
                content = variable.content(value)
                if item.kind not in (Kind.CHOICE, Kind.CHOICES) and LIKE_A_STATE.fullmatch(value.text):
                    content = f"“{content}”"
            else:
                state = value.state.label
        if variable.is_number:
            entries += content, state
        else:
            entries.append(state if content is None else content)
    return entries


def _guidance(item: Item) -> str:
    return "\n".join(filter(None, [item.help, item.rules and f"The review's rule: {item.rules}"]))


def _asked(section: Section, item: Item) -> str:
    only = item.only or section.only
    conditions = [f"{only.label} only"] if only else []
    if item.when:
        conditions.append(f"When {item.when.item} is {' or '.join(item.when.codes)}")
    if item.optional:
        conditions.append("Optional")
    return ". ".join(conditions)


def _yes_no(is_so: bool) -> str:
    return "Yes" if is_so else "No"
