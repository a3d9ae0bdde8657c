import csv
from collections import Counter

import pytest

from consensus.agreed import agreed_data
from consensus.instrument import INSTRUMENTS
from consensus.values import BLANK, Settled, Source, State, display, plain
from extraction.facts import Facts
from extraction.measures import Aspect
from probast.appraisal import Appraisal
from probast.definition import PROBAST
from reviewapp.examples.relapse import add_relapse_review
from screening.flow_counting import flow_of
from tests.cast import person
from writeup import set_aside


@pytest.fixture
def review(db):
    return add_relapse_review(person("Lead"))


@pytest.fixture
def evaluations(review):
    return {(study.label, each.kind): each for study in agreed_data(review).studies for each in study.evaluations}


def facts_of(evaluation):
    return Facts(evaluation.forms["charms"].values)


def test_the_example_has_the_reviews_studies_reports_and_models(review, evaluations):
    assert (review.slug, review.example) == ("depression-relapse", "depression-relapse")
    assert "10.1002/14651858.CD013491.pub2" in review.source
    assert all(text for _, text in review.picots())
    assert (review.studies.count(), review.reports.count(), review.prediction_models.count()) == (11, 50, 10)
    assert Counter(kind for _, kind in evaluations) == {"development": 10, "validation": 4}
    assert evaluations["Van Loo 2020", "validation"].model_id == evaluations["Van Loo 2018", "development"].model_id
    data = agreed_data(review)
    assert data.left_out("charms") == data.left_out("probast") == []


def test_every_rating_equals_the_published_one_and_no_other_is_stored(evaluations, shared):
    found = {}
    for (label, kind), evaluation in evaluations.items():
        cells = plain(evaluation.forms["probast"].values)
        for key, value in cells.items():
            if (item := PROBAST.items[key]).options:
                name = item.number or key.upper().replace("_ROB", " risk of bias").replace("_APP", " applicability")
                is_marked = value.source is Source.INFERRED and "Model-labelled" in value.note
                found[label, kind.label, name] = (display(item, value), is_marked)
        appraisal = Appraisal(PROBAST)
        for aspect, item in appraisal.overrides.items():
            found[label, kind.label, item.label] = (appraisal.overall(aspect, kind, cells).derived.label, False)
    with (shared / "data/relapse-review/probast.csv").open(encoding="utf-8") as file:
        assert found == {
            (row["study"], row["type"], row["item"]): (row["value"], row["basis"].startswith("most likely"))
            for row in csv.DictReader(file)
        }


def test_klein_2018_has_its_published_figures(evaluations):
    development, validation = (facts_of(evaluations["Klein 2018", kind]) for kind in ("development", "validation"))
    samples = [(each.participants, each.events) for facts in (development, validation) for each in facts.samples]
    assert samples == [(235, 104), (205, 116)]
    assert (development.parameters, development.epp.value) == (8, 13)
    results = [
        (row.measure.code, row.stage, str(row.estimate.value))
        for aspect in (Aspect.DISCRIMINATION, Aspect.CALIBRATION)
        for facts in (development, validation)
        for row in facts.measures_of(aspect)
    ]
    assert results == [
        ("harrell_c", "internal", "0.56"),
        ("harrell_c", "external", "0.59"),
        ("calibration_slope", "internal", "0.81"),
        ("calibration_slope", "external", "0.56"),
    ]


def test_epp_and_predictors_add_up_to_what_the_review_reports(review, evaluations):
    developed = {label: facts_of(each) for (label, kind), each in evaluations.items() if kind == "development"}
    epps = {label: str(facts.epp.value) for label, facts in developed.items() if facts.epp}
    assert epps == {"Johansson 2015": "7.75", "Judd 2016": "4.29", "Klein 2018": "13"}
    models_with = Counter()
    for facts in developed.values():
        final = [term for term in facts.terms if term.final]
        assert len(final) == facts.answers["final_predictors"].number
        models_with.update({term.predictor for term in final})
    reported = {"Previous episodes": 6, "Childhood maltreatment": 4, "Comorbid anxiety": 3, "Age at onset": 2}
    assert {name: models_with[name] for name in reported} == reported
    assert set(models_with) <= set(review.predictors.values_list("name", flat=True))


def test_gaps_stay_apart_from_what_a_study_did_not_report(evaluations):
    answers = facts_of(evaluations["Berlanga 1999", "development"]).answers
    assert answers["missing_handling"].state is State.NOT_REPORTED
    assert answers["missing_handling"].settled is Settled.IMPORTED
    assert "missing_amount" not in answers


def test_the_one_value_that_fails_a_check_is_kept_as_reported_with_a_note(evaluations):
    flagged = [
        (label, part.values[problem.row].get(problem.item, BLANK))
        for (label, kind), evaluation in evaluations.items()
        for key, part in evaluation.forms.items()
        for problem in INSTRUMENTS[key].check(part.values, kind)
    ]
    assert [(label, value.text, bool(value.note)) for label, value in flagged] == [("Johansson 2015", "2.97", True)]


def test_a_second_lead_gets_a_copy_of_their_own(review):
    other = add_relapse_review(person("Other"))
    assert other.slug != review.slug
    assert other.studies.count() == review.studies.count()


def test_its_diagram_has_the_published_counts(review):
    flow = flow_of(review)
    (arm,) = flow.arms
    assert [*arm.sources.values(), arm.duplicates, arm.screened, arm.assessed] == [7964, 1, 2599, 5366, 50]
    assert arm.reasons == {"Wrong study design": 30, "Wrong population": 7}
    assert (arm.awaiting, flow.reports, flow.studies) == (1, 12, 11)
    assert (arm.records_waiting, arm.reports_waiting, flow.by_hand.sought, flow.warnings) == (0, 0, 0, [])


def test_its_excluded_and_awaiting_studies_are_listed_as_imported(review):
    excluded = {each.label: each for each in set_aside.excluded(review).reports}
    assert len(excluded) == 37
    assert {each.how for each in excluded.values()} == {"Imported"}
    assert "NESDA" in excluded["Hardeveld 2013a"].citation
    assert excluded["Chekroud 2016"][2:4] == ("Wrong population", "Participants were not in remission.")
    assert [each.label for each in set_aside.awaiting(review).reports] == ["Trivedi 2016"]
