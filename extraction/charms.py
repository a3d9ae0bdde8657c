"""The CHARMS form. Its items follow Moons et al. 2014 (doi:10.1371/journal.pmed.1001744); the wording is Concord's."""

from msgspec.structs import replace

from consensus.definition import Beside, Condition, Form, Item, Kind, Option, Section
from consensus.search_terms import with_terms
from extraction.charms_terms import TERMS
from extraction.measures import ALIASES, MEASURES, Aspect
from studies.kinds import EvaluationKind

DEVELOPMENT = EvaluationKind.DEVELOPMENT
VALIDATION = EvaluationKind.VALIDATION


def options(**labels: str) -> tuple[Option, ...]:
    return tuple(Option(code, label) for code, label in labels.items())


def beside(estimate: Item, *items: Item) -> tuple[Item, ...]:
    """An estimate, then optional items that are asked whenever it is, and are reconciled with it."""
    return estimate, *(
        replace(item, settled_with=estimate.key, only=estimate.only, when=estimate.when, optional=True)
        for item in items
    )


YES_NO = options(yes="Yes", no="No")
REPORTED = options(yes="Reported")
SAMPLE_ROLES = options(development="Development", internal="Internal test", external="External", combined="Combined")
EFFECT_SCALES = (
    Option("coefficient", "Coefficient", aliases=("B", "β", "Beta", "Coef", "Regression coefficient")),
    Option("odds_ratio", "OR", aliases=("Odds ratio", "aOR", "Adjusted OR", "Adjusted odds ratio")),
    Option("hazard_ratio", "HR", aliases=("Hazard ratio", "aHR", "Adjusted HR", "Adjusted hazard ratio")),
)
MEASURE_OPTIONS = tuple(
    Option(code, measure.label, aliases=ALIASES.get(code, ()), is_proportion=measure.is_proportion)
    for code, measure in MEASURES.items()
)
IS_FINAL = Condition("predictor_status", ("final",))

# One item is one entry of a table here: the formatter would spread each over eight lines.
# fmt: off
STUDY = Section("study", "Study", per_study=True, items=(
    Item("country", "Country", Kind.TEXT, "Where participants were recruited. Separate several with semicolons."),
    Item("setting", "Setting", Kind.TEXT, "Such as community, primary care, outpatient clinic or hospital ward."),
    Item("funding", "Funding", Kind.TEXT, "Who paid for the study, and any part they played in it."),
    Item("registration", "Registration", Kind.TEXT, "The registry and number, or where the protocol is published."),
    Item("study_notes", "Notes", Kind.PROSE, "Anything that a reader of the characteristics table should know.",
         optional=True, takes_states=False),
))

SOURCE = Section("source", "Source of data", items=(
    Item("data_source", "Design", Kind.CHOICE,
         "How the data were first collected. A later analysis of a prospective cohort is still prospective.",
         options=options(
             prospective_cohort="Prospective cohort", retrospective_cohort="Retrospective cohort", trial="Trial",
             registry="Registry", nested_case_control="Nested case-control", case_control="Other case-control",
             cross_sectional="Cross-sectional", other="Other",
         )),
    Item("data_source_detail", "About the source", Kind.PROSE,
         "The parent study or database, and what its data were collected for.", optional=True),
))

PARTICIPANTS = Section("participants", "Participants", items=(
    Item("recruitment", "Recruitment method", Kind.TEXT, "Such as consecutive patients, a random sample or adverts."),
    Item("recruitment_dates", "Recruitment dates", Kind.TEXT, "The first and last year, such as 2010 to 2013."),
    Item("centres", "Number of centres", Kind.COUNT, "How many sites recruited participants."),
    Item("inclusion", "Inclusion criteria", Kind.PROSE, "Who could take part, with any age limits and diagnoses."),
    Item("exclusion", "Exclusion criteria", Kind.PROSE, "Who was left out, at recruitment or later in the analysis."),
    *beside(
        Item("age_mean", "Mean age", Kind.NUMBER,
             "In years, for the main sample. Put a median, or means by group, under other characteristics."),
        Item("age_sd", "SD of age", Kind.NUMBER, "The standard deviation, not the standard error.", part=Beside.SD),
    ),
    Item("female_percent", "Female (%)", Kind.NUMBER, "A percentage of the main sample, from 0 to 100."),
    Item("baseline", "Other baseline characteristics", Kind.PROSE,
         "What shapes the case mix, such as severity and comorbidity, and any figures given only by group."),
    Item("treatments", "Treatments received", Kind.PROSE,
         "Treatment before or during follow-up that could change the outcome."),
    Item("start_point", "Start-point", Kind.PROSE,
         "The moment at which the prediction is made, and how the study established that someone had reached it."),
))

OUTCOME = Section("outcome", "Outcome", items=(
    Item("outcome_name", "Outcome", Kind.TEXT, "A short name, such as Recurrence. Use one name across studies."),
    Item("outcome_definition", "Definition and measurement", Kind.PROSE,
         "The criteria, the instrument and its cut-off, and who applied them."),
    Item("outcome_type", "Type of outcome", Kind.CHOICE,
         "As it was modelled: logistic regression has a binary outcome, and Cox regression a time to event.",
         options=options(binary="Binary", time_to_event="Time to event", continuous="Continuous")),
    Item("outcome_distribution", "Mean and spread", Kind.TEXT,
         "The outcome’s mean, SD and range, which an error such as the RMSE is read against.",
         when=Condition("outcome_type", ("continuous",))),
    Item("outcome_composite", "Single or composite", Kind.CHOICE,
         "A composite counts any of several different events, such as death or readmission.",
         options=options(single="Single", composite="Composite")),
    Item("outcome_same", "The same for everyone", Kind.CHOICE,
         "Whether one definition and one method were used for all participants.", options=YES_NO),
    Item("outcome_blind", "Assessed blind to the predictors", Kind.CHOICE,
         "Answer Yes or No only if the paper says so, or its design leaves no doubt.", options=YES_NO),
    Item("outcome_has_predictor", "A predictor is part of the outcome", Kind.CHOICE,
         "Yes if a predictor also helps to define or determine the outcome.", options=YES_NO),
    Item("horizon", "Prediction horizon", Kind.TEXT, "How far ahead the model predicts, such as 2 years."),
    Item("follow_up", "Length of follow-up", Kind.TEXT, "How long people were followed, with any median and range."),
))

CANDIDATES = Section("candidates", "Candidate predictors", items=(
    Item("candidate_predictors", "Number of candidate predictors", Kind.COUNT,
         "Every variable that was considered, counted before any univariable screening.", only=DEVELOPMENT),
    Item("candidate_parameters", "Number of candidate parameters", Kind.COUNT,
         "Also before screening. A predictor with four categories takes three, and each interaction or "
         "non-linear term adds more. EPP is computed from this.", only=DEVELOPMENT),
    Item("predictor_types", "Types of predictor", Kind.TEXT,
         "Such as demographics, history, symptoms, laboratory tests or imaging."),
    Item("predictor_measurement", "How they were measured", Kind.PROSE,
         "The instruments and definitions, and whether these were the same for everyone."),
    Item("predictor_timing", "When they were measured", Kind.TEXT,
         "Relative to the start-point. Name any that became known only afterwards."),
    Item("predictors_blind", "Assessed blind to the outcome", Kind.CHOICE,
         "Yes when they were recorded before the outcome could be known.", options=YES_NO),
    Item("continuous_handling", "Handling of continuous predictors", Kind.CHOICES,
         "Choose all that apply. Non-linear covers transformations, splines and fractional polynomials.",
         options=options(linear="Linear", non_linear="Non-linear", categorised="Categorised",
                         dichotomised="Dichotomised")),
))

SAMPLE_SIZE = Section("sample_size", "Sample size", joined=True, items=(
    Item("sample_size_rationale", "How the size was justified", Kind.TEXT,
         "Any calculation or rule of thumb that the authors give."),
    *beside(
        Item("epp_override", "Events per parameter (EPP)", Kind.NUMBER,
             "Computed from the development sample and the candidate parameters. Answer only to override that, "
             "as when the analysis counts assessments and not people.", only=DEVELOPMENT, optional=True),
        Item("epp_reason", "Reason for the override", Kind.TEXT, "Why the computed EPP does not fit this study.",
             takes_states=False),
    ),
))

SAMPLES = Section(
    "samples", "Samples", row_key=("sample_role", "sample_subgroup"), row_name="sample",
    help="One row for each set of people that the model was fitted to or tested in.", items=(
    Item("sample_role", "Role", Kind.CHOICE,
         "A random split is an internal test. A split by time or place is external.",
         options=SAMPLE_ROLES, takes_states=False, aliases=("Sample", "Set", "Data set")),
    Item("sample_subgroup", "Subgroup", Kind.TEXT, "Empty for the whole sample. Otherwise the paper’s word: Women.",
         optional=True, takes_states=False),
    Item("sample_cohort", "Cohort", Kind.TEXT, "Its name or acronym, so that reuse across studies can be seen.",
         optional=True, in_view=True),
    Item("sample_participants", "Participants", Kind.COUNT, "The number analysed.",
         aliases=("N", "Patients", "Sample size")),
    Item("sample_events", "Events", Kind.COUNT,
         "How many of them had the outcome. Not applicable to a continuous outcome."),
))

MISSING = Section("missing", "Missing data", items=(
    Item("missing_amount", "How much was missing", Kind.PROSE,
         "For predictors and for the outcome, including loss to follow-up."),
    Item("missing_handling", "How it was handled", Kind.CHOICES,
         "Leaving out people with missing values is a complete-case analysis. Filling in the mean is single "
         "imputation.",
         options=options(none_missing="None was missing", complete_case="Complete cases",
                         single_imputation="Single imputation", multiple_imputation="Multiple imputation",
                         other="Other")),
    Item("missing_detail", "About the handling", Kind.TEXT, "Such as the imputation model and number of imputations.",
         optional=True),
))

MODELLING = Section("development", "Development", only=DEVELOPMENT, items=(
    Item("method", "Modelling method", Kind.CHOICE,
         "For the final model. Lasso, ridge and elastic net are regression: record the penalty under shrinkage.",
         options=options(logistic="Logistic", cox="Cox", linear="Linear", other_regression="Other regression",
                         machine_learning="Machine learning", other="Other")),
    Item("method_detail", "About the method", Kind.PROSE,
         "The algorithm’s name and tuning, and any others that were tried.", optional=True),
    Item("assumptions", "Assumptions checked", Kind.TEXT,
         "Such as linearity or proportional hazards, and what was found."),
    Item("selection_before", "Selection before modelling", Kind.CHOICES,
         "How candidates reached the multivariable model. Univariable means by each one’s own association with "
         "the outcome.",
         options=options(none="All entered", prior_knowledge="Prior knowledge", univariable="Univariable analysis",
                         other="Other")),
    Item("selection_during", "Selection during modelling", Kind.CHOICE,
         "How predictors were kept or dropped within the multivariable model.",
         options=options(none="All kept", backward="Backward", forward="Forward", stepwise="Both directions",
                         penalised="By penalty", other="Other")),
    Item("selection_detail", "Selection criteria", Kind.TEXT, "Such as a P value threshold or the AIC.", optional=True),
    Item("shrinkage", "Shrinkage", Kind.CHOICE,
         "Uniform multiplies every coefficient by one factor. Penalised covers lasso, ridge and elastic net.",
         options=options(none="None", uniform="Uniform", penalised="Penalised", other="Other")),
))

EVALUATION = Section("evaluation", "Evaluation", items=(
    Item("internal_validation", "Internal validation", Kind.CHOICES,
         "Testing within the data that the model came from. Leave-one-out is cross-validation.",
         options=options(none="None", random_split="Random split", cross_validation="Cross-validation",
                         bootstrap="Bootstrap", other="Other")),
    Item("external_validation", "External validation", Kind.CHOICES,
         "How these data differ from the development data.", only=VALIDATION,
         options=options(temporal="Temporal", geographical="Geographical", other_setting="Other setting",
                         other_study="Separate study")),
    Item("validation_detail", "About the validation", Kind.PROSE,
         "Such as the folds, resamples or split, and whether selection was repeated in each.", optional=True),
    Item("updating", "Model updating", Kind.CHOICE,
         "Recalibrating changes only the intercept or slope. Revising refits weights or adds predictors.",
         only=VALIDATION, options=options(none="None", recalibrated="Recalibrated", revised="Revised")),
))

REPORTING = Section("reporting", "Performance", items=(
    Item("calibration_reported", "Calibration", Kind.CHOICE,
         "Whether the paper shows how well predicted values agree with observed ones.", options=REPORTED),
    Item("discrimination_reported", "Discrimination", Kind.CHOICE,
         "Whether it gives a C-statistic, AUC or D statistic. Sensitivity and specificity do not count.",
         options=REPORTED),
    Item("other_performance", "Other findings on performance", Kind.PROSE,
         "What fits no row below, such as risk groups or a comparison of survival curves.", optional=True),
))

PERFORMANCE = Section(
    "performance", "Performance measures", row_name="measure", joined=True,
    row_key=("measure", "measure_name", "measure_stage", "measure_sample", "measure_subgroup", "measure_horizon",
             "measure_threshold", "measure_algorithm"),
    help="One row for each figure. Give percentages as proportions: 89% is 0.89.", items=(
    Item("measure", "Measure", Kind.CHOICE, "Choose Other for one that is not listed, and name it.",
         options=MEASURE_OPTIONS, takes_states=False,
         aliases=("Metric", "Statistic")),
    Item("measure_name", "Name", Kind.TEXT, "As the paper names it.", when=Condition("measure", ("other",)),
         takes_states=False),
    Item("measure_stage", "Validation", Kind.CHOICE,
         "Apparent is in the data used for fitting, uncorrected. Internal is by resampling or a random split.",
         options=options(apparent="Apparent", internal="Internal", external="External"), takes_states=False),
    Item("measure_sample", "Sample", Kind.CHOICE,
         "Which sample it comes from. Bootstrapping and cross-validation use the development sample.",
         options=SAMPLE_ROLES, takes_states=False),
    Item("measure_subgroup", "Subgroup", Kind.TEXT, "Only for a subgroup, named as in its sample’s row.",
         optional=True, takes_states=False),
    Item("measure_horizon", "Horizon", Kind.TEXT,
         "Only when the paper reports several. A number and the paper’s unit, such as 2 years.",
         optional=True, takes_states=False),
    Item("measure_threshold", "Threshold", Kind.TEXT, "The cut-off as printed, such as 35. Empty if none is given.",
         when=Condition("measure", tuple(
             code for code, measure in MEASURES.items()
             if measure.aspect in (Aspect.CLASSIFICATION, Aspect.UTILITY, Aspect.OTHER)
         )), optional=True, takes_states=False, aliases=("Cut-off", "Cut-point")),
    Item("measure_algorithm", "Comparison algorithm", Kind.TEXT,
         "Empty for the model itself. Otherwise the paper’s name for an algorithm tried only for comparison.",
         optional=True, takes_states=False, aliases=("Algorithm", "Model", "Method", "Classifier")),
    *beside(
        Item("measure_value", "Value", Kind.NUMBER, "With every digit printed. A percentage as a proportion: 0.89.",
             when=Condition("measure", tuple(code for code in MEASURES if code != "calibration_plot")),
             aliases=("Estimate",)),
        Item("measure_lower", "CI lower", Kind.NUMBER, "The lower confidence limit.", in_view=True, part=Beside.LOWER),
        Item("measure_upper", "CI upper", Kind.NUMBER, "The upper confidence limit.", in_view=True, part=Beside.UPPER),
        Item("measure_level", "CI level (%)", Kind.NUMBER, "Empty means 95.", part=Beside.LEVEL),
        Item("measure_se", "SE", Kind.NUMBER, "The standard error, if it is printed.", part=Beside.SE),
    ),
    Item("measure_corrected", "Optimism-corrected", Kind.CHOICE,
         "Yes if an estimate of optimism was subtracted, as after bootstrapping.",
         options=YES_NO, when=Condition("measure_stage", ("internal",))),
    Item("measure_detail", "Detail", Kind.TEXT, "Such as degrees of freedom and a P value, or what a plot shows.",
         optional=True, takes_states=False),
))

FINAL_MODEL = Section("final_model", "Final model", items=(
    Item("final_predictors", "Number of predictors in the final model", Kind.COUNT, "As the paper counts them."),
    Item("intercept", "Intercept", Kind.NUMBER, "On the scale of the coefficients. Not applicable to a Cox model.",
         only=DEVELOPMENT, aliases=("Constant",)),
    *beside(
        Item("baseline_survival", "Baseline survival", Kind.NUMBER,
             "For a time-to-event model: the probability, from 0 to 1, of no event when the linear predictor is 0.",
             only=DEVELOPMENT, optional=True, is_proportion=True),
        Item("baseline_survival_time", "Time of the baseline survival", Kind.TEXT, "Such as 2 years."),
    ),
    Item("presentation", "Presentation", Kind.CHOICES,
         "Every form in which the model is offered. A formula needs all its weights.", only=DEVELOPMENT,
         options=options(formula="Formula", score="Score", nomogram="Nomogram", calculator="Calculator",
                         other="Other")),
    Item("usable", "Usable from the paper", Kind.CHOICE,
         "Whether a reader could make a prediction for a new person from what is published.",
         only=DEVELOPMENT, options=YES_NO),
))

PREDICTORS = Section(
    "predictors", "Predictors", row_key=("predictor", "predictor_partner", "predictor_level"), row_name="predictor",
    joined=True,
    help="One row for each predictor, or for each level that has its own weight. In a validation, list them only "
         "if no included study developed the model.", items=(
    Item("predictor", "Predictor", Kind.PREDICTOR, "Use the review’s name for it, if there is one.",
         takes_states=False,
         aliases=("Variable", "Factor", "Risk factor", "Covariate", "Term", "Feature", "Characteristic")),
    Item("predictor_status", "Status", Kind.CHOICE, "A candidate was considered but is not in the final model.",
         options=options(candidate="Candidate", final="Final")),
    Item("predictor_partner", "Interaction with", Kind.PREDICTOR,
         "Only for an interaction term: the predictor that the paper names second.",
         when=IS_FINAL, optional=True, takes_states=False),
    Item("predictor_level", "Level", Kind.TEXT, "The category or term that this weight belongs to, as printed.",
         when=IS_FINAL, optional=True, takes_states=False, aliases=("Category",)),
    Item("predictor_reference", "Reference", Kind.TEXT, "The category that this level is compared with.",
         when=IS_FINAL, optional=True),
    Item("predictor_unit", "Unit or coding", Kind.TEXT,
         "The instrument, unit or categories, and any transformation, such as a logarithm.",
         when=IS_FINAL, optional=True, aliases=("Unit", "Coding")),
    Item("predictor_centre", "Centred on", Kind.NUMBER, "What is subtracted before weighting, such as the mean.",
         when=IS_FINAL, optional=True, aliases=("Mean", "Centre", "Center")),
    Item("predictor_divisor", "Divided by", Kind.NUMBER, "The SD if it is standardised, or 10 for a weight per 10.",
         when=IS_FINAL, optional=True, aliases=("SD",)),
    *beside(
        Item("effect", "Estimate", Kind.NUMBER, "From the final model. Prefer the coefficient if a ratio is given too.",
             when=IS_FINAL),
        Item("effect_scale", "Scale", Kind.CHOICE, "What the estimate is. Needed whenever there is one.",
             options=(*EFFECT_SCALES, Option("points", "Points")), in_view=True, part=Beside.NAME),
        Item("effect_lower", "CI lower", Kind.NUMBER, "The lower confidence limit.", in_view=True, part=Beside.LOWER),
        Item("effect_upper", "CI upper", Kind.NUMBER, "The upper confidence limit.", in_view=True, part=Beside.UPPER),
        Item("effect_ci_scale", "CI scale", Kind.CHOICE,
             "Only if it differs, as when a coefficient is printed with the interval of its OR.",
             options=EFFECT_SCALES),
        Item("effect_level", "CI level (%)", Kind.NUMBER, "Empty means 95.", part=Beside.LEVEL),
        Item("effect_se", "SE", Kind.NUMBER, "The standard error, if it is printed.", part=Beside.SE),
        Item("effect_p", "P value", Kind.TEXT, "As printed, such as 0.01 or <0.001.", part=Beside.P),
    ),
))

INTERPRETATION = Section("interpretation", "Interpretation", items=(
    Item("intent", "Confirmatory or exploratory", Kind.CHOICE,
         "Confirmatory if the authors offer the model for use, and exploratory if they say it needs more research.",
         options=options(confirmatory="Confirmatory", exploratory="Exploratory")),
    Item("generalisability", "Generalisability", Kind.PROSE,
         "Whom the results should apply to, and how they compare with other studies."),
    Item("strengths_limits", "Strengths and limits", Kind.PROSE, "The main ones. Say which are your own view."),
    Item("clinical_utility", "Clinical utility", Kind.CHOICE,
         "Whether the benefit of acting on the model was assessed, as by a decision curve.",
         options=options(assessed="Assessed", not_assessed="Not assessed")),
    Item("clinical_utility_detail", "What was found", Kind.PROSE, "The method, the thresholds and the conclusion.",
         when=Condition("clinical_utility", ("assessed",))),
))

CHARMS = with_terms(Form("charms", "CHARMS", (
    STUDY, SOURCE, PARTICIPANTS, OUTCOME, CANDIDATES, SAMPLES, SAMPLE_SIZE, MISSING, MODELLING, EVALUATION, REPORTING,
    PERFORMANCE, FINAL_MODEL, PREDICTORS, INTERPRETATION,
)), TERMS)
# fmt: on
