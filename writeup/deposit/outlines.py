"""A deposit's studies, reports, evaluations and predictors."""

from collections.abc import Iterator

from reviews.models import Review
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study
from writeup.deposit.datapackage import Described
from writeup.deposit.reading import coded, column, key, link, read, time
from writeup.deposit.selection import CITATION, REPORTS

STUDIES, EVALUATIONS, MODELS = "studies/studies", "studies/evaluations", "studies/models"
PREDICTORS, CONSTRUCTS, CATEGORIES = "studies/predictors", "studies/constructs", "studies/categories"
STUDY = link("study_id", STUDIES, "The study")
_NAME, _DEFINITION = column("name", "Its name"), column("definition", "The team's definition")


def tables(review: Review) -> Iterator[Described]:
    yield read(
        PREDICTORS,
        "The vocabulary of agreed predictors",
        review.predictors.all(),
        key("predictor_id"),
        _NAME,
        link("synonym_of", PREDICTORS, "The predictor that it was merged into", "merged_into"),
        link("construct_id", CONSTRUCTS, "What it measures"),
        link("category_id", CATEGORIES, "Its category, which counts only if it has no construct"),
    )
    yield read(
        CONSTRUCTS,
        "Ideas that several predictors measure",
        review.constructs.all(),
        *(key("construct_id"), _NAME, _DEFINITION, link("category_id", CATEGORIES, "Its category")),
    )
    yield read(CATEGORIES, "Broad kinds of predictor", review.categories.all(), key("category_id"), _NAME, _DEFINITION)
    yield read(
        EVALUATIONS,
        "Each model in each study, as its development or as one external validation",
        Evaluation.objects.filter(study__review=review),
        key("evaluation_id"),
        STUDY,
        link("model_id", MODELS, "The model"),
        coded("kind", "Its type", EvaluationKind),
        column("cohort", "Tells two validations of one model apart"),
        time("retired_at", "When it was removed from the study's outline"),
    )
    yield read(
        MODELS,
        "The prediction models",
        review.prediction_models.all(),
        *(key("model_id"), _NAME, column("outside_source", "Where it was developed, if in no included study")),
    )
    yield read(
        "studies/study-reports",
        "Which reports belong to which study",
        Study.reports.through.objects.filter(study__review=review),
        *(STUDY, link("report_id", REPORTS, "One of its reports")),
    )
    yield read(
        STUDIES,
        "Every study, with any that was excluded later",
        review.studies.all(),
        key("study_id"),
        column("label", "Its label"),
        time("excluded_at", "When it was excluded. Empty for an included study"),
        column("exclusion_reason", "Why"),
    )
    yield read(
        REPORTS, "Each publication whose full text was sought", review.reports.all(), key("report_id"), *CITATION
    )
