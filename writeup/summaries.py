"""The summaries for large reviews, with a row for each model in each study and the columns that the lead chose."""

from consensus.agreed_types import AgreedReview
from exports.table import Cell, Plain, Table
from extraction.charms import CHARMS
from writeup.export import Export, Group
from writeup.fields import fields_of
from writeup.grouping import Answers, Extracted, as_lines
from writeup.layouts import DEFAULTS, LAYOUTS, MODEL_SUMMARY, SETTINGS, STUDY_SUMMARY, Chosen, lost_notes, shown
from writeup.material import AGREED
from writeup.naming import KEY

TITLES = {STUDY_SUMMARY: "Summary of study characteristics", MODEL_SUMMARY: "Summary of model characteristics"}


def _cell(answers: Answers) -> Plain:
    """A lone number stays a number."""
    return answers[0][1] if len(answers) == 1 and not answers[0][0] else as_lines(answers)


def table(name: str, data: AgreedReview, chosen: Chosen) -> Table:
    extracted = Extracted(data)
    fields = fields_of(extracted.form)
    columns = [(slot.label, fields[slot.items[0]]) for slot in shown(chosen.get(name, DEFAULTS[name]), fields)]
    head = ["Study", "Model", *(label or field.label for label, field in columns)]
    rows = [
        [unit.study.label, unit.model.model, *(_cell(field.answers(unit)) for _, field in columns)]
        for unit in extracted.models()
    ]
    notes = [*lost_notes(chosen, name, fields), *extracted.notes()]
    return Table(name, f"{TITLES[name]}: {data.title}", [list(map(Cell, head))], rows, KEY, notes, prose=True)


def _export(name: str, summary: str) -> Export:
    return Export(
        name=name,
        title=TITLES[name],
        summary=summary,
        group=Group.STUDIES,
        table=lambda material: table(name, material[AGREED], material[LAYOUTS]),
        forms=[CHARMS.key],
        settings=SETTINGS,
    )


EXPORTS = [
    _export(STUDY_SUMMARY, "A row for each model: where, when and in whom it was studied. A lead picks the columns."),
    _export(MODEL_SUMMARY, "A row for each model: how it was built and how it performed. A lead picks the columns."),
]
