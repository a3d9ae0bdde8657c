"""Fictional studies of one index test, with and without a database."""

from consensus.agreed_types import AgreedPart, AgreedReview
from consensus.choosing import choose_forms
from consensus.importing import import_agreed
from consensus.values import STUDY
from extraction.accuracy import ACCURACY
from probast.quadas2 import QUADAS2
from studies import outline
from studies.kinds import EvaluationKind
from synthesis.accuracy.changes import start_analysis
from synthesis.accuracy.results import Result
from synthesis.accuracy.spec import AccuracySpec
from tests.writeup import agreed

TEST = 7
COUNTS = [(40, 30, 10, 170), (22, 9, 14, 120), (61, 70, 5, 210), (18, 25, 8, 64), (35, 12, 15, 190), (50, 44, 3, 150)]


def table(cutoff, counts, subgroup=""):
    cells = {"cutoff": cutoff, "table_subgroup": subgroup} | dict(zip(("tp", "fp", "fn", "tn"), counts, strict=True))
    return {key: str(value) for key, value in cells.items() if value not in ("", None)}


def rated(risk):
    return agreed.values(QUADAS2, d1_rob=risk, d2_rob="low", d3_rob="low", d4_rob="low")


def sample(*tables, risk="low", cohort="", **answers):
    forms = {"accuracy": AgreedPart(agreed.values(ACCURACY, *tables, **answers))}
    forms |= {"quadas2": AgreedPart(rated(risk))} if risk else {}
    return agreed.evaluation(EvaluationKind.ACCURACY, "Mood-9", cohort, model_id=TEST, **forms)


def review_of(*samples):
    studies = [agreed.study(f"Fictional {2001 + place}", each) for place, each in enumerate(samples)]
    return AgreedReview("A fictional review", "", {"accuracy": ACCURACY, "quadas2": QUADAS2}, studies)


def result_of(*samples, **spec):
    return Result(review_of(*samples), AccuracySpec(TEST, **spec))


def add_study(review, by, label, *tables, test="Mood-9", risk="low", **answers):
    study = review.studies.create(label=label)
    (evaluation,) = outline.add(study, [(outline.test_named(review, test), EvaluationKind.ACCURACY, "")], by=by)
    values = agreed.values(ACCURACY, *tables, **answers)
    import_agreed(study, "accuracy", {STUDY: values, evaluation.pk: values}, by=by)
    import_agreed(study, "quadas2", {evaluation.pk: rated(risk)}, by=by)
    return evaluation


def saved_analysis(review, lead, counts=COUNTS):
    choose_forms(review, ["accuracy", "quadas2"], by=lead)
    for place, each in enumerate(counts):
        tp, fp, fn, tn = each
        tables = [table("10", each), table("12", (tp - 5, fp - 5, fn + 5, tn + 5)), table("10", (9, 5, 2, 40), "Women")]
        kind = ["clinical", "semi_structured"][place % 2]
        evaluation = add_study(review, lead, f"Fictional {2001 + place}", *tables[: 1 + place], reference_type=kind)
    return start_analysis(review, test=evaluation.model_id, by=lead)
