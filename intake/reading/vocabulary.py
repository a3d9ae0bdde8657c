"""What other teams call things. Phrases are separated by “|”; case, order, plurals and small words do not count."""

from intake.reading.targets import Role

ROLES = {
    Role.STUDY: "study|study id|study name|study label|study ref|study reference|author year|first author year"
    "|author date|study year author|study author|author publication year|author year publication|article|paper"
    "|publication|reference|ref|studlab|study identifier|included studies|id|paper id|article id|citation|covidence id",
    Role.AUTHOR: "author|first author|1st author|lead author|author name|first author name|first author surname"
    "|first author last name|surname",
    Role.YEAR: "year|publication year|pub year|year published|publication date|yr|study year",
    Role.CITATION: "title|doi|pmid|journal|publication journal|publication identifier|full citation|full reference"
    "|study title|article title|paper title|publication title",
    Role.MODEL: "model|model name|prediction model|prediction model name|prognostic model|model id|model label|score"
    "|score name|risk score|tool|index test|index test name|test|test name|model score",
    Role.KIND: "type|kind|study type|model type|evaluation|evaluation type|assessment type|analysis type|phase|stage"
    "|development validation|dev val|d v|prediction study type|prediction model study type|model stage|purpose",
    Role.COHORT: "cohort|cohort name|validation cohort|dataset|data set",
    Role.REVIEWER: "reviewer|rater|assessor|reviewer name|extractor|extracted by|assessed by|reviewer initials",
}
ITEM_COLUMN = "item|question|domain|signalling question|signaling question|criterion|variable|field|question id"
VALUE_COLUMN = "value|answer|response|rating|judgement|judgment|result|assessment"

# By form: a pattern for each domain, in order.
_PROBAST = (
    r"participants?(?: selection)?|population|^(?:p|par|part)$",
    r"predictors?|^(?:pr|pred)$",
    r"outcomes?|^(?:o|out)$",
    r"analys[ie]s|^(?:a|an|ana)$",
)
DOMAINS = {
    "probast": _PROBAST,
    "probast_ai": _PROBAST,
    "quadas2": (
        r"(?:patients?|participants?) selection|selection of patients|^(?:ps|patients?|selection)$",
        r"index tests?|^(?:it|index)$",
        r"ref(?:erence)? (?:standard|test|std)|^(?:rs|ref|reference)$",
        r"flow(?: and)? timing|patient flow|^(?:ft|f and t|flow)$",
    ),
}
ASPECTS = {
    "rob": r"risks? of bias|ro ?b|bias|risk",
    "app": r"applicab\w*|app|appl|applic|ac|coa",
    "quality": r"quality",
}
# Words that may stand around a domain and an aspect in the header of a rating.
AROUND_RATINGS = (
    "a b about and are assessment by concern concerns conduct could data determination domain final for have "
    "in interpretation introduced is its judgement judgment level of or overall probast quadas ai rating regarding "
    "related score selection sources summary the their there to total 2 development evaluation"
)
INSTRUMENT_NAMES = {"probast": r"probast(?!\W*ai\b)", "probast_ai": r"probast\W*ai\b", "quadas2": r"quadas"}

_STUDY = {
    "country": "countries|region|study region|location|study location|study country|study sites regions",
    "setting": "study setting|clinical setting|care setting",
    "funding": "funding source|funder|sponsor",
    "study_notes": "notes|comments|remarks|additional information|general comments|other comments",
    "recruitment_dates": "enrolment period|enrollment period|study period|study dates|recruitment period"
    "|data collection period",
    "exclusion": "exclusion|exclusion criteria",
    "age_mean": "age mean sd|mean age years",
    "female_percent": "percent female|percent women|female percent|women percent",
}
# By form and item. An appraisal's questions are given in the instrument's own words, by which its users head columns:
# Wolff et al. 2019 for PROBAST, and Whiting et al. 2011 for QUADAS-2.
ITEMS = {
    "probast": {
        "q1_1": "Were appropriate data sources used",
        "q1_2": "Were all inclusions and exclusions of participants appropriate",
        "q2_1": "Were predictors defined and assessed in a similar way for all participants",
        "q2_2": "Were predictor assessments made without knowledge of outcome data",
        "q2_3": "Are all predictors available at the time the model is intended to be used",
        "q3_1": "Was the outcome determined appropriately",
        "q3_2": "Was a prespecified or standard outcome definition used",
        "q3_3": "Were predictors excluded from the outcome definition",
        "q3_4": "Was the outcome defined and determined in a similar way for all participants",
        "q3_5": "Was the outcome determined without knowledge of predictor information",
        "q3_6": "Was the time interval between predictor assessment and outcome determination appropriate",
        "q4_1": "Were there a reasonable number of participants with the outcome",
        "q4_2": "Were continuous and categorical predictors handled appropriately",
        "q4_3": "Were all enrolled participants included in the analysis",
        "q4_4": "Were participants with missing data handled appropriately",
        "q4_5": "Was selection of predictors based on univariable analysis avoided",
        "q4_6": "Were complexities in the data accounted for appropriately",
        "q4_7": "Were relevant model performance measures evaluated appropriately",
        "q4_8": "Were model overfitting and optimism in model performance accounted for",
        "q4_9": "Do predictors and their assigned weights in the final model correspond to the results from the "
        "reported multivariable analysis",
    },
    "quadas2": {
        "q1_1": "Was a consecutive or random sample of patients enrolled",
        "q1_2": "Was a case-control design avoided",
        "q1_3": "Did the study avoid inappropriate exclusions",
        "q2_1": "Were the index test results interpreted without knowledge of the results of the reference standard",
        "q2_2": "If a threshold was used, was it prespecified",
        "q3_1": "Is the reference standard likely to correctly classify the target condition",
        "q3_2": "Were the reference standard results interpreted without knowledge of the results of the index test",
        "q4_1": "Was there an appropriate interval between index tests and reference standard",
        "q4_2": "Did all patients receive a reference standard",
        "q4_3": "Did all patients receive the same reference standard",
        "q4_4": "Were all patients included in the analysis",
    },
    "charms": _STUDY
    | {
        "data_source": "source of data|study design|design",
        "recruitment": "recruitment|sampling method|participant recruitment",
        "centres": "centres|centers|number of centers|number of sites|study sites number of centers",
        "inclusion": "inclusion|eligibility|eligibility criteria",
        "baseline": "baseline characteristics|participant characteristics|participant description|population"
        "|study population|age|age of participants|sex|gender",
        "treatments": "treatment|intervention",
        "outcome_name": "predicted outcome|outcome to be predicted|primary outcome|endpoint|outcome name",
        "outcome_definition": "outcome definition|outcome measurement|outcome measure",
        "outcome_type": "outcome type",
        "outcome_composite": "outcome type|single or combined endpoint",
        "outcome_same": "same outcome definition for all participants",
        "outcome_blind": "outcome assessed without knowledge of the predictors|outcome blinded|outcome blinding",
        "outcome_has_predictor": "candidate predictors part of outcome",
        "horizon": "horizon|time horizon|time of outcome occurrence|outcome timing|prediction window",
        "follow_up": "follow-up|followup|follow-up duration|follow-up time",
        "candidate_predictors": "candidate predictors|number of candidate predictors assessed|number of candidates",
        "predictor_types": "predictor categories",
        "predictor_timing": "timing of predictor measurement|predictor timing",
        "predictors_blind": "predictors assessed blinded for outcome|predictors blinded",
        "continuous_handling": "continuous predictors|handling of continuous variables",
        "sample_participants": "n|sample size|number of participants|number of patients|total n|n total"
        "|total sample size|sample size n|number analysed|participants|patients|subjects|number of subjects",
        "sample_events": "events|number of events|number of outcomes|number of outcomes events|outcome events",
        "sample_size_rationale": "sample size calculation|sample size justification",
        "missing_amount": "number of participants with any missing value|missing values|percent missing|missingness",
        "missing_handling": "handling of missing data|missing data|missing data method|imputation",
        "method": "modeling method|method|algorithm|model type|statistical method|modelling technique"
        "|statistical model",
        "selection_before": "method for selection of candidate predictors|selection of candidate predictors",
        "selection_during": "method for selection of predictors during multivariable modelling|predictor selection"
        "|selection of final predictors|variable selection|feature selection",
        "shrinkage": "shrinkage of predictor weights or regression coefficients|shrinkage method|penalisation",
        "internal_validation": "internal validation method|type of internal validation|validation method",
        "updating": "updating|model updated|in case of poor validation whether model was adjusted or updated",
        "other_performance": "calibration|calibration measures|discrimination measures|overall measures"
        "|performance measures|performance",
        "measure_value.c_statistic": "c|cstat|c stat|concordance|area under the roc curve|discrimination",
        "measure_value.hosmer_lemeshow": "hosmer lemeshow test|hosmer lemeshow",
        "measure_value.oe_ratio": "oe|oe ratio|observed expected ratio",
        "measure_value.expected_risk": "predicted risk|expected risk|average predicted risk|mean expected risk"
        "|predicted probability|mean predicted probability",
        "measure_lower": "lower|lower ci|lower 95 percent ci|lci|lcl|ci low|ci lb|lower limit|95 percent ci|ci|95 ci",
        "measure_upper": "upper|upper ci|upper 95 percent ci|uci|ucl|ci high|ci ub|upper limit",
        "measure_se": "se|standard error",
        "final_predictors": "number of predictors|number of final predictors"
        "|number of predictors included in final model",
        "predictor.final": "predictors|final predictors|predictors in final model|included predictors|variables"
        "|predictors included in final model",
        "predictor.candidate": "candidate predictors|predictors considered",
        "presentation": "model presentation|alternative presentation of the final prediction models",
        "generalisability": "generalizability|interpretation|interpretation of presented model",
        "strengths_limits": "limitations|strengths|strengths and limitations",
    },
    "accuracy": _STUDY
    | {
        "tp": "tp|true pos",
        "fp": "fp|false pos",
        "fn": "fn|false neg",
        "tn": "tn|true neg",
        "cutoff": "threshold|cutoff|cut point|cutpoint|cut off score",
        "design": "study design",
        "enrolled": "n|sample size|number of participants|number of patients|total n|participants|patients|subjects",
        "reference_standard": "gold standard|reference test",
    },
    "findings": _STUDY
    | {
        "finding_significant": "significant|statistically significant|statistical significance|sig",
        "finding_adjusted": "adjusted|adjusted analysis|multivariable|multivariate|adjusted or unadjusted",
        "finding_direction": "direction of effect|direction of association",
    },
}

# By option code: a pattern for the words that choose it.
OPTIONS = {
    "prospective_cohort": r"prospective",
    "retrospective_cohort": r"retrospective",
    "trial": r"rcts?|trials?",
    "registry": r"regist(?:ry|ries|er)",
    "case_control": r"(?<!nested )case control",
    "time_to_event": r"survival",
    "binary": r"dichotomous",
    "composite": r"combined",
    "linear": r"(?<!non )linear",
    "non_linear": r"nonlinear|splines?|polynomials?",
    "categorised": r"categori[sz]\w+",
    "dichotomised": r"dichotomi[sz]\w+",
    "complete_case": r"complete case|listwise|cca",
    "multiple_imputation": r"mice",
    "single_imputation": r"(?:mean|median|mode) imputation",
    "none_missing": r"no missing",
    "cox": r"proportional hazards?",
    "machine_learning": r"ml|random forests?|neural|\w*boost(?:ing)?|svm|support vector|deep learning|decision trees?",
    "univariable": r"univaria\w+",
    "prior_knowledge": r"a priori|literature|expert",
    "stepwise": r"(?<!backward )(?<!forward )stepwise(?! backward| forward)",
    "penalised": r"lasso|ridge|elastic net|penali[sz]\w+",
    "random_split": r"(?<!non )random split|split sample",
    "cross_validation": r"cv|\w+ fold|loocv|crossvalidation",
    "bootstrap": r"bootstrap\w*",
    "geographical": r"geographic",
    "recalibrated": r"recalibration",
    "none": r"^(?:none|no$|not (?:done|performed|used)$|all available|full model|pre ?specified model)",
}
