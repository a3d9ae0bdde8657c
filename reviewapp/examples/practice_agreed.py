"""The practice review's studies that start agreed: a model with its equation, and validations to pool."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from consensus.importing import Delivery, agree_all
from consensus.scope import Outline, Scope
from consensus.values import STUDY, Content
from consensus.versions import current_version
from extraction.measures import MEASURES
from references.models import Report
from reviewapp.examples.answers import Answers, read_part, read_toml
from reviewapp.examples.practice_studies import DATA, FORMS, ByForm
from reviews.models import Review, User
from studies.adding import add_study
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


class _Evaluation(NamedTuple):
    model: str
    kind: EvaluationKind
    setting: str
    layers: list[ByForm]  # A later answer replaces an earlier one.

    def answers(self, form: str) -> Answers:
        return {key: value for layer in self.layers for key, value in layer.get(form, {}).items()}


def _result(measure: str, numbers: list[Decimal]) -> Answers:
    named = {f"measure_{name}": number for name, number in zip(_NUMBERS[len(numbers)], numbers, strict=True)}
    return {"measure": measure, "measure_stage": "external", **named}


def _validation(row: Answers, data: _File) -> _Evaluation:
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
    return _Evaluation(own.model, EvaluationKind.VALIDATION, own.setting, layers)


@cache
def _studies() -> dict[str, list[_Evaluation]]:
    data = msgspec.convert(read_toml(DATA / "agreed.toml"), _File)
    first = data.development
    layers = [data.sound, {"charms": first.charms, "probast": first.probast}]
    studies = {first.study: [_Evaluation(first.model, EvaluationKind.DEVELOPMENT, first.setting, layers)]}
    for row in data.validations:
        studies.setdefault(row["study"], []).append(_validation(row, data))
    return studies


def _report(name: str, evaluations: list[_Evaluation]) -> Report:
    author, year = name.split()
    subject = f"{evaluations[0].kind.capitalize()} of the {' and the '.join(each.model for each in evaluations)}"
    title = f"{subject} by the {author} group: an invented study"
    return Report(authors=f"{author} {author[0]}", year=int(year), title=title, journal="Journal of Fictional Medicine")


def add_agreed_studies(review: Review, lead: User) -> None:
    deliveries: dict[str, list[Delivery]] = {key: [] for key in FORMS}
    for name, evaluations in _studies().items():
        study = add_study(review, label=f"{name} (fictional)", reports=[_report(name, evaluations)], by=lead)
        stored = {}
        for each in evaluations:
            model, _ = review.prediction_models.get_or_create(name=each.model)
            stored[study.evaluations.create(model=model, kind=each.kind, added_by=lead).pk] = each
        outline: Outline = {STUDY: None} | {pk: each.kind for pk, each in stored.items()}
        about = {"charms": {"country": "Examplia", "setting": evaluations[0].setting}}
        for key, form in FORMS.items():
            content: Content = {pk: read_part(form, each.kind, each.answers(key)) for pk, each in stored.items()}
            content[STUDY] = read_part(form, None, about.get(key, {}))
            deliveries[key].append(Delivery(study, outline, content, Scope.everything(form, outline)))
    for key, delivered in deliveries.items():
        agree_all(current_version(review, key), delivered, by=lead)
