import json
import math
from collections import namedtuple

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthesis.statistics.funnel import Variant, asymmetry
from synthesis.statistics.influence import leave_one_out
from synthesis.statistics.measures import Measure, Method
from synthesis.statistics.pooling import pool
from synthesis.statistics.regression import meta_regression, subgroups

Effect = namedtuple("Effect", "y se")
SLOPE = Measure.SLOPE
SIX = list(map(Effect, [0.6, 0.9, 1.3, 0.8, 1.1, 0.4], [0.1, 0.2, 0.15, 0.05, 0.3, 0.12]))
EFFECTS = st.builds(Effect, st.floats(-15, 15) | st.just(1.0), st.floats(-8, 8).map(lambda power: 10**power))


def test_identical_estimates_keep_their_own_uncertainty():
    pooled = pool([Effect(0.9, 0.2)] * 4, SLOPE)
    assert pooled.ci == pytest.approx((0.9 - 0.3182446, 0.9 + 0.3182446))
    assert "identical" in pooled.remarks[0]


def test_an_interval_narrower_than_walds_is_kept_and_walds_is_given_beside_it():
    estimates = [Effect(y, 0.2) for y in (0.89, 0.9, 0.9, 0.91)]
    pooled = pool(estimates, SLOPE)
    assert pooled.ci.upper < 0.92
    assert "0.704 to 1.096" in pooled.remarks[0]
    assert not any("Wald" in remark for remark in pool(estimates, SLOPE, Method.WALD).remarks)


@pytest.mark.parametrize(("k", "words"), [(1, "nothing is pooled"), (2, "no prediction interval")])
def test_fewer_than_three_estimates_have_no_prediction_interval_and_say_so(k, words):
    pooled = pool(SIX[:k], SLOPE)
    assert pooled.prediction is None
    assert words in pooled.remarks[0]
    assert leave_one_out(SIX[:k], SLOPE) == ()


@given(st.lists(st.builds(Effect, st.floats(-5, 5), st.floats(-3, 1).map(lambda x: 10**x)), min_size=2, max_size=8))
def test_no_other_tau2_is_more_likely(estimates):
    y, se = np.array(estimates).T
    w = 1 / (se**2 + np.array([pool(estimates, SLOPE).tau2, 0, *np.geomspace(1e-7, 1e3, 2000)])[:, None])
    residuals = y - (w @ y / w.sum(axis=1))[:, None]
    likelihood = np.log(w).sum(axis=1) - np.log(w.sum(axis=1)) - (w * residuals**2).sum(axis=1)
    assert likelihood[0] >= likelihood.max() - 1e-8


def test_a_likelihood_with_two_maxima_is_pointed_out():
    pooled = pool([Effect(1, 0.01), Effect(1, 0.01), Effect(4, 0.5)], SLOPE)
    assert pooled.tau2 > 1
    assert any("more than one maximum" in remark for remark in pooled.remarks)


@pytest.mark.filterwarnings("error")
@given(st.lists(EFFECTS, min_size=1, max_size=7), st.sampled_from(Measure), st.sampled_from(Method))
def test_every_result_is_finite(estimates, measure, method):
    levels = ["ab"[at % 2] for at in range(len(estimates))]
    results = [
        pool(estimates, measure, method),
        leave_one_out(estimates, measure, method),
        meta_regression(estimates, {"Group": levels, "Order": range(len(levels))}, method),
        subgroups(estimates, levels, measure, method),
        *(asymmetry(estimates, variant, method) for variant in Variant),
    ]
    assert json.dumps(msgspec.to_builtins(results), allow_nan=False)
    assert math.fsum(results[0].weights) == pytest.approx(100)


@pytest.mark.parametrize(
    ("moderators", "cause"),
    [
        ({"Age": [60] * 6}, "“Age” is the same"),
        ({"Age": [1, 2, 3, 4, 5, 7], "Months": [12, 24, 36, 48, 60, 84]}, "“Months” follows from"),
        ({"Country": list("abcdef")}, "too few for 6 coefficients"),
        ({"Age": [1, 2, None, None, None, math.nan]}, "needs 3 estimates with a value, and has 2"),
    ],
)
def test_a_regression_that_cannot_be_fitted_says_why(moderators, cause):
    assert cause in meta_regression(SIX, moderators).reason


def test_a_moderators_units_do_not_change_its_test():
    years = [1, 2, 3, 5, 8, 9]
    plain, shifted = (meta_regression(SIX, {"Time": each}) for each in (years, [1e12 + 1e6 * x for x in years]))
    assert shifted.coefficients[1].test.p == pytest.approx(plain.coefficients[1].test.p)


def test_subgroups_account_for_every_estimate():
    result = subgroups(SIX, ["a", "a", "b", None, "a", "b"], SLOPE, minimum=3)
    assert [(each.members, bool(each.pooled)) for each in result.groups] == [((0, 1, 4), True), ((2, 5), False)]
    assert (result.missing, result.between, len(result.remarks)) == ((3,), None, 3)


def test_asymmetry_needs_standard_errors_and_estimates_that_differ():
    assert "all the same" in asymmetry([each._replace(se=0.1) for each in SIX]).reason
    assert "no scatter" in asymmetry([each._replace(y=0.7) for each in SIX]).reason


def test_heterogeneous_estimates_are_not_said_to_agree():
    pooled = pool([Effect(0.5, 0.01), Effect(1.5, 0.01), *[Effect(1, 0.9)] * 12], SLOPE)
    assert pooled.i2 > 90
    assert pooled.remarks[0].startswith("The estimates differ, but by less than τ²")
