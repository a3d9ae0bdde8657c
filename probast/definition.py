"""PROBAST as a form. The numbering is official (Wolff et al. 2019; Moons et al. 2019); the wording is Concord's."""

from enum import StrEnum

from msgspec.structs import replace

from consensus.definition import Condition, Form, Item, Kind, Option, Section
from consensus.search_terms import with_terms
from probast.terms import TERMS
from studies.kinds import EvaluationKind


class Signal(StrEnum):
    """An answer to a signalling question. Yes always points to low risk."""

    YES = "yes"
    PROBABLY_YES = "probably_yes"
    PROBABLY_NO = "probably_no"
    NO = "no"
    NO_INFORMATION = "no_information"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


class Rating(StrEnum):
    LOW = "low"
    HIGH = "high"
    UNCLEAR = "unclear"

    @property
    def label(self) -> str:
        return self.capitalize()


SIGNALS = tuple(Option(each.value, each.label, family=each.removeprefix("probably_")) for each in Signal)
RATINGS = tuple(Option(each.value, each.label, tone=each.value) for each in Rating)


def rationale_of(judgement: str) -> str:
    """The key of the item that holds a judgement's reasons."""
    return f"{judgement}_why"


def question(
    number: str,
    label: str,
    guidance: str,
    only: EvaluationKind | None = None,
    *,
    options: tuple[Option, ...] = SIGNALS,
    terms: tuple[str, ...] = (),
) -> Item:
    key = "q" + number.replace(".", "_")
    return Item(key, label, Kind.CHOICE, guidance, number, options, only, takes_states=False, terms=terms)


def _with_rationale(rated: Item, label: str, guidance: str) -> tuple[Item, Item]:
    why = Item(rationale_of(rated.key), label, Kind.PROSE, guidance, optional=True, takes_states=False)
    return rated, replace(why, settled_with=rated.key, only=rated.only, when=rated.when)


def judgement(
    key: str, label: str, guidance: str, only: EvaluationKind | None = None, when: Condition | None = None
) -> tuple[Item, Item]:
    """A rating that signalling questions inform, and its rationale."""
    guidance = f"The questions inform this judgement, and do not dictate it. {guidance}"
    rated = Item(key, label, Kind.CHOICE, guidance, options=RATINGS, only=only, when=when, takes_states=False)
    why = "What in the paper led you here. Needed if your judgement differs from the suggestion."
    return _with_rationale(rated, f"Rationale for {label.lower()}", why)


def risk_of_bias(domain: str, when: Condition | None = None) -> tuple[Item, Item]:
    guidance = (
        "Low: nothing is likely to distort the model's apparent or measured performance. High: some flaw is likely "
        "to. Unclear: too little is reported to tell, and nothing points to High."
    )
    return judgement(f"{domain}_rob", "Risk of bias", guidance, when=when)


def applicability(domain: str, guidance: str) -> tuple[Item, Item]:
    key = f"{domain}_app"
    guidance += " Low if they match, High if they differ in a way that matters, Unclear if the paper does not say."
    rated = Item(key, "Concern about applicability", Kind.CHOICE, guidance, options=RATINGS, takes_states=False)
    why = "Where the study and the review's question match or differ."
    return _with_rationale(rated, "Rationale for applicability", why)


def override(key: str, label: str, domains: tuple[str, ...], only: EvaluationKind | None = None) -> tuple[Item, Item]:
    guidance = (
        "Derived from the domains: High if any is High, otherwise Unclear if any is Unclear, otherwise Low. Leave "
        "this empty to use the derived rating. Choose a rating only to override it, and give your reason."
    )
    rated = Item(key, label, Kind.CHOICE, guidance, options=RATINGS, only=only, optional=True, takes_states=False)
    why = f"Reason for overriding {label.lower()}"
    return _with_rationale(replace(rated, rests_on=domains), why, "Printed under the tables.")


_PARTICIPANTS = (
    question(
        "1.1",
        "Was the source of data suitable?",
        "Yes for a cohort, a trial or a well-kept registry, or a cross-sectional study of a diagnostic model. A "
        "nested case-control or case-cohort study is suitable if the analysis restores the outcome frequency of the "
        "full cohort. No for other case-control studies, which cannot give absolute risks. Take care with routine "
        "data that were collected for another purpose.",
    ),
    question(
        "1.2",
        "Were participants included and excluded appropriately?",
        "Yes if those studied stand for the people in whom the model would be used. No if some already had the "
        "outcome at the start, if eligibility depended on something learnt later, or if people who are hard to "
        "classify were left out. Exclusions made after enrolment belong to 4.3.",
    ),
    *risk_of_bias("d1"),
    *applicability("d1", "Compare the participants, the setting and the dates with the review's question."),
)

_PREDICTORS = (
    question(
        "2.1",
        "Were predictors defined and measured alike for everyone?",
        "Yes if one definition and one method served all participants. No if instruments, thresholds or assessors' "
        "skill varied enough to change the values. Look closely at subjective measures, and at data pooled across "
        "centres or studies.",
    ),
    question(
        "2.2",
        "Were predictors measured blind to the outcome?",
        "Yes if the outcome had not yet happened when predictors were recorded, as in a prospective cohort, or if "
        "assessors were blinded. No if predictors were recalled or interpreted by someone who knew the outcome. It "
        "matters most for predictors that call for judgement.",
    ),
    question(
        "2.3",
        "Are all predictors available when the model would be used?",
        "Yes if each predictor can be known at the moment of prediction. No if any is measured later, such as "
        "during follow-up. In a validation, also No if a predictor of the model was not collected and was simply "
        "left out.",
    ),
    *risk_of_bias("d2"),
    *applicability("d2", "Compare how and when predictors were defined and measured with the review's question."),
)

_OUTCOME = (
    question(
        "3.1",
        "Was the outcome determined by a suitable method?",
        "Yes for a method that guidelines or the field accept, such as a reference test or a structured interview. "
        "No if it is likely to misclassify many people, as unvalidated codes, a screening tool or untrained "
        "assessors can.",
    ),
    question(
        "3.2",
        "Was the outcome definition standard, or set in advance?",
        "Yes if it follows a guideline or earlier studies, or a protocol fixed it. No if a threshold, or the parts "
        "of a composite, seem to have been chosen after seeing which gave the best results.",
    ),
    question(
        "3.3",
        "Was the outcome definition free of predictors?",
        "Yes if no predictor is part of the outcome. No if one is, for example a test that is both a predictor and "
        "a criterion for the diagnosis. Such overlap makes a model look better than it is.",
    ),
    question(
        "3.4",
        "Was the outcome defined and determined alike for everyone?",
        "Yes if all participants had the same definition, threshold and method. No if these varied between centres "
        "or over time, or if predictor results decided who was tested, or how thoroughly.",
    ),
    question(
        "3.5",
        "Was the outcome determined blind to the predictors?",
        "Yes if those who determined it did not know the predictors, or if it leaves no room for judgement, like "
        "death from any cause. No if they knew them and the outcome needs interpretation.",
    ),
    question(
        "3.6",
        "Was the interval between predictors and outcome suitable?",
        "For prognosis, Yes if follow-up was long enough for the relevant outcomes to occur, and not so long that "
        "unrelated ones were counted. For diagnosis, Yes if the condition is unlikely to have changed between the "
        "predictors and the reference test. This needs clinical knowledge.",
    ),
    *risk_of_bias("d3"),
    *applicability("d3", "Compare the outcome's definition, timing and measurement with the review's question."),
)

_ANALYSIS = (
    question(
        "4.1",
        "Were there enough participants with the outcome?",
        "In a development, divide events by candidate parameters, counted before any screening: 20 or more points "
        "to Yes, under 10 to No, and between is a judgement. Machine learning needs far more. A validation needs at "
        "least 100 events; some reviews also ask for 100 participants without the event.",
    ),
    question(
        "4.2",
        "Were continuous and categorical predictors handled well?",
        "Yes if continuous predictors stayed continuous, ideally with a check for non-linearity, or were grouped at "
        "cut-points set in advance. No if they were split in two, above all at a cut-point found in the data. In a "
        "validation, Yes if they were coded just as in the development.",
    ),
    question(
        "4.3",
        "Was everyone enrolled included in the analysis?",
        "Compare the numbers enrolled and analysed. Yes if they are equal, or very few were lost. No if people were "
        "dropped for unclear results, outlying values, missing data or incomplete follow-up.",
    ),
    question(
        "4.4",
        "Were missing data handled well?",
        "Yes if nothing was missing, or if multiple imputation was used. No for a complete-case analysis, a "
        "'missing' category, or carrying the last value forward. No information if missing data are not mentioned. "
        "A sensitivity analysis that shows no difference can reassure.",
    ),
    question(
        "4.5",
        "Was selection by univariable analysis avoided?",
        "Yes if predictors entered the model on prior knowledge, or all candidates did. No if they were first "
        "screened one at a time for their association with the outcome. Selection during multivariable modelling "
        "belongs to 4.8.",
        EvaluationKind.DEVELOPMENT,
    ),
    question(
        "4.6",
        "Were censoring, competing risks and sampling accounted for?",
        "Yes if the analysis fits the data: time-to-event methods for censoring, competing-risk methods where other "
        "events prevent the outcome, weights for sampled controls, and allowance for repeated events. Also Yes if "
        "none of these arises. No if, say, logistic regression ignored unequal follow-up.",
    ),
    question(
        "4.7",
        "Were calibration and discrimination evaluated properly?",
        "Yes if both were assessed: calibration by a plot or table of observed against predicted risk, and "
        "discrimination by a C-statistic or similar, allowing for any censoring. No if either is absent, if "
        "calibration rests on a Hosmer-Lemeshow test alone, or if only accuracy at a data-driven threshold is given.",
    ),
    question(
        "4.8",
        "Were overfitting and optimism accounted for?",
        "Yes if bootstrapping or cross-validation repeated every modelling step, selection included, and estimates "
        "were adjusted where needed. No if there was no internal validation, only a random split, or resampling of "
        "the final model alone. It matters less in a very large data set.",
        EvaluationKind.DEVELOPMENT,
    ),
    question(
        "4.9",
        "Do the final weights match the multivariable analysis?",
        "Yes if the presented model has the predictors and coefficients of the reported analysis, or was refitted "
        "after predictors were dropped. No if some were dropped without refitting, or a score's points do not "
        "follow the coefficients. No information if the final model is not shown.",
        EvaluationKind.DEVELOPMENT,
    ),
    *risk_of_bias("d4"),
)

_OVERALL = (
    *override("overall_rob", "Overall risk of bias", ("d1_rob", "d2_rob", "d3_rob", "d4_rob")),
    *override("overall_app", "Overall applicability", ("d1_app", "d2_app", "d3_app")),
)

DOMAINS = (
    Section(
        "d1",
        "Domain 1: Participants",
        _PARTICIPANTS,
        "Where the data came from, and who was included. Yes always points to low risk of bias. Use Probably yes or "
        "Probably no where you have to infer the answer, and No information only where you cannot.",
        shows_protocol=True,
    ),
    Section(
        "d2",
        "Domain 2: Predictors",
        _PREDICTORS,
        "How the predictors in the model were defined and measured.",
        shows_protocol=True,
    ),
    Section("d3", "Domain 3: Outcome", _OUTCOME, "How the outcome was defined and determined.", shows_protocol=True),
    Section(
        "d4",
        "Domain 4: Analysis",
        _ANALYSIS,
        "Whether the statistical methods could distort the model or its performance. A random split of one data set "
        "is internal validation; a split by time or place is external.",
    ),
)
OVERALL = Section(
    "overall", "Overall", _OVERALL, "These follow from the domains, so there is usually nothing to enter."
)

PROBAST = with_terms(Form("probast", "PROBAST", (*DOMAINS, OVERALL)), TERMS)
