import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from consensus.values import State
from extraction.charms import CHARMS
from extraction.checks import check
from extraction.remarks import derive
from studies.kinds import OF_MODELS, EvaluationKind
from tests.extraction.sheets import any_part, part_of, printed, sample


def problems(*rows, **answers):
    return list(check(part_of(*rows, **answers), EvaluationKind.DEVELOPMENT))


def flagged(*rows, **answers):
    return [problem.item for problem in problems(*rows, **answers)]


def result(measure, value, **more):
    return {"measure": measure, "measure_value": value} | {f"measure_{key}": each for key, each in more.items()}


def term(scale, value, **more):
    return {"effect_scale": scale, "effect": value} | {f"effect_{key}": each for key, each in more.items()}


@pytest.mark.parametrize(
    ("row", "item"),
    [
        (sample(40, 41), "sample_events"),
        (sample(0, 0), "sample_participants"),
        (result("c_statistic", "1.2", lower="0.6", upper="0.8"), "measure_value"),
        (result("harrell_c", "0.98", upper="1.02"), "measure_upper"),
        (result("r2_mcfadden", "2.97"), "measure_value"),
        (result("rmse", "-1"), "measure_value"),
        (result("c_statistic", "0.77", lower="0.69", upper="0.76"), "measure_value"),
        (result("c_statistic", "0.60", lower="0.69"), "measure_value"),
        (result("c_statistic", "0.72", lower="0.76", upper="0.69"), "measure_lower"),
        (result("c_statistic", "0.72", se="-0.01"), "measure_se"),
        (result("c_statistic", "0.72", level="0.95"), "measure_level"),
        (result("c_statistic", "0.72", level="100"), "measure_level"),
        (result("c_statistic", "0.72", stage="external", sample="internal"), "measure_sample"),
        (term("odds_ratio", "-2.14"), "effect"),
        (term("hazard_ratio", "0", lower="-1", ci_scale="coefficient"), "effect"),
        (term("odds_ratio", "1.2", lower="-0.1", upper="2"), "effect_lower"),
        (term("coefficient", "-2.14", lower="0.02", upper="0.64"), "effect"),
        (term("coefficient", "0.5", lower="0.02", upper="0.64", ci_scale="odds_ratio"), "effect"),
        (term("coefficient", "99999999999", upper="2", ci_scale="odds_ratio"), "effect"),
        ({"effect": "1.2"}, "effect_scale"),
        ({"predictor_divisor": "0.0"}, "predictor_divisor"),
    ],
)
def test_an_impossible_row_is_flagged_once_and_can_be_kept_as_reported(row, item):
    assert [(problem.item, problem.excusable) for problem in problems(row)] == [(item, True)]


@pytest.mark.parametrize(
    "row",
    [
        sample(40, 40),
        sample(State.NOT_REPORTED, 41),
        result("r2", "-0.05"),
        result("calibration_slope", "-0.2"),
        result("c_statistic", "0.764", lower="0.69", upper="0.76"),
        result("c_statistic", State.UNCLEAR, lower="0.69", upper="0.76"),
        result("a_measure_the_review_added", "250"),
        term("odds_ratio", "0.02", lower="0.00", upper="0.4"),
        term("coefficient", "-2.14", lower="0.02", upper="0.64", ci_scale="odds_ratio"),
        term("coefficient", "1.19", lower="1.55", upper="7.06", ci_scale="odds_ratio"),
    ],
)
def test_a_possible_row_passes(row):
    assert problems(row) == []


def test_a_percentage_is_answered_with_its_proportion():
    (problem,) = problems(result("sensitivity", "80.8"))
    assert problem.message == "Sensitivity must be from 0 to 1. If this is 80.8%, enter 0.808."


def test_counts_of_predictors_must_fit_together():
    assert flagged(candidate_predictors=9, candidate_parameters=8) == ["candidate_parameters"]
    assert flagged(candidate_predictors=4, final_predictors=5) == ["final_predictors"]
    assert flagged(candidate_predictors=4, candidate_parameters=6, final_predictors=5) == []


def test_plain_numbers_keep_to_their_range():
    assert flagged(female_percent=101, baseline_survival=95, age_mean="46.8") == ["female_percent", "baseline_survival"]


def test_a_note_cannot_excuse_the_reviewers_own_slips():
    found = problems(epp_override="4.29", internal_validation="none bootstrap")
    assert {problem.item: problem.excusable for problem in found} == {"epp_reason": False, "internal_validation": False}
    assert flagged(epp_override="4.29", epp_reason="Assessments", internal_validation="none") == []
    assert flagged(epp_override=State.UNCLEAR) == []


@given(st.lists(printed(0, 1), min_size=3, max_size=3))
def test_a_c_statistic_within_its_interval_always_passes(numbers):
    lower, value, upper = sorted(numbers)
    assert problems(result("c_statistic", value, lower=lower, upper=upper)) == []


@given(st.floats(-2, 4), st.floats(0.0001, 1), st.integers(1, 4), st.integers(1, 4))
def test_a_true_interval_passes_on_either_scale_however_it_is_rounded(beta, margin, places, ci_places):
    limits = {"lower": beta - margin, "upper": beta + margin}
    as_logs = {end: f"{limit:.{ci_places}f}" for end, limit in limits.items()}
    as_ratios = {end: f"{math.exp(limit):.{ci_places}f}" for end, limit in limits.items()}
    assert problems(term("coefficient", f"{beta:.{places}f}", ci_scale="odds_ratio", **as_ratios)) == []
    assert problems(term("hazard_ratio", f"{math.exp(beta):.{places}f}", ci_scale="coefficient", **as_logs)) == []


@settings(max_examples=60)
@given(any_part, st.sampled_from([*OF_MODELS, None]))
def test_rules_cope_with_any_answers_and_point_at_real_items(part, kind):
    for found in [*check(part, kind), *derive(part, kind)]:
        assert CHARMS.section_of[found.item].key == found.row.section
        assert not found.row.slot or found.row in part


@pytest.mark.parametrize(
    ("row", "item"),
    [(sample(235, 104), "sample_role"), (result("c_statistic", "0.74", stage="apparent"), "measure_stage")],
)
def test_a_validation_flags_what_belongs_to_the_development(row, item):
    assert [problem.item for problem in check(part_of(row), EvaluationKind.VALIDATION)] == [item]
    assert flagged(row) == []


def test_no_epp_is_computed_from_more_events_than_participants():
    assert list(derive(part_of(sample(40, 41), candidate_parameters="4"), EvaluationKind.DEVELOPMENT)) == []
