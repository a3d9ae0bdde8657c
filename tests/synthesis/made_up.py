"""Fictional validations, built without a database."""

from studies.codebook import Codebook
from synthesis.results import analyse
from synthesis.spec import Spec
from tests.writeup.agreed import VAL, evaluation, extracted, ratings, review, study

NO_VOCABULARY = Codebook([], [], [])


def result(value, measure="c_statistic", **more):
    cells = {"measure": measure, "measure_value": value, "measure_stage": "external", "measure_sample": "external"}
    return {key: text for key, text in (cells | {f"measure_{key}": text for key, text in more.items()}).items() if text}


def sample(participants=500, events=100, role="external", **more):
    cells = {"role": role, "participants": participants, "events": events, **more}
    return {f"sample_{key}": str(text) for key, text in cells.items() if text is not None}


def validation(*rows, model="Score", cohort="", rated=None, **answers):
    forms = {"charms": extracted(*rows, **{"outcome_name": "Relapse", "horizon": "2 years"} | answers)}
    return evaluation(VAL, model, cohort, **forms, **({"probast": ratings(d4_rob=rated)} if rated else {}))


def studies(*evaluations):
    return review(*(study(f"Study {number}", each) for number, each in enumerate(evaluations, 1)))


def plain(value, **answers):
    return validation(sample(), result(value), **answers)


def analysed(data, vocabulary=NO_VOCABULARY, **spec):
    return analyse(data, Spec(**spec), vocabulary)
