"""QUADAS-2 (Whiting et al. 2011) as a form. The wording, and the questions' numbers, are Concord's."""

from consensus.definition import Form, Item, Option, Section
from probast.definition import Rating, Signal, applicability, judgement, question
from studies.kinds import EvaluationKind

_ANSWERS = tuple(Option(each.value, each.label) for each in (Signal.YES, Signal.NO, Rating.UNCLEAR))
_BLIND = ("blind", "masked", "unaware", "without knowledge")


def _question(number: str, label: str, guidance: str, *terms: str) -> Item:
    return question(number, label, guidance, options=_ANSWERS, terms=terms)


def _risk_of_bias(domain: str) -> tuple[Item, Item]:
    guidance = (
        "Low: nothing is likely to distort the test's measured accuracy. High: some flaw is likely to. Unclear: too "
        "little is reported to tell, and nothing points to High."
    )
    return judgement(f"{domain}_rob", "Risk of bias", guidance)


_PATIENTS = (
    _question(
        "1.1",
        "Was the sample of patients consecutive or random?",
        "Yes if all eligible patients in a period were enrolled, or a random sample of them. No if they were picked "
        "by convenience or at a clinician's discretion.",
        *("consecutive", "random", "convenience", "recruit"),
    ),
    _question(
        "1.2",
        "Did the study avoid a case-control design?",
        "Yes if patients were enrolled before their diagnosis was known. No if known cases were compared with a "
        "separate group without the condition, which flatters a test.",
        *("case-control", "controls", "healthy", "cross-sectional"),
    ),
    _question(
        "1.3",
        "Did the study avoid inappropriate exclusions?",
        "Yes if those excluded would not be tested in practice. No if patients who are hard to diagnose, or "
        "especially easy, were left out. Losses after enrolment belong to 4.4.",
        *("exclu", "eligib", "inclusion"),
    ),
    *_risk_of_bias("d1"),
    *applicability("d1", "Compare the patients, their earlier tests and the setting with the review's question."),
)

_INDEX_TEST = (
    _question(
        "2.1",
        "Was the index test read blind to the reference standard?",
        "Yes if it was always read first, or by someone who did not know the reference result. No if the reader "
        "knew it. It matters most where reading calls for judgement.",
        *_BLIND,
    ),
    _question(
        "2.2",
        "Was any threshold set in advance?",
        "Yes if the cut-off came from a protocol, the maker or earlier work, or the test has none. No if it was "
        "chosen because it did best in these data.",
        *("threshold", "cut-off", "cutoff", "Youden", "optimal"),
    ),
    *_risk_of_bias("d2"),
    *applicability("d2", "Compare the test, and how it was given and read, with the review's question."),
)

_REFERENCE = (
    _question(
        "3.1",
        "Is the reference standard likely to classify the condition correctly?",
        "Yes for the best accepted way of establishing the condition, properly applied. No if it is likely to "
        "misclassify many patients.",
        *("reference standard", "gold standard", "criterion", "confirmed"),
    ),
    _question(
        "3.2",
        "Was the reference standard read blind to the index test?",
        "Yes if those who applied it did not know the index test's result. No if they did, or if the index test "
        "formed part of it.",
        *_BLIND,
    ),
    *_risk_of_bias("d3"),
    *applicability("d3", "Compare the condition, as the reference standard defines it, with the review's question."),
)

_FLOW = (
    _question(
        "4.1",
        "Was the interval between index test and reference standard suitable?",
        "Yes if the condition is unlikely to have changed in between, by itself or through treatment. Agree on the "
        "longest acceptable interval for your review.",
        *("interval", "same day", "within", "delay"),
    ),
    _question(
        "4.2",
        "Did every patient have a reference standard?",
        "Yes if all did. No if only some were verified, above all if the index test decided who.",
        *("verif", "underwent", "completed"),
    ),
    _question(
        "4.3",
        "Did every patient have the same reference standard?",
        "Yes if one standard served all. No if it varied, such as biopsy after a positive test and follow-up after "
        "a negative one.",
        *("reference standard", "gold standard", "follow-up"),
    ),
    _question(
        "4.4",
        "Was every patient included in the analysis?",
        "Compare the number enrolled with the total of the 2×2 table. No if withdrawals, or missing or "
        "indeterminate results, were left out.",
        *("withdr", "indeterminate", "missing", "lost", "flow"),
    ),
    *_risk_of_bias("d4"),
)

QUADAS2 = Form(
    "quadas2",
    "QUADAS-2",
    (
        Section(
            "d1",
            "Domain 1: Patient selection",
            _PATIENTS,
            "Who was enrolled, and how. Yes always points to low risk of bias. Use Unclear only where the paper "
            "says too little.",
            shows_protocol=True,
        ),
        Section("d2", "Domain 2: Index test", _INDEX_TEST, "How the test was given and read.", shows_protocol=True),
        Section(
            "d3",
            "Domain 3: Reference standard",
            _REFERENCE,
            "How the condition was established.",
            shows_protocol=True,
        ),
        Section("d4", "Domain 4: Flow and timing", _FLOW, "Who had which test, when, and who was analysed."),
    ),
    kinds=(EvaluationKind.ACCURACY,),
)
