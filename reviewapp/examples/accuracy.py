"""The example `test-accuracy`: invented studies of one index test, agreed and ready to pool."""

from pathlib import Path

import msgspec
from django.db import transaction
from msgspec import Struct

from consensus.choosing import choose_forms
from extraction.accuracy import ACCURACY
from probast.quadas2 import QUADAS2
from reviewapp.examples.answers import Answers, read_toml
from reviewapp.examples.invented_studies import InventedEvaluation, InventedStudy, add_invented
from reviewapp.examples.practice_studies import ByForm
from reviews.models import Review, User
from reviews.setup import create_review
from studies.kinds import EvaluationKind
from synthesis.accuracy.spec import AccuracySpec
from synthesis.models import Analysis
from synthesis.saving import create_analysis

EXAMPLE = "test-accuracy"
DATA = Path(__file__).with_name("accuracy_data")


class _Study(Struct, forbid_unknown_fields=True):
    name: str
    setting: str
    tables: dict[str, tuple[int, int, int, int]]
    flaw: str = ""


class _File(Struct, forbid_unknown_fields=True):
    test: str
    studies: list[_Study]
    protocol: dict[str, str]
    about: Answers
    sound: ByForm
    flaws: dict[str, ByForm]


def _invented(study: _Study, data: _File) -> InventedStudy:
    tables = [
        {"cutoff": cutoff, "tp": tp, "fp": fp, "fn": fn, "tn": tn} for cutoff, (tp, fp, fn, tn) in study.tables.items()
    ]
    layers = [data.sound, data.flaws[study.flaw] if study.flaw else {}, {ACCURACY.key: {"tables": tables}}]
    about = {ACCURACY.key: data.about | {"setting": study.setting}}
    return InventedStudy(study.name, about, [InventedEvaluation(data.test, EvaluationKind.ACCURACY, layers)])


@transaction.atomic
def add_accuracy_review(lead: User) -> Review:
    data = msgspec.convert(read_toml(DATA / "review.toml"), _File)
    review = create_review(lead=lead, slug=EXAMPLE, example=EXAMPLE, **data.protocol)
    choose_forms(review, [ACCURACY.key, QUADAS2.key], by=lead)
    add_invented(review, [ACCURACY, QUADAS2], (_invented(each, data) for each in data.studies), lead)
    spec = AccuracySpec(test=review.prediction_models.get().pk)
    create_analysis(review, title=f"Accuracy of the {data.test}", kind=Analysis.Kind.ACCURACY, spec=spec, by=lead)
    return review
