"""The ways in which a reviewer describes a study, turned into changes to its outline.

Models belong to the review, so each of these locks it: two studies that name one model at once must not make two.
"""

from collections.abc import Sequence

from django.db import transaction

from consensus.locking import lock
from consensus.outlining import add_evaluations, describe_evaluation
from consensus.staleness import check_unchanged, evaluation_as_shown
from reviews.locking import lock as lock_review
from reviews.models import Member
from studies import outline
from studies.kinds import OF_MODELS, EvaluationKind
from studies.models import Evaluation, PredictionModel, Study


@transaction.atomic
def outline_one_model(study: Study, kinds: Sequence[EvaluationKind], *, by: Member) -> bool:
    """Give an unoutlined study one model. False if someone else was first, and outlined it differently."""
    lock_review(study.review)
    lock(study)
    if present := list(study.evaluations.current().filter(kind__in=OF_MODELS)):
        return [each.kind for each in present] == list(kinds) and len({each.model_id for each in present}) == 1
    add_evaluations(study, by=by, models=[outline.default_name(study)], kinds=kinds)
    return True


@transaction.atomic
def add_developments(study: Study, *, by: Member, names: Sequence[str], cohorts: Sequence[str]) -> list[Evaluation]:
    """Models that the study developed, each with an external validation in each of the cohorts."""
    lock_review(study.review)
    awaited = outline.claim_awaited_model(study, names[0]) if len(names) == 1 else None
    added = add_evaluations(study, by=by, models=[awaited] if awaited else names, kinds=[EvaluationKind.DEVELOPMENT])
    return added + add_validations(study, by=by, models=[each.model for each in added], cohorts=cohorts)


@transaction.atomic
def add_validations(
    study: Study,
    *,
    by: Member,
    models: Sequence[PredictionModel | Study | str],
    cohorts: Sequence[str],
    source: str = "",
) -> list[Evaluation]:
    """A study stands for the model that it developed, and a name for a model from the outside `source`."""
    lock_review(study.review)
    found = [outline.model_of(each) if isinstance(each, Study) else each for each in models]
    kinds = [EvaluationKind.VALIDATION]
    return [
        evaluation
        for cohort in cohorts
        for evaluation in add_evaluations(study, by=by, models=found, kinds=kinds, cohort=cohort, outside_source=source)
    ]


@transaction.atomic
def edit_evaluation(
    evaluation: Evaluation,
    *,
    by: Member,
    model: PredictionModel | Study,
    name: str,
    source: str,
    cohort: str,
    seen: dict[str, str],
) -> None:
    """The name and source are those of the evaluation's present model, and count only if it keeps that model."""
    lock_review(evaluation.study.review)
    check_unchanged(seen, evaluation_as_shown(Evaluation.objects.select_related("model").get(pk=evaluation.pk)))
    wanted = outline.model_of(model) if isinstance(model, Study) else PredictionModel.objects.get(pk=model.pk)
    if wanted == evaluation.model:
        wanted.outside_source = source
    describe_evaluation(evaluation, by=by, model=wanted, name=name, cohort=cohort)
