"""The tables of a review of test accuracy."""

from collections.abc import Iterator
from itertools import groupby

from consensus.agreed_types import AgreedReview
from consensus.definition import Section
from consensus.frame import holds
from consensus.values import rows_of
from exports.table import Cell, Heading, Note, Plain, Row, Table
from extraction.accuracy import ACCURACY
from extraction.accuracy_facts import CELLS, Proportion, TwoByTwo, two_by_twos
from studies.names import fold, in_order
from writeup.export import Export, Group
from writeup.material import AGREED
from writeup.naming import named_evaluations
from writeup.phrasing import rounded
from writeup.provenance import provenance
from writeup.wording import Marks, Wording, joined, qualified

KEY = "TP: true positives. FP: false positives. FN: false negatives. TN: true negatives. CI: confidence interval."
NOT_ESTIMABLE = "Not estimable"
_SUMMARY = ("country", "setting", "design", "target_condition", "reference_standard")


def _tests(data: AgreedReview, marks: Marks) -> list[Wording]:
    return [Wording(each, data.forms[ACCURACY.key], marks) for each in named_evaluations(data, ACCURACY.key)]


def _notes(data: AgreedReview, marks: Marks) -> list[Note]:
    return [*marks.notes(), *provenance(data, [ACCURACY.key])]


def _head(*titles: str) -> list[list[Cell]]:
    return [[Cell(title) for title in titles]]


def _described(test: Wording, section: Section) -> str:
    """A line an answer, or for a table of the review's own a line a row."""
    if not section.repeats:
        asked = (item for item in section.items if holds(item, test.answers))
        return "\n".join(joined([item.label, said], ": ") for item in asked if (said := test.answer(item.key)) != "")
    rows = rows_of((test.whole if section.per_study else test.part).values, section.key).values()
    return "\n".join(joined(test.answer(item.key, cells) for item in section.items) for cells in rows)


def characteristics(data: AgreedReview) -> Table:
    """What a study's tests share, such as their reference standard, is given once."""
    marks, sections = Marks(), [each for each in data.forms[ACCURACY.key].sections if each.key != "tables"]
    rows: list[Row | Heading] = []
    for label, group in groupby(_tests(data, marks), lambda each: each.named.study.label):
        tests = list(group)
        rows.append(Heading(label))
        for section in sections:
            texts = {each.named.model: _described(each, section) for each in tests}
            if len(shared := set(texts.values())) == 1 and section.key != "index_test":
                rows.append([section.title, shared.pop()])
            else:
                rows += [[f"{section.title}: {name}", text] for name, text in texts.items()]
    title, head = f"Characteristics of test accuracy studies: {data.title}", _head("Characteristic", "Description")
    return Table("accuracy-characteristics", title, head, rows, notes=_notes(data, marks), prose=True)


def _size(tables: list[TwoByTwo]) -> str:
    sizes = (f"{each.total:,} ({each.cases:,})" for each in tables if each.total and not each.subgroup)
    return joined(dict.fromkeys(sizes), "; ")


def summary(data: AgreedReview) -> Table:
    marks, form = Marks(), data.forms[ACCURACY.key]
    items = [form.items[key] for key in _SUMMARY if key in form.items]
    rows: list[Row] = []
    for test in _tests(data, marks):
        tables = two_by_twos(test.part.values)
        answers = [test.answer(item.key) for item in items]
        cutoffs = joined(dict.fromkeys(each.cutoff for each in tables), "; ")
        rows.append([test.named.study.label, test.named.model, *answers, _size(tables), cutoffs])
    head = _head("Study", "Index test", *(item.label for item in items), "Analysed (with the condition)", "Cut-offs")
    title = f"Summary of test accuracy studies: {data.title}"
    return Table("accuracy-summary", title, head, rows, notes=_notes(data, marks), prose=True)


def _estimate(found: Proportion | None) -> str:
    if found is None:
        return NOT_ESTIMABLE
    lower, upper = (rounded(limit, 2) for limit in found.interval())
    return f"{rounded(float(found.value), 2)} ({lower} to {upper})"


def _by_cutoff(tests: list[Wording]) -> Iterator[tuple[Wording, TwoByTwo]]:
    """By test, then cut-off, then study."""
    found = [(test, table) for test in tests for table in two_by_twos(test.part.values)]
    yield from sorted(found, key=lambda each: (in_order(each[0].named.evaluation.model), each[1].order))


def two_by_two(data: AgreedReview) -> Table:
    marks = Marks()
    tests = _tests(data, marks)
    rows: list[Row | Heading] = []
    for name, group in groupby(_by_cutoff(tests), lambda each: each[0].named.evaluation.model):
        rows.append(Heading(name))
        for test, table in group:
            cells, named = test.part.values[table.row], test.named
            study = qualified(named.study.label, named.evaluation.cohort, table.subgroup)
            counts: list[Plain] = [test.answer(key, cells) for key in ("cutoff", *CELLS)]
            rows.append([study, *counts, _estimate(table.sensitivity), _estimate(table.specificity)])
    notes = [Note("Sensitivity and specificity are computed from the counts, with exact (Clopper–Pearson) intervals.")]
    if lacking := [each.named.name for each in tests if not two_by_twos(each.part.values)]:
        notes.append(Note(f"No 2×2 table was extracted for {'; '.join(sorted(lacking, key=fold))}."))
    head = _head("Study", "Cut-off", "TP", "FP", "FN", "TN", "Sensitivity (95% CI)", "Specificity (95% CI)")
    title = f"Test accuracy at each cut-off: {data.title}"
    return Table("accuracy-tables", title, head, rows, KEY, [*notes, *_notes(data, marks)])


EXPORTS = [
    Export(
        name="accuracy-characteristics",
        title="Characteristics of test accuracy studies",
        summary="A block for each study: its participants, index tests and reference standard.",
        group=Group.ACCURACY,
        table=lambda material: characteristics(material[AGREED]),
        forms=[ACCURACY.key],
        shows_every_item=True,
    ),
    Export(
        name="accuracy-summary",
        title="Summary of test accuracy studies",
        summary="A row for each index test in each study, with its setting, reference standard, size and cut-offs.",
        group=Group.ACCURACY,
        table=lambda material: summary(material[AGREED]),
        forms=[ACCURACY.key],
    ),
    Export(
        name="accuracy-tables",
        title="2×2 tables at each cut-off",
        summary="Each study's counts by test and cut-off, with sensitivity, specificity and exact intervals.",
        group=Group.ACCURACY,
        table=lambda material: two_by_two(material[AGREED]),
        forms=[ACCURACY.key],
    ),
]
