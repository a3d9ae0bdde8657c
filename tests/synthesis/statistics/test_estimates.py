import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthesis.statistics.estimates import LeftOut, Reported, derive
from synthesis.statistics.measures import Measure, Z

C, OE = Measure.C_STATISTIC, Measure.OE_RATIO


def of(measure, **figures):
    return derive(measure, Reported(**figures))


@pytest.mark.parametrize("upper", [1, 1.02])
def test_a_ci_that_reaches_1_gives_way_to_the_counts(upper):
    counts = {"value": 0.97, "n_participants": 100, "n_events": 25}
    estimate = of(C, ci_lower=0.92, ci_upper=upper, **counts)
    assert estimate.se == of(C, **counts).se
    assert "reaches 1" in estimate.remarks[0]


def test_without_counts_the_other_limit_is_kept():
    estimate = of(C, value=0.97, ci_lower=0.92, ci_upper=1)
    assert estimate.ci.lower == pytest.approx(0.92)
    assert estimate.derivation == "From the lower limit of the 95% CI"


@pytest.mark.parametrize(
    ("measure", "figures", "cause", "plotted"),
    [
        (C, {"value": 1, "se": 0.01}, "no logit", 1),
        (C, {"value": 72, "se": 1}, "between 0 and 1", None),
        (C, {"value": 0.7, "n_participants": 90, "n_events": 0}, "no events", 0.7),
        (C, {"value": 0.7, "n_participants": 90, "n_events": 91}, "exceeds", 0.7),
        (C, {"value": 0.7, "ci_lower": 0.8, "ci_upper": 0.6}, "wrong order", 0.7),
        (OE, {"n_events": 0, "expected_events": 0}, "none were expected", None),
        (OE, {"observed_risk": 0.1, "expected_risk": 0.2}, "No standard error", 0.5),
        (Measure.SLOPE, {"se": 0.1}, "No calibration slope", None),
    ],
)
def test_a_row_that_cannot_be_pooled_says_why(measure, figures, cause, plotted):
    left_out = of(measure, **figures)
    assert cause in left_out.reason
    assert left_out.value == plotted


def test_zero_observed_events_get_half_an_event():
    estimate = of(OE, n_events=0, expected_events=3, n_participants=100)
    assert (estimate.value, estimate.se) == pytest.approx((0.5 / 3.5, math.sqrt(2 - 1 / 100.5)))
    assert estimate.departs


def test_an_se_rounded_to_0_gives_way_to_the_ci():
    estimate = of(Measure.SLOPE, value=0.9, se=0, ci_lower=0.8, ci_upper=1, ci_level=95)
    assert estimate.se == pytest.approx(0.1 / Z)
    assert estimate.remarks == ("The standard error is 0, so it was not used.",)


def test_an_estimate_outside_its_ci_is_used_and_flagged():
    assert "outside its own CI" in of(C, value=0.6, ci_lower=0.7, ci_upper=0.8).remarks[0]


FIGURE = st.none() | st.sampled_from([0, 1, 0.5, 2, 100, -1]) | st.floats(0, 1) | st.floats()


@settings(max_examples=400)
@given(st.sampled_from(Measure), st.builds(Reported, **dict.fromkeys(Reported.__struct_fields__, FIGURE)))
def test_any_figures_give_a_finite_estimate_or_a_reason(measure, reported):
    outcome = derive(measure, reported)
    if isinstance(outcome, LeftOut):
        assert outcome.reason
        assert math.isfinite(outcome.value or 0)
    else:
        assert all(map(math.isfinite, (outcome.y, outcome.se, *outcome.ci)))
        assert outcome.se > 0
