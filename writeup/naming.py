"""The evaluations that a form is agreed for, in the order and with the names that every table gives them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.values import Cells, plain
from studies.kinds import EvaluationKind

KEY = "Dev: development of a model, with any internal validation. Val: external validation."
TYPES = {EvaluationKind.DEVELOPMENT: "Dev", EvaluationKind.VALIDATION: "Val", EvaluationKind.ACCURACY: "Test"}


@dataclass(frozen=True, eq=False)
class Named:
    study: AgreedStudy
    evaluation: AgreedEvaluation
    part: AgreedPart
    model: str  # With its cohort, where the study evaluates the model twice in one way.
    is_ambiguous: bool  # Its study has another evaluation of its kind.

    @property
    def name(self) -> str:
        if self.evaluation.kind is EvaluationKind.ACCURACY:
            return self.short_name
        kind = TYPES[self.evaluation.kind]
        return f"{self.study.label} ({self.model}, {kind})" if self.is_ambiguous else f"{self.study.label} ({kind})"

    @property
    def short_name(self) -> str:
        """For a list in which its type goes without saying."""
        return f"{self.study.label} ({self.model})" if self.is_ambiguous else self.study.label

    @cached_property
    def cells(self) -> Cells:
        return plain(self.part.values)


def named_evaluations(data: AgreedReview, form: str) -> list[Named]:
    return [each for study in data.studies for each in _of_study(study, form)]


def _of_study(study: AgreedStudy, form: str) -> Iterator[Named]:
    """One is ambiguous among all of a study's evaluations, even those that are not agreed yet."""
    kinds = Counter(each.kind for each in study.evaluations)
    models = Counter((each.kind, each.model) for each in study.evaluations)
    seen: Counter[tuple[EvaluationKind, str]] = Counter()
    for each in study.evaluations:
        seen[each.kind, each.model] += 1
        model = each.model
        if models[each.kind, each.model] > 1:
            model += f": {each.cohort or f'sample {seen[each.kind, each.model]}'}"
        if form in each.forms:
            yield Named(study, each, each.forms[form], model, kinds[each.kind] > 1)
