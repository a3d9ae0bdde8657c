"""A form's items as the variables of the `data` export, and a review's answers to them."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.definition import Form, Item, Kind, Section
from consensus.values import Cells, RowId, Value, display
from studies.kinds import EvaluationKind
from writeup.computed import Compute, computed

# pandas reads each of these as a missing value, and R the first (pandas.read_csv, "na_values").
_TAKEN_FOR_MISSING = (
    "NA", "N/A", "n/a", "#NA", "#N/A", "#N/A N/A", "<NA>", "NULL", "null", "NaN", "nan", "-NaN", "-nan", "1.#IND",
    "-1.#IND", "1.#QNAN", "-1.#QNAN",
)  # fmt: skip
_RESPELT = {word: f"“{word}”" for word in _TAKEN_FOR_MISSING} | {"None": "none"}


def readable(text: str) -> str:
    """The text, respelt if a statistics package would silently drop it."""
    return _RESPELT.get(text, text)


class Variable:
    """An item, or a value computed from an evaluation's answers."""

    def __init__(self, name: str, item: Item, compute: Compute | None = None) -> None:
        self.name = name
        self.item = item
        self.compute = compute
        self.is_number = item.kind.is_number
        self._is_choice = item.kind in (Kind.CHOICE, Kind.CHOICES)
        self._labels: dict[str, str] = {}

    def content(self, value: Value) -> str | Decimal:
        """A value that was given: a number, text, or its options' labels."""
        if self.is_number:
            return Decimal(value.text)
        if not self._is_choice:
            return readable(value.text)
        if value.text not in self._labels:
            self._labels[value.text] = readable(display(self.item, value))
        return self._labels[value.text]


def variables(form: Form) -> dict[str, list[Variable]]:
    """By section. An item whose key names a computed value is that value's override."""
    derived = computed(form)
    taken = {each.item.key for each in derived}
    return {
        section.key: [
            *(Variable(each.item.key, each.item, each.value) for each in derived if each.section == section.key),
            *(Variable(f"{item.key}_override" if item.key in taken else item.key, item) for item in section.items),
        ]
        for section in form.sections
    }


class Holder(NamedTuple):
    """One form's answers for an evaluation or, where that is None, for the study as a whole."""

    study: AgreedStudy
    evaluation: AgreedEvaluation | None
    part: AgreedPart

    def rows(self, section: Section) -> list[tuple[str, Cells]]:
        """A section's rows. One that repeats has an id, which is unique in the review and stays as others change."""
        values = self.part.values
        if not section.repeats:
            return [("", values.get(RowId(section.key), {}))]
        owner = f"e{self.evaluation.id}" if self.evaluation else f"s{self.study.id}"
        return [(f"{owner}-{row.section}-{row.slot}", values[row]) for row in values if row.section == section.key]

    @property
    def kind(self) -> EvaluationKind | None:
        return self.evaluation.kind if self.evaluation else None

    def is_asked(self, section: Section, item: Item) -> bool:
        return section.only in (None, self.kind) and item.only in (None, self.kind)


def holders(data: AgreedReview, form: str) -> Iterator[Holder]:
    for study in data.studies:
        if form in study.forms:
            yield Holder(study, None, study.forms[form])
        yield from (Holder(study, each, each.forms[form]) for each in study.evaluations if form in each.forms)


IDENTITY = {
    "study_id": "Identifies the study in every sheet",
    "study": "The study's label",
    "evaluation_id": "Identifies the evaluation in every sheet. Empty for the study as a whole",
    "model": "The prediction model, or the index test",
    "evaluation_type": "Development or Validation of a model, or Accuracy of an index test",
}


def identity(study: AgreedStudy, evaluation: AgreedEvaluation | None) -> list[str | int | None]:
    """The columns of `IDENTITY`."""
    if evaluation is None:
        return [study.id, readable(study.label), None, None, None]
    return [study.id, readable(study.label), evaluation.id, readable(evaluation.model), evaluation.kind.label]
