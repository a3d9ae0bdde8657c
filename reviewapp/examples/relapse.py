"""The example `depression-relapse`: a published Cochrane review, as imported, agreed data."""

from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from msgspec import Struct

from consensus.importing import import_agreed
from consensus.values import STUDY, Content
from extraction.charms import CHARMS
from probast.definition import PROBAST
from references.models import Report
from reviewapp.examples.answers import Answers, read_part, read_toml
from reviewapp.examples.relapse_predictors import sort_predictors
from reviewapp.examples.relapse_screening import add_screening
from reviews.models import Review, User
from reviews.setup import create_review
from studies.adding import add_study
from studies.kinds import EvaluationKind

EXAMPLE = "depression-relapse"
DATA = Path(__file__).with_name("relapse_data")


class _Answered(Struct, forbid_unknown_fields=True):
    charms: Answers = {}
    probast: Answers = {}


class _ReviewFile(Struct, forbid_unknown_fields=True):
    protocol: dict[str, str]
    every_evaluation: _Answered


class _StudyFile(Struct, forbid_unknown_fields=True):
    label: str
    model: str
    reports: list[dict[str, Any]]
    study: Answers
    both: _Answered = msgspec.field(default_factory=_Answered)  # What its development and validation share.
    development: _Answered | None = None
    validation: _Answered | None = None


@transaction.atomic
def add_relapse_review(lead: User) -> Review:
    data = msgspec.convert(read_toml(DATA / "review.toml"), _ReviewFile)
    review = create_review(lead=lead, slug=EXAMPLE, example=EXAMPLE, **data.protocol)
    for path in sorted((DATA / "studies").glob("*.toml")):
        _add_study(review, msgspec.convert(read_toml(path), _StudyFile), data.every_evaluation, lead)
    add_screening(review, DATA / "screening.toml", lead)
    sort_predictors(review, DATA / "predictors.toml", lead)
    return review


def _add_study(review: Review, data: _StudyFile, every: _Answered, lead: User) -> None:
    study = add_study(review, label=data.label, reports=[Report(**report) for report in data.reports], by=lead)
    model, _ = review.prediction_models.get_or_create(name=data.model)
    charms: Content = {STUDY: read_part(CHARMS, None, data.study)}
    probast: Content = {}
    for kind, own in ((EvaluationKind.DEVELOPMENT, data.development), (EvaluationKind.VALIDATION, data.validation)):
        if own:
            evaluation = study.evaluations.create(model=model, kind=kind, added_by=lead)
            charms[evaluation.pk] = read_part(CHARMS, kind, every.charms | data.both.charms | own.charms)
            probast[evaluation.pk] = read_part(PROBAST, kind, every.probast | data.both.probast | own.probast)
    import_agreed(study, CHARMS.key, charms, by=lead)
    import_agreed(study, PROBAST.key, probast, by=lead)
