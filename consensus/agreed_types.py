"""A review's agreed data, as every table, figure and analysis reads it."""

from msgspec import Struct, field

from consensus.definition import Form
from consensus.values import Part
from studies.kinds import EvaluationKind


class AgreedPart(Struct):
    """One form's agreed answers for one evaluation, or for a study as a whole."""

    values: Part = field(default_factory=dict)  # Only answers that exist, to items that are asked.
    waiting: set[str] = field(default_factory=set)  # Items that no agreed round covers yet.
    reopened: set[str] = field(default_factory=set)  # Items whose last agreed value is under correction.
    hint_changed: set[str] = field(default_factory=set)  # Items rated on extracted facts that have since changed.
    set_aside: Part = field(default_factory=dict)  # Agreed answers that the form no longer asks for.
    unanswered: Part = field(default_factory=dict)  # Notes and quotations on items that have no answer.


class AgreedEvaluation(Struct):
    id: int
    kind: EvaluationKind
    model_id: int
    model: str
    outside_source: str
    cohort: str
    disputed: bool  # Its place in the outline is in dispute.
    forms: dict[str, AgreedPart]  # Has a form's key only once some round of that form is agreed for this evaluation.


class AgreedStudy(Struct):
    id: int
    label: str
    reports: list[str]  # Citations.
    forms: dict[str, AgreedPart]  # The answers that describe the whole study.
    evaluations: list[AgreedEvaluation]  # Development first.
    how: dict[str, str]  # By form: what really happened, such as "Two reviewers, independently".


class AgreedReview(Struct):
    title: str
    source: str
    forms: dict[str, Form]
    studies: list[AgreedStudy]  # Every included study, by label, agreed or not.
    whole_forms: dict[str, Form] = field(default_factory=dict)  # Those with retired items, which `forms` leaves out.

    def left_out(self, form: str) -> list[str]:
        """Names each study or evaluation for which this form has no agreed answers, or only some."""
        names, definition = [], self.forms[form]
        for study in self.studies:
            if not definition.is_needed([each.kind for each in study.evaluations]):
                continue
            asked = [each for each in study.evaluations if each.kind in definition.kinds]
            missing = [each for each in asked if form not in each.forms]
            if len(missing) == len(asked) and (definition.kinds or form not in study.forms):
                names.append(study.label)
                continue
            names += [f"{study.label} ({each.model}, {each.kind})" for each in missing]
            parts = [holder[form] for holder in (study.forms, *(e.forms for e in study.evaluations)) if form in holder]
            if any(part.waiting for part in parts):
                names.append(f"{study.label} (some items)")
        return names
