from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.values import State
from extraction.facts import Facts
from extraction.measures import Aspect
from extraction.remarks import derive
from studies.kinds import EvaluationKind
from tests.extraction.sheets import part_of, sample


def remarks(part, kind=EvaluationKind.DEVELOPMENT):
    return [remark.text for remark in derive(part, kind)]


def test_epp_is_shown_with_its_working():
    part = part_of(sample(235, 104), sample(205, 116, "internal"), candidate_parameters=8)
    assert Facts(part).epp.value == 13
    assert remarks(part) == ["Computed: EPP 13 (104 events ÷ 8 parameters)."]
    assert remarks(part, EvaluationKind.VALIDATION) == []


def test_a_round_epp_is_written_out():
    assert str(Facts(part_of(sample(900, 100), candidate_parameters=1)).epp) == "EPP 100 (100 events ÷ 1 parameter)"


def test_an_override_replaces_the_computed_epp():
    part = part_of(sample(188, 58), candidate_parameters=17, epp_override="4.29", epp_reason="Assessments")
    assert str(Facts(part).epp) == "EPP 4.29 (Assessments)"
    assert remarks(part) == ["Computed: EPP 3.41 (58 events ÷ 17 parameters). The answer here replaces it."]


def test_a_continuous_outcome_has_no_epp():
    part = part_of(sample(387, 100), candidate_parameters=51, outcome_type="continuous", epp_override=2)
    assert Facts(part).epp is None
    assert remarks(part) == []


@pytest.mark.parametrize(
    "part",
    [
        part_of(sample(50, 20)),
        part_of(candidate_parameters=4),
        part_of(sample(50, 20), candidate_parameters=0),
        part_of(sample(50, 20), candidate_parameters=State.UNCLEAR),
        part_of(sample(50, State.NOT_REPORTED), candidate_parameters=4),
        part_of(sample(50, 20), candidate_parameters=4, epp_override=State.NOT_APPLICABLE),
        part_of(sample(50, 20, subgroup="Men"), sample(50, 30, subgroup="Women"), candidate_parameters=4),
    ],
)
def test_epp_is_never_guessed(part):
    assert Facts(part).epp is None


def test_epp_is_still_computed_when_the_paper_does_not_report_it():
    assert Facts(part_of(sample(50, 20), candidate_parameters=4, epp_override=State.NOT_REPORTED)).epp.value == 5


def test_the_whole_sample_comes_before_its_subgroups():
    men = sample(30, 10, subgroup="Men")
    assert Facts(part_of(men, sample(80, 25))).sample("development").non_events == 55
    assert Facts(part_of(men)).sample("development").participants == 30


@given(st.integers(1, 5000), st.sampled_from([10, 20]), st.integers(-3, 3))
def test_rounding_never_carries_epp_over_a_threshold(parameters, threshold, off):
    epp = Facts(part_of(sample(10**6, threshold * parameters + off), candidate_parameters=parameters)).epp
    assert (epp.value >= threshold) == (off >= 0)


def test_comparison_algorithms_are_not_the_models_own_results():
    own = {"measure": "mse", "measure_value": "20.50"}
    facts = Facts(part_of(own, own | {"measure_algorithm": "Ridge", "measure_value": "21.14"}))
    assert [str(row.estimate.value) for row in facts.measures_of(Aspect.OVERALL)] == ["20.50"]


def test_an_interval_is_95_percent_and_on_the_estimates_scale_unless_stated():
    (term,) = Facts(part_of({"predictor": "Age", "effect": "1.2", "effect_scale": "odds_ratio"})).terms
    assert (term.ci_scale, term.estimate.level, term.estimate.value) == ("odds_ratio", 95, Decimal("1.2"))
