"""Changes to a study's evaluations and their models. Who may make them, and what follows, is up to `consensus`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from reviews.history import record
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.kinds import OF_MODELS, EvaluationKind
from studies.models import Evaluation, PredictionModel, Study
from studies.names import fold

MAX_EVALUATIONS = 100


def default_name(study: Study) -> str:
    """What a study's one model is called until someone names it. Labels are unique, so these names are too."""
    return f"{study} model"


def _developments() -> QuerySet[Evaluation]:
    return Evaluation.objects.current().filter(kind=EvaluationKind.DEVELOPMENT)


def _named(models: Iterable[PredictionModel], name: str) -> PredictionModel | None:
    return next((model for model in models if fold(model.name) == fold(name)), None)


def _awaited_model(study: Study) -> PredictionModel | None:
    """The model that was set aside for this study, by others that validate it and were outlined first."""
    undeveloped = study.review.prediction_models.filter(outside_source="").exclude(evaluations__in=_developments())
    return _named(undeveloped, default_name(study))


def claim_awaited_model(study: Study, name: str) -> PredictionModel | None:
    """A study's first and only model is the one that the others meant, whatever it turns out to be called."""
    if _developments().filter(study=study).exists() or not (model := _awaited_model(study)):
        return None
    model.name = name
    model.save()
    return model


def model_of(study: Study) -> PredictionModel:
    """The model that a study developed. If its outline has none yet, one is set aside for it to take up."""
    developed = list(_developments().filter(study=study))
    if len(developed) > 1:
        raise Refused(f"{study} has now been outlined with {len(developed)} models. Choose one of them.")
    return developed[0].model if developed else model_named(study, default_name(study))


def model_named(study: Study, name: str, outside_source: str = "") -> PredictionModel:
    """This study's model of that name, or a new one. Other studies may well use the name for other models."""
    models = study.review.prediction_models
    if outside_source:
        found = _named(models.exclude(outside_source=""), name)
        if found and fold(found.outside_source) != fold(outside_source):
            raise Refused(
                f"The review already has an outside model called “{found}”, from {found.outside_source}. "
                "Choose it among the review's models, or give this one another name."
            )
    else:
        ours = models.filter(evaluations__study=study, evaluations__kind__in=OF_MODELS, outside_source="")
        found = _named(ours.exclude(evaluations__in=_developments().exclude(study=study)), name)
        if not found and fold(name) == fold(default_name(study)):
            found = _awaited_model(study)
    return found or models.create(name=name, outside_source=outside_source)


def index_tests(review: Review) -> QuerySet[PredictionModel]:
    """Those that some outline has or had."""
    return review.prediction_models.filter(evaluations__kind=EvaluationKind.ACCURACY).distinct().order_by("pk")


def test_named(review: Review, name: str) -> PredictionModel:
    """The index test of that name, or a new one. Every study that evaluates a test shares it. Lock the review first."""
    models = Evaluation.objects.filter(study__review=review, kind__in=OF_MODELS).values("model")
    tests = review.prediction_models.filter(outside_source="").exclude(pk__in=models).order_by("pk")
    return _named(tests, name) or review.prediction_models.create(name=name)


@dataclass(frozen=True)
class Origin:
    """Where a model comes from: a study of the review, an outside source, or nowhere that anyone has said."""

    model: PredictionModel
    study: Study | None
    is_developed: bool  # Whether that study's outline has its development yet.


def origins(review: Review) -> dict[int, Origin]:
    """The origin of each model that an outline has or had, by the model's id."""
    studies = {study.pk: study for study in review.studies.all()}
    awaiting = {fold(default_name(study)): study for study in studies.values()}
    developed = dict(_developments().filter(study__review=review).values_list("model", "study"))
    found = {}
    for model in review.prediction_models.filter(evaluations__isnull=False).distinct().order_by("pk"):
        awaited = None if model.outside_source else awaiting.get(fold(model.name))
        found[model.pk] = Origin(model, studies.get(developed.get(model.pk, 0), awaited), model.pk in developed)
    return found


def _check_fits(evaluation: Evaluation) -> None:
    others = Evaluation.objects.current().filter(model=evaluation.model, kind=evaluation.kind).exclude(pk=evaluation.pk)
    if evaluation.kind == EvaluationKind.DEVELOPMENT and (developed := others.first()):
        raise Refused(
            f"“{evaluation.model}” already has its development, in {developed.study}. "
            "An internal validation is part of that development, and needs no evaluation of its own."
        )
    if any(fold(other.cohort) == fold(evaluation.cohort) for other in others.filter(study=evaluation.study)):
        is_test = evaluation.kind == EvaluationKind.ACCURACY
        advice = (
            "Name the sample to tell the two apart." if is_test else "Name the cohort to tell two validations apart."
        )
        raise Refused(f"{evaluation.study} already has “{evaluation}”. {advice}")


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
    _save(evaluation, by, "removed from the outline of", after=str(evaluation), reason=reason)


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


def _in_full(evaluation: Evaluation) -> str:
    source = evaluation.model.outside_source
    return f"{evaluation}, a model from {source}" if source else str(evaluation)


def describe(evaluation: Evaluation, *, by: User, model: PredictionModel, name: str, cohort: str) -> None:
    """Name the model and the cohort, or say that a validation is of another model."""
    before, study = _in_full(evaluation), evaluation.study
    if model == evaluation.model:
        others = PredictionModel.objects.filter(evaluations__in=study.evaluations.current()).exclude(pk=model.pk)
        if fold(name) != fold(model.name) and _named(others, name):
            raise Refused(f"{study} already has a model called “{name}”. Give this one another name.")
        model.name = name
        model.save()
    elif _in_full(Evaluation(model=model, kind=evaluation.kind, cohort=cohort)) == before:
        before += " (another model of that name)"
    evaluation.model, evaluation.cohort = model, cohort
    if _in_full(evaluation) != before:
        _save(evaluation, by, "edited an evaluation of", before=before, after=_in_full(evaluation))
