"""Where a column can go."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from consensus.definition import Form, Item, Kind
from consensus.values import State
from intake.reading.labels import BOTH
from probast.definition import Rating, Signal
from studies.kinds import OF_MODELS

Forms = dict[str, Form]

NOTE = "note"  # As a target, a comment on the column before. As a meaning, text that is kept only as a note.
NO_ANSWER = "blank"
RATINGS, SIGNALS, KINDS = "ratings", "signalling answers", "types of study"
STATES = {state.value: state.label for state in State if state.label}
HORIZON = "charms.horizon"
MEASURE, MEASURE_VALUE = "measure", "measure_value"


class Role(StrEnum):
    """A column that says what a row is about."""

    STUDY = "study"
    AUTHOR = "author"
    YEAR = "year"
    CITATION = "citation"
    MODEL = "model"
    KIND = "kind"
    COHORT = "cohort"
    REVIEWER = "reviewer"


_ROLES = {
    Role.STUDY: "Study",
    Role.AUTHOR: "First author",
    Role.YEAR: "Year",
    Role.CITATION: "Title, journal or DOI",
    Role.MODEL: "Model or index test",
    Role.KIND: "Development or validation",
    Role.COHORT: "Validation cohort",
    Role.REVIEWER: "Reviewer",
}


@dataclass(frozen=True, eq=False)
class Target:
    key: str
    label: str
    group: str
    meanings: dict[str, str] = field(default_factory=dict)  # What a code can mean. Empty where there are no codes.
    scale: str = ""  # Columns of one scale share their codes.
    form: Form | None = None
    item: Item | None = None
    is_note: bool = False
    preset: tuple[tuple[str, str], ...] = ()  # Answers that it implies in its row, such as which measure this is.

    @property
    def is_measure(self) -> bool:
        return bool(self.item and self.item.key.startswith("measure_"))

    @property
    def has_stage(self) -> bool:
        """Whether it is a figure of one sample, which its header may name."""
        return self.is_measure or bool(self.item and self.item.key in ("sample_participants", "sample_events"))


def targets(forms: Forms) -> dict[str, Target]:
    kinds = {kind.value: kind.label for kind in OF_MODELS} | {BOTH: "Both, in one assessment", NO_ANSWER: "Not said"}
    found = [
        Target(role.value, label, "The row", *((kinds, KINDS) if role is Role.KIND else ({}, "")))
        for role, label in _ROLES.items()
    ]
    found.append(Target(NOTE, "A comment on the column before", "The row"))
    for form in forms.values():
        for item in form.in_use.items.values():
            found += _of_item(form, item)
    return {target.key: target for target in found}


def scale_of(item: Item) -> str:
    codes = {option.code for option in item.options}
    if codes.issuperset(Rating):
        return RATINGS
    return SIGNALS if item.number and codes >= {Signal.YES, Signal.NO} else ""


def _of_item(form: Form, item: Item) -> Iterator[Target]:
    section = form.section_of[item.key]
    key, group = f"{form.key}.{item.key}", f"{form.title}: {section.title}"
    label = item.title if item.number else f"{section.title}: {item.label}"
    meanings = {option.code: option.label for option in item.options}
    if meanings:
        meanings |= (STATES if item.takes_states else {}) | {NOTE: "Keep it as a note", NO_ANSWER: "No answer"}
    if scale_of(item) == SIGNALS:
        meanings.setdefault(State.NOT_APPLICABLE.value, State.NOT_APPLICABLE.label)
    scale = scale_of(item) or (key if meanings else "")
    yield Target(key, label, group, meanings, scale, form, item)
    if scale == SIGNALS:
        yield Target(f"{key}.note", f"Comment on {item.number}", group, form=form, item=item, is_note=True)
    if item.key == MEASURE_VALUE and MEASURE in form.items:
        yield from _for_each_option(form, item, form.items[MEASURE], group)
    if item.kind is Kind.PREDICTOR and item.key == "predictor" and "predictor_status" in form.items:
        yield from _for_each_option(form, item, form.items["predictor_status"], group)


def _for_each_option(form: Form, item: Item, choice: Item, group: str) -> Iterator[Target]:
    """Spreadsheets have a column for each measure, and for each list of predictors, where a form has rows."""
    for option in choice.options:
        key, label = f"{form.key}.{item.key}.{option.code}", f"{item.label}: {option.label}"
        yield Target(key, label, group, form=form, item=item, preset=((choice.key, option.code),))
