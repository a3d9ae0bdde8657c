"""Adds invented studies to an example review, as imported, agreed data."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from consensus.definition import Form
from consensus.importing import Delivery, agree_all
from consensus.scope import Outline, Scope
from consensus.values import STUDY, Content
from consensus.versions import current_version
from references.models import Report
from reviewapp.examples.answers import Answers, read_part
from reviewapp.examples.practice_studies import ByForm
from reviews.models import Review, User
from studies.adding import add_study
from studies.kinds import EvaluationKind


class InventedEvaluation(NamedTuple):
    model: str
    kind: EvaluationKind
    layers: list[ByForm]  # A later answer replaces an earlier one.

    def answers(self, form: str) -> Answers:
        return {key: value for layer in self.layers for key, value in layer.get(form, {}).items()}


class InventedStudy(NamedTuple):
    name: str  # An author and a year.
    about: ByForm
    evaluations: list[InventedEvaluation]

    def report(self) -> Report:
        (author, year), models = self.name.split(), " and the ".join(each.model for each in self.evaluations)
        title = f"{self.evaluations[0].kind.capitalize()} of the {models} by the {author} group: an invented study"
        return Report(authors=author, year=int(year), title=title, journal="Journal of Fictional Medicine")


def add_invented(review: Review, forms: Sequence[Form], studies: Iterable[InventedStudy], lead: User) -> None:
    deliveries: dict[str, list[Delivery]] = {form.key: [] for form in forms}
    for data in studies:
        study = add_study(review, label=f"{data.name} (fictional)", reports=[data.report()], by=lead)
        stored = {}
        for each in data.evaluations:
            model, _ = review.prediction_models.get_or_create(name=each.model)
            stored[study.evaluations.create(model=model, kind=each.kind, added_by=lead).pk] = each
        outline: Outline = {STUDY: None} | {pk: each.kind for pk, each in stored.items()}
        for form in forms:
            content: Content = {pk: read_part(form, each.kind, each.answers(form.key)) for pk, each in stored.items()}
            content[STUDY] = read_part(form, None, data.about.get(form.key, {}))
            deliveries[form.key].append(Delivery(study, outline, content, Scope.everything(form, outline)))
    for key, delivered in deliveries.items():
        agree_all(current_version(review, key), delivered, by=lead)
