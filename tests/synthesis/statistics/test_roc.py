from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import f, norm

from synthesis.statistics import roc
from synthesis.statistics.bivariate import fit
from tests.synthesis.statistics.test_bivariate import TABLES


@pytest.mark.parametrize(("region", "new_study"), [(roc.confidence_region, 0), (roc.prediction_region, 1)])
def test_a_region_is_a_closed_ellipse_in_the_logits(region, new_study):
    result = fit(TABLES)
    outline, sd1, sd2 = region(result), result.sd_sensitivity, result.sd_specificity
    between = np.array([[sd1**2, result.correlation * sd1 * sd2], [result.correlation * sd1 * sd2, sd2**2]])
    gaps = logit([(y, 1 - x) for x, y in outline]) - result.logits.means
    distances = (gaps @ np.linalg.inv(new_study * between + result.logits.covariance) * gaps).sum(axis=1)
    assert distances == pytest.approx(2 * f.ppf(0.95, 2, 4))
    assert outline[0] == outline[-1]


def test_two_studies_have_no_regions():
    assert roc.confidence_region(fit(TABLES[:2])) == roc.prediction_region(fit(TABLES[:2])) == []


def test_predictive_values_follow_bayes_rule():
    values = roc.predictive_values(fit([(80, 10, 20, 90)]), 0.1)
    assert (values.positive.estimate, values.negative.estimate) == pytest.approx((8 / 17, 81 / 83))
    half = norm.ppf(0.975) * (1 / 20 - 1 / 100 + 1 / 90 - 1 / 100) ** 0.5
    assert logit(astuple(values.negative)) == pytest.approx(logit(81 / 83) + np.array([0, -half, half]))


def test_a_perfect_sensitivity_leaves_doubt_about_a_negative_result():
    negative = roc.predictive_values(fit([(5, 10, 0, 90)]), 0.5).negative
    assert negative.estimate == 1
    assert negative.lower < 0.7


def test_a_test_that_is_never_positive_has_no_positive_predictive_value():
    assert roc.predictive_values(fit([(0, 0, 5, 90)]), 0.5).positive is None


@pytest.mark.parametrize("prevalence", [0, 1, 20, float("nan")])
def test_an_impossible_prevalence_is_refused(prevalence):
    with pytest.raises(ValueError, match="above 0 and below 1"):
        roc.predictive_values(fit([]), prevalence)


def test_subgroups_are_compared_on_each_measure_and_on_both():
    first, second = fit(TABLES), fit([(fn, fp, tp, tn) for tp, fp, fn, tn in TABLES])
    difference = roc.compare_subgroups({"Clinic": first, "Ward": second, "Home": fit(TABLES[:1])})
    gap = np.subtract(first.logits.means, second.logits.means)
    covariance = np.add(first.logits.covariance, second.logits.covariance)
    assert difference.joint.statistic == pytest.approx(gap @ np.linalg.solve(covariance, gap))
    assert difference.sensitivity.p == pytest.approx(2 * norm.sf(gap[0] / covariance[0, 0] ** 0.5))
    assert difference.specificity.p == pytest.approx(1, abs=1e-3)
    assert (difference.compared, difference.joint.df) == (("Clinic", "Ward"), 2)
    assert "Home" in difference.remarks[0]


def test_one_subgroup_is_not_tested():
    assert roc.compare_subgroups({"Clinic": fit(TABLES)}).joint is None
