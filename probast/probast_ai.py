"""PROBAST+AI (Moons et al. 2025) as a form. The outline comes from secondary sources; the wording is Concord's.

Its two parts, development and evaluation, ask the same questions in domains 1 to 3. The form asks those once, and they
inform a judgement in each part.
"""

from msgspec.structs import replace

from consensus.definition import Condition, Form, Item, Kind, Option, Section
from probast.definition import OVERALL, SIGNALS, applicability, judgement, override, question, risk_of_bias
from studies.kinds import EvaluationKind

_DEVELOPMENT = EvaluationKind.DEVELOPMENT
_STARRED = (*SIGNALS, Option("not_applicable", "Not applicable"))

STAGES = ("apparent", "internal", "external")
NO_PERFORMANCE = "none"
PERFORMANCE = Item(
    "performance_kinds",
    "Which kinds of performance are reported?",
    Kind.CHOICES,
    "Apparent: measured in the data that the model was fitted to. Internal: by resampling, or in a random split. "
    "External: in data from another time or place; a validation has only this kind. Questions follow for each kind "
    "that you choose. With none, this domain is not judged, and there is no overall risk of bias.",
    options=(*(Option(stage, stage.capitalize()) for stage in STAGES), Option(NO_PERFORMANCE, "None")),
    takes_states=False,
    terms=("apparent", "bootstrap", "cross-validation", "test set", "external validation"),
)
IS_EVALUATED = Condition(PERFORMANCE.key, STAGES)

_SIZE = ("sample size", "events", "power")
_MISSING = ("missing", "imput", "complete case", "censor", "lost to follow-up")
_IMBALANCE = ("imbalance", "SMOTE", "oversampl", "undersampl", "class weight")


def _quality(domain: str) -> tuple[Item, Item]:
    guidance = (
        "It is about how well the model was made. Low: nothing is likely to have harmed the model. High: some flaw "
        "is likely to have. Unclear: too little is reported to tell, and nothing points to High."
    )
    return judgement(f"{domain}_quality", "Concern about quality", guidance, _DEVELOPMENT)


def _of_development(*items: Item) -> list[Item]:
    return [replace(item, key=f"{item.key}_development") for item in items]


def _for_each(item: Item, stages: tuple[str, ...] = STAGES) -> list[Item]:
    return [
        replace(
            item,
            key=f"{item.key}_{stage}",
            label=f"{item.label} ({stage.capitalize()})",
            only=None if stage == "external" else _DEVELOPMENT,
            when=Condition(PERFORMANCE.key, (stage,)),
        )
        for stage in stages
    ]


_PARTICIPANTS = (
    question(
        "1.1",
        "Were the sources of data suitable?",
        "Yes if it is clear where the data came from and how they were collected, and that suits the model's purpose. "
        "No for data of unknown origin, or pooled or routine data whose collection is likely to distort them.",
        terms=("data source", "registry", "database", "health record"),
    ),
    question(
        "1.2",
        "Was the study design suitable?",
        "Yes for a cohort or a trial for prognosis, a cross-sectional study for diagnosis, or a sample nested in one "
        "of these and weighted back to it. No if cases and controls were gathered separately.",
        terms=("cohort", "case-control", "cross-sectional", "prospective", "retrospective"),
    ),
    question(
        "1.3",
        "Did inclusions and exclusions leave a representative data set?",
        "Yes if those studied stand for the people in whom the model would be used. No if eligibility depended on "
        "something learnt later, or if difficult cases or whole groups of people were left out without good reason.",
        terms=("inclusion", "exclu", "eligib"),
    ),
    *_quality("d1"),
    *risk_of_bias("d1"),
    *applicability("d1", "Compare the participants, the sources of data and the setting with the review's question."),
)

_PREDICTORS = (
    question(
        "2.1",
        "Were predictors defined and measured alike for everyone?",
        "Yes if all participants had the same definitions and methods. No if devices, thresholds or assessors "
        "differed enough to change the values.",
        terms=("predictor", "feature", "measured"),
    ),
    question(
        "2.2",
        "Were predictors preprocessed alike for everyone?",
        "Yes if the same cleaning, scaling, coding and feature extraction served everyone, or none was needed. No if "
        "these differed between centres, or between people with and without the outcome.",
        terms=("preprocess", "pre-process", "normali", "standardi", "transform"),
    ),
    question(
        "2.3",
        "Were predictors measured blind to the outcome?",
        "Yes if they were recorded before the outcome happened, or by someone who did not know it. No if they were "
        "recalled, annotated or interpreted with the outcome known.",
        terms=("blind", "masked", "unaware"),
    ),
    question(
        "2.4",
        "Are all predictors available when the model would be used?",
        "Yes if each can be known at the moment of prediction. No if any arises later, such as a discharge code in "
        "a model for use on admission.",
        terms=("baseline", "admission", "time of prediction"),
    ),
    *_quality("d2"),
    *risk_of_bias("d2"),
    *applicability("d2", "Compare how and when predictors were measured and prepared with the review's question."),
)

_OUTCOME = (
    question(
        "3.1",
        "Was the outcome suitably defined and assessed?",
        "Yes for a standard or prespecified definition, applied by an accepted method. No if many people are likely "
        "to be misclassified, or the definition seems chosen to suit the results.",
        terms=("outcome", "endpoint", "reference standard", "ground truth"),
    ),
    question(
        "3.2",
        "Was the outcome defined and assessed alike for everyone?",
        "Yes if one definition and one method served all participants. No if they varied by centre, by period or "
        "by what the predictors showed.",
        terms=("defined as", "adjudicat", "ascertain"),
    ),
    question(
        "3.3",
        "Was the outcome assessed blind to the predictors?",
        "Yes if predictors were neither known to the assessors nor part of the outcome, or the outcome leaves no "
        "room for judgement. No if they could have shaped it.",
        terms=("blind", "masked", "unaware"),
    ),
    question(
        "3.4",
        "Was the interval between predictors and outcome suitable?",
        "For prognosis, Yes if follow-up fits the time in which the outcome develops. For diagnosis, Yes if the "
        "condition is unlikely to have changed in between.",
        terms=("follow-up", "interval", "horizon"),
    ),
    *_quality("d3"),
    *risk_of_bias("d3"),
    *applicability("d3", "Compare the outcome's definition, timing and assessment with the review's question."),
)

_DEVELOPING = (
    *_of_development(
        question(
            "4.1",
            "Was the sample large enough to develop the model?",
            "Weigh participants and events against the candidate parameters and the method's flexibility. Yes if a "
            "sample size calculation for prediction was met. Machine learning needs far more than regression.",
            terms=_SIZE,
        ),
        question(
            "4.2",
            "Were continuous and categorical predictors handled well?",
            "Yes if continuous predictors stayed continuous, with room for non-linearity. No if they were split in "
            "two, or if groups were chosen by looking at the outcome.",
            terms=("dichotom", "categori", "spline", "cut-off"),
        ),
        question(
            "4.3",
            "Were missing or censored data handled well in development?",
            "Yes if there were none, or if sound imputation and time-to-event methods dealt with them. No if people "
            "with missing values or incomplete follow-up were simply dropped.",
            terms=_MISSING,
        ),
        question(
            "4.4",
            "Was the model recalibrated after correcting class imbalance?",
            "Resampling or weighting the classes distorts predicted risks. Yes if the model or its predictions were "
            "recalibrated afterwards. Not applicable if imbalance was not corrected.",
            options=_STARRED,
            terms=(*_IMBALANCE, "recalibrat"),
        ),
        question(
            "4.5",
            "Was overfitting guarded against?",
            "Yes if the data were ample for the model, or its complexity was restrained by penalties, shrinkage or "
            "careful tuning. No if predictors were selected, or a flexible model fitted, in few data without these.",
            terms=("overfit", "shrinkage", "penal", "regulari", "tuning"),
        ),
    ),
    *_quality("d4"),
)

_EVALUATING = (
    PERFORMANCE,
    replace(
        question(
            "4.1",
            "Did the evaluation go beyond apparent performance?",
            "Yes if there was internal or external validation. No if performance was measured only in the data that "
            "the model was fitted to.",
            terms=("validation", "apparent", "test set"),
        ),
        when=IS_EVALUATED,
    ),
    *_for_each(
        question(
            "4.2",
            "Was the sample large enough to evaluate the model?",
            "Yes if the data in which performance was measured give precise estimates, of calibration too. Fewer "
            "than 100 events seldom do. After a split, count only the part that was held out.",
            terms=_SIZE,
        )
    ),
    *_for_each(
        question(
            "4.3",
            "Were missing or censored data handled well in evaluation?",
            "Yes if there were none, or they were handled soundly and the measures allow for censoring. No if people "
            "with missing values or incomplete follow-up were simply dropped.",
            terms=_MISSING,
        )
    ),
    *_for_each(
        question(
            "4.4",
            "Were the evaluation data free of imbalance correction?",
            "Yes if performance was measured at the outcome's real frequency. No if it was measured in resampled or "
            "synthetic data. Not applicable if imbalance was not corrected anywhere.",
            options=_STARRED,
            terms=_IMBALANCE,
        )
    ),
    *_for_each(
        question(
            "4.5",
            "Was leakage avoided after splitting the data?",
            "Yes if the held-out data had no part in preprocessing, imputation, selection or tuning, and no person "
            "was on both sides. Not applicable if the data were not split.",
            options=_STARRED,
            terms=("leakage", "split", "hold-out", "held-out", "training set"),
        ),
        ("internal",),
    ),
    *_for_each(
        question(
            "4.6",
            "Did resampling repeat every step of development?",
            "Yes if imputation, selection and tuning were all redone in each bootstrap sample or fold. No if only "
            "the final model was refitted. Not applicable if there was no resampling.",
            options=_STARRED,
            terms=("bootstrap", "cross-validation", "nested", "fold"),
        ),
        ("internal",),
    ),
    *_for_each(
        question(
            "4.7",
            "Was performance measured suitably?",
            "Yes if both calibration and discrimination were assessed well, ideally with net benefit. No if either "
            "is absent, or only a goodness-of-fit test or accuracy at a data-driven threshold is given.",
            terms=("calibration", "discrimination", "AUC", "C-statistic", "net benefit"),
        )
    ),
    *risk_of_bias("d4", IS_EVALUATED),
)

_OVERALL = (
    *override(
        "overall_quality",
        "Overall concern about quality",
        ("d1_quality", "d2_quality", "d3_quality", "d4_quality"),
        _DEVELOPMENT,
    ),
    *OVERALL.items,
)

PROBAST_AI = Form(
    "probast_ai",
    "PROBAST+AI",
    (
        Section(
            "d1",
            "Domain 1: Participants and data sources",
            _PARTICIPANTS,
            "A development is judged twice from the same answers: for the quality of the model, and for the risk of "
            "bias in its reported performance. Yes always points to Low.",
            shows_protocol=True,
        ),
        Section(
            "d2",
            "Domain 2: Predictors",
            _PREDICTORS,
            "How the predictors were defined, measured and prepared.",
            shows_protocol=True,
        ),
        Section("d3", "Domain 3: Outcome", _OUTCOME, "How the outcome was defined and assessed.", shows_protocol=True),
        Section(
            "d4_development",
            "Domain 4: Analysis, development",
            _DEVELOPING,
            "Whether the way in which the model was fitted could have harmed it.",
            only=_DEVELOPMENT,
        ),
        Section(
            "d4",
            "Domain 4: Analysis, evaluation",
            _EVALUATING,
            "Whether the way in which performance was measured could distort it.",
        ),
        replace(OVERALL, items=_OVERALL),
    ),
)
