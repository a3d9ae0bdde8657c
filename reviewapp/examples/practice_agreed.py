"""The practice review's studies that start agreed: a model with its equation, and validations to pool."""

from decimal import Decimal

import msgspec
from msgspec import Struct

from extraction.measures import MEASURES
from reviewapp.examples.answers import Answers, read_toml
from reviewapp.examples.invented_studies import InventedEvaluation, InventedStudy, add_invented
from reviewapp.examples.practice_studies import DATA, FORMS, ByForm
from reviews.models import Review, User
from studies.kinds import EvaluationKind

_NOT_REPORTED = {"state": "not_reported"}
# What a measure's numbers are, by how many there are.
_NUMBERS = {1: ("value",), 2: ("value", "se"), 3: ("value", "lower", "upper")}


class _Development(Struct, forbid_unknown_fields=True):
    study: str
    model: str
    setting: str
    charms: Answers
    probast: Answers


class _Validation(Struct):
    """Its row's other keys are the codes of measures."""

    study: str
    model: str
    setting: str
    cohort: str
    n: int
    events: int | None = None
    horizon: str = ""
    flaws: list[str] = []


class _File(Struct, forbid_unknown_fields=True):
    development: _Development
    validations: list[Answers]
    sound: ByForm
    flaws: dict[str, ByForm]


def _result(measure: str, numbers: list[Decimal]) -> Answers:
    named = {f"measure_{name}": number for name, number in zip(_NUMBERS[len(numbers)], numbers, strict=True)}
    return {"measure": measure, "measure_stage": "external", **named}


def _validation(row: Answers, data: _File) -> InventedEvaluation:
    own = msgspec.convert(row, _Validation)
    sample = {
        "sample_role": "external",
        "sample_cohort": own.cohort,
        "sample_participants": own.n,
        "sample_events": _NOT_REPORTED if own.events is None else own.events,
    }
    charms: Answers = {"samples": [sample], "performance": [_result(key, row[key]) for key in row if key in MEASURES]}
    if own.horizon:
        charms["horizon"] = own.horizon
    layers = [data.sound, *(data.flaws[name] for name in own.flaws), {"charms": charms}]
    return InventedEvaluation(own.model, EvaluationKind.VALIDATION, layers)


def _about(setting: str) -> ByForm:
    return {"charms": {"country": "Examplia", "setting": setting}}


def add_agreed_studies(review: Review, lead: User) -> None:
    data = msgspec.convert(read_toml(DATA / "agreed.toml"), _File)
    first = data.development
    layers = [data.sound, {"charms": first.charms, "probast": first.probast}]
    development = InventedEvaluation(first.model, EvaluationKind.DEVELOPMENT, layers)
    studies = {first.study: InventedStudy(first.study, _about(first.setting), [development])}
    for row in data.validations:
        study = studies.setdefault(row["study"], InventedStudy(row["study"], _about(row["setting"]), []))
        study.evaluations.append(_validation(row, data))
    add_invented(review, list(FORMS.values()), studies.values(), lead)
