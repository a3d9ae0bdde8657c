"""Changes to a study's evaluations and their models. Who may make them, and what follows, is up to `consensus`."""

from collections.abc import Sequence

from django.utils import timezone

from reviews.history import record
from reviews.models import User
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Evaluation, PredictionModel, Study
from studies.names import fold

MAX_EVALUATIONS = 100


def model_named(study: Study, name: str, outside_source: str = "") -> PredictionModel:
    """This study's model of that name, or a new one. Other studies may well use the name for other models."""
    ours = PredictionModel.objects.filter(evaluations__study=study)
    found = next((model for model in ours if fold(model.name) == fold(name)), None)
    return found or study.review.prediction_models.create(name=name, outside_source=outside_source)


def _check_fits(evaluation: Evaluation) -> None:
    others = Evaluation.objects.current().filter(model=evaluation.model, kind=evaluation.kind).exclude(pk=evaluation.pk)
    if evaluation.kind == EvaluationKind.DEVELOPMENT and (developed := others.first()):
        raise Refused(
            f"“{evaluation.model}” already has its development, in {developed.study}. "
            "An internal validation is part of that development, and needs no evaluation of its own."
        )
    if any(fold(other.cohort) == fold(evaluation.cohort) for other in others.filter(study=evaluation.study)):
        raise Refused(f"{evaluation.study} already has “{evaluation}”. Name the cohort to tell two validations apart.")


def add(study: Study, entries: Sequence[tuple[PredictionModel, EvaluationKind, str]], *, by: User) -> list[Evaluation]:
    """Add an evaluation for each model, kind and cohort."""
    if study.evaluations.current().count() + len(entries) > MAX_EVALUATIONS:
        raise Refused(f"A study can have {MAX_EVALUATIONS} evaluations at most.")
    added = []
    for model, kind, cohort in entries:
        evaluation = Evaluation(study=study, model=model, kind=kind, cohort=cohort, added_by=by)
        _check_fits(evaluation)
        evaluation.save()
        added.append(evaluation)
    record(study.review, by, f"added to the outline of {study}", about=study, after="; ".join(map(str, added)))
    return added


def _save(evaluation: Evaluation, by: User, text: str, **details: str) -> None:
    if not evaluation.retired_at:
        _check_fits(evaluation)
    evaluation.save()
    record(evaluation.study.review, by, f"{text} {evaluation.study}", about=evaluation.study, **details)


def retire(evaluation: Evaluation, *, by: User, reason: str) -> None:
    evaluation.retired_at = timezone.now()
    _save(evaluation, by, "removed from the outline of", before=str(evaluation), reason=reason)


def restore(evaluation: Evaluation, *, by: User, reason: str) -> None:
    evaluation.retired_at = None
    _save(evaluation, by, "restored to the outline of", after=str(evaluation), reason=reason)


def reclassify(evaluation: Evaluation, *, by: User, reason: str) -> None:
    before, study = str(evaluation), evaluation.study
    if evaluation.kind == EvaluationKind.DEVELOPMENT:
        evaluation.kind = EvaluationKind.VALIDATION
    else:
        evaluation.kind = EvaluationKind.DEVELOPMENT
        developed = evaluation.model.evaluations.current().filter(kind=EvaluationKind.DEVELOPMENT)
        if evaluation.model.outside_source or developed.exclude(study=study):  # Refitting a model makes a new one.
            evaluation.model = model_named(study, f"{evaluation.model.name[:180]} (refitted)")
    _save(evaluation, by, "reclassified an evaluation of", before=before, after=str(evaluation), reason=reason)


def describe(evaluation: Evaluation, *, by: User, model: PredictionModel, name: str, cohort: str) -> None:
    """Name the model and the cohort, or say that a validation is of another model."""
    before = str(evaluation)
    if model == evaluation.model:
        model.name = name
        model.save()
    evaluation.model, evaluation.cohort = model, cohort
    if str(evaluation) != before:
        _save(evaluation, by, "edited an evaluation of", before=before, after=str(evaluation))
    else:
        _check_fits(evaluation)
        evaluation.save()
