import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from consensus.values import Source, State, Value
from tests.writeup.agreed import DEV, VAL, evaluation, extracted, review, study
from tests.writeup.reading import records
from writeup import performance

INTERNAL, EXTERNAL = "Internal validation: discrimination", "External validation: discrimination"
OTHER, PREDICTORS = "Other performance statistics", "Predictors in the final model"
NOT_REPORTED = Value(State.NOT_REPORTED)


def c(value, stage="internal", **more):
    return {"measure": "harrell_c", "measure_stage": stage, "measure_value": value, **more}


def table(*evaluations):
    return performance.table(review(study("Fiction 2020", *evaluations)))


def row(*evaluations):
    return records(table(*evaluations))[0]


@pytest.mark.parametrize(
    ("validations", "expected"),
    [
        ([], "Not applicable"),
        ([evaluation(VAL)], ""),
        ([evaluation(VAL, charms=extracted())], ""),
        ([evaluation(VAL, charms=extracted(discrimination_reported="yes"))], ""),
        ([evaluation(VAL, charms=extracted(discrimination_reported=NOT_REPORTED))], "Not reported"),
    ],
)
def test_empty_not_reported_and_not_applicable_differ(validations, expected):
    found = row(evaluation(charms=extracted()), *validations)
    assert (found[INTERNAL], found[EXTERNAL]) == ("", expected)


def test_an_agreed_validation_does_not_speak_for_one_that_is_not():
    north = evaluation(VAL, cohort="North", charms=extracted(discrimination_reported=NOT_REPORTED))
    assert row(north, evaluation(VAL, cohort="South"))[EXTERNAL] == "North: Not reported"


def test_a_validation_of_an_outside_model_names_it_and_has_no_internal_results():
    found = row(evaluation(VAL, "Old score", charms=extracted(c("0.70", "external"), final_predictors="5")))
    assert [found[key] for key in ("Model", PREDICTORS, INTERNAL, EXTERNAL)] == [
        "Old score", "5, not listed", "Not applicable", "Harrell’s C = 0.70",
    ]  # fmt: skip


def test_a_comparison_algorithm_is_not_taken_for_the_model():
    found = row(evaluation(charms=extracted(c("0.7"), c("0.9", measure_algorithm="Forest"))))
    assert found[INTERNAL] == "Internal: Harrell’s C = 0.7"
    assert found[OTHER] == "Forest (for comparison), Internal: Harrell’s C = 0.9"


def test_models_of_one_study_list_the_same_predictors_once():
    age = {"predictor": "Age", "predictor_status": "final"}
    rows = records(table(*(evaluation(DEV, f"M{number}", charms=extracted(age)) for number in range(14))))
    assert [each[PREDICTORS] for each in rows] == ["• Age", *["As for M0"] * 13]


@pytest.mark.parametrize("source", [Source.CALCULATED, Source.INFERRED, Source.AUTHORS])
def test_a_value_that_the_paper_does_not_print_is_marked_and_explained(source):
    found = table(evaluation(charms=extracted(c(Value(State.GIVEN, "0.7", note="By email.", source=source)))))
    assert records(found)[0][INTERNAL] == f"Internal: Harrell’s C = 0.7 [{source.label.lower()}]"
    assert found.notes[0].text == f"{source.label}. Value in Fiction 2020 (Dev): By email."


def test_a_value_under_correction_is_flagged():
    part = extracted(c("0.7"))
    part.reopened = {"measure_value"}
    assert row(evaluation(charms=part))[INTERNAL].endswith("0.7 [under correction]")


@seed(5)
@settings(max_examples=30)
@given(st.lists(st.from_regex(r"0\.[0-9]{1,8}", fullmatch=True), min_size=3, max_size=3))
def test_an_estimate_keeps_every_printed_digit(numbers):
    value, lower, upper = numbers
    part = extracted(c(value, "apparent", measure_lower=lower, measure_upper=upper, measure_level="90"))
    assert row(evaluation(charms=part))[INTERNAL] == f"Apparent: Harrell’s C = {value} (90% CI {lower} to {upper})"
