"""What a lead can put in a column or a row: every plain CHARMS item, and what Concord works out from the rest."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from consensus.definition import Form
from exports.table import Plain
from extraction.charms import DEVELOPMENT, VALIDATION
from extraction.measures import Aspect
from studies.kinds import EvaluationKind
from writeup.grouping import Answers, Unit
from writeup.performance import lack_of, place_of, results
from writeup.wording import Wording, joined, qualified

COMPUTED = "Computed"

# On the form these lean on the heading of their section, which a table does not have.
LABELS = {
    "data_source": "Source of data",
    "missing_amount": "Missing data",
    "missing_handling": "Handling of missing data",
    "missing_detail": "About the handling of missing data",
    "outcome_same": "The same outcome for everyone",
    "outcome_blind": "Outcome assessed blind",
    "outcome_distribution": "Mean and spread of the outcome",
    "predictor_measurement": "Measurement of predictors",
    "predictor_timing": "Timing of predictors",
    "predictors_blind": "Predictors assessed blind",
    "sample_size_rationale": "Justification of the sample size",
    "epp_override": "Override of EPP",
    "epp_reason": "Basis of EPP",
    "calibration_reported": "Whether calibration is reported",
    "discrimination_reported": "Whether discrimination is reported",
    "clinical_utility_detail": "Findings on clinical utility",
}


class Field(NamedTuple):
    label: str
    section: str
    answers: Callable[[Unit], Answers]
    is_optional: bool = False


def _each(read: Callable[[Wording], Plain], only: EvaluationKind | None = None) -> Callable[[Unit], Answers]:
    return lambda unit: unit.answers(read, only)


def _of_study(key: str, unit: Unit) -> Answers:
    answer = unit.agreed[0].answer(key)
    return [] if answer == "" else [("", answer)]


def _type(unit: Unit) -> Answers:
    kinds = [
        name for kind, name in ((DEVELOPMENT, "development"), (VALIDATION, "external validation")) if unit.has(kind)
    ]
    return [("", " and ".join(kinds).capitalize())]


def _age(each: Wording) -> str:
    sd = joined([each.answer("age_sd")])
    return qualified(each.answer("age_mean"), sd) if each.words("age_mean") else sd and f"SD {sd}"


def _predictors(unit: Unit) -> Answers:
    def read(each: Wording) -> str:
        return "; ".join(dict.fromkeys(each.term_name(term) for term in each.facts.terms if term.final))

    return unit.answers(read, DEVELOPMENT if unit.has(DEVELOPMENT) else None)


def _results(aspect: Aspect, each: Wording) -> str:
    rows = [row for row in each.facts.measures_of(aspect) if place_of(each, row) and row.measure.code != "d_statistic"]
    is_plain = each.kind == VALIDATION and all(row.stage == "external" for row in rows)
    return results(each, rows, with_stage=not is_plain) or lack_of(each, aspect)


# By key: the item that the form must have, the label, and how it is read. An item's key has no colon.
_COMPUTED: dict[str, tuple[str, str, Callable[[Unit], Answers]]] = {
    ":type": ("", "Type of study", _type),
    ":age": ("age_mean", "Mean age (SD)", _each(_age)),
    ":participants": ("sample_participants", "Participants", _each(lambda each: each.samples("sample_participants"))),
    ":events": ("sample_events", "Events", _each(lambda each: each.samples("sample_events"))),
    ":sample": (
        "sample_participants",
        "Participants (events)",
        _each(lambda each: each.samples("sample_participants", "sample_events")),
    ),
    ":epp": ("candidate_parameters", "Events per candidate parameter (EPP)", _each(Wording.epp, DEVELOPMENT)),
    ":predictors": ("predictor", "Final predictors", _predictors),
    ":c": ("measure", "C-statistic", _each(partial(_results, Aspect.DISCRIMINATION))),
    ":calibration": ("measure", "Calibration", _each(partial(_results, Aspect.CALIBRATION))),
}


def fields_of(form: Form) -> dict[str, Field]:
    fields = {
        key: Field(label, COMPUTED, answers)
        for key, (needs, label, answers) in _COMPUTED.items()
        if not needs or needs in form.items
    }
    for section in form.sections:
        for item in () if section.repeats else section.items:
            read = _each(partial(Wording.answer, key=item.key), item.only or section.only)
            answers = partial(_of_study, item.key) if section.per_study else read
            fields[item.key] = Field(LABELS.get(item.key, item.label), section.title, answers, item.optional)
    return fields
