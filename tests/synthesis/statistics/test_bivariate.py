import json
from dataclasses import asdict, astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binom, binomtest, norm

from synthesis.statistics import bivariate, bivariate_search, roc
from synthesis.statistics.bivariate import fit
from synthesis.statistics.bivariate_likelihood import Likelihood

TABLES = [(40, 30, 10, 170), (18, 4, 22, 140), (55, 90, 3, 160), (30, 9, 4, 200), (12, 25, 9, 90), (70, 41, 25, 400)]
CORRECT = np.array([[4.0, 9, 0, 0], [20, 7, 15, 3]])
TOTAL = np.array([[10.0, 9, 6, 0], [25, 14, 15, 8]])
PARAMETERS = np.array([0.4, 1.1, 0.9, -0.5, 0.7])


def said(result, words):
    return any(words in remark for remark in result.remarks)


def exact(correct, total):
    return pytest.approx((correct / total, *binomtest(correct, total).proportion_ci()))


def test_quadrature_agrees_with_a_sum_over_a_fine_grid():
    u, step = np.linspace(-8, 8, 201, retstep=True)
    u1, u2 = u[:, None, None], u[None, :, None]
    mean1, mean2, l11, l21, l22 = PARAMETERS
    first = binom.pmf(CORRECT[0], TOTAL[0], expit(mean1 + l11 * u1))
    second = binom.pmf(CORRECT[1], TOTAL[1], expit(mean2 + l21 * u1 + l22 * u2))
    expected = np.log((first * second * norm.pdf(u1) * norm.pdf(u2)).sum(axis=(0, 1)) * step**2).sum()
    assert Likelihood(CORRECT, TOTAL, 21)(PARAMETERS[None])[0][0] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("nodes", [1, 2, 21])
def test_the_gradient_is_the_slope_of_the_likelihood(nodes):
    likelihood, shifts = Likelihood(CORRECT, TOTAL, nodes), 1e-5 * np.eye(5)
    slopes = (likelihood(PARAMETERS + shifts)[0] - likelihood(PARAMETERS - shifts)[0]) / 2e-5
    assert likelihood(PARAMETERS[None])[1][0] == pytest.approx(slopes, abs=1e-7)


def test_exchanging_the_groups_exchanges_sensitivity_and_specificity():
    result, mirrored = fit(TABLES), fit([table[::-1] for table in TABLES])
    assert astuple(mirrored.sensitivity) == pytest.approx(astuple(result.specificity))
    assert mirrored.sd_sensitivity == pytest.approx(result.sd_specificity)
    assert mirrored.positive_likelihood_ratio.upper == pytest.approx(1 / result.negative_likelihood_ratio.lower)


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ((1, None, 2, 3), "false positives is missing"),
        ((1, 2, -1, 3), "false negatives is not a whole number"),
        ((1.5, 2, 1, 3), "true positives is not a whole number"),
        ((1, 2, 1, float("nan")), "true negatives is not a whole number"),
        ((10**400, 2, 1, 3), "above the limit"),
        ((0, 0, 0, 0), "All four counts are 0"),
    ],
)
def test_a_faulty_table_is_left_out_with_its_reason(table, reason):
    result = fit([table, *TABLES], nodes=1)
    [left_out] = result.left_out
    assert (left_out.index, result.used) == (0, (1, 2, 3, 4, 5, 6))
    assert reason in left_out.reason
    assert result.sensitivity == fit(TABLES, nodes=1).sensitivity


@pytest.mark.parametrize("nodes", [0, 52])
def test_an_unusable_number_of_nodes_is_refused(nodes):
    with pytest.raises(ValueError, match="from 1 to 51"):
        fit(TABLES, nodes=nodes)


def test_no_tables_give_no_summary():
    assert fit([]).sensitivity is None
    assert said(fit([]), "No study")


def test_one_study_gives_its_own_figures():
    result = fit(TABLES[:1])
    assert astuple(result.sensitivity) == exact(40, 50)
    half = norm.ppf(0.975) * (1 / 40 - 1 / 50 + 1 / 30 - 1 / 200) ** 0.5
    assert astuple(result.positive_likelihood_ratio) == pytest.approx(0.8 / 0.15 * np.exp([0, -half, half]))
    assert said(result, "nothing is pooled")


def test_two_studies_that_agree_do_not_give_a_narrow_interval():
    result, half = fit(TABLES[:1] * 2), 12.7062 * (1 / 80 + 1 / 20) ** 0.5
    assert astuple(result.sensitivity) == pytest.approx(expit(np.log(4) + np.array([0, -half, half])), rel=1e-4)
    assert not result.bivariate
    assert said(result, "1 degree of freedom")


def test_identical_studies_lie_on_the_boundary_with_the_binomial_variance():
    result = fit(TABLES[:1] * 5)
    assert (result.on_boundary, result.sd_sensitivity, result.correlation) == (True, 0, None)
    assert result.logits.covariance[0][0] == pytest.approx(1 / 200 + 1 / 50, rel=1e-4)
    assert said(result, "limit of 0")
    assert said(result, "only 5 studies")


def test_a_sensitivity_that_is_always_perfect_gets_an_exact_interval():
    result = fit([(10, fp, 0, tn) for _, fp, _, tn in TABLES])
    assert astuple(result.sensitivity) == exact(60, 60)
    assert astuple(result.specificity) == pytest.approx(astuple(fit(TABLES).specificity), abs=0.005)
    assert result.diagnostic_odds_ratio is None
    assert said(result, "100% in every study")


def test_studies_at_opposite_extremes_count_once_each():
    result = fit([(50, 5, 0, 40), (60, 9, 0, 30), (0, 2, 70, 50)])
    assert astuple(result.sensitivity) == exact(2, 3)


def test_a_study_with_no_cases_still_informs_specificity():
    result = fit([*TABLES, (0, 200, 0, 100)])
    assert result.bivariate
    assert result.specificity.estimate < fit(TABLES).specificity.estimate - 0.03
    assert said(result, "towards specificity only")


def test_a_search_that_fails_falls_back_to_each_measure_alone(monkeypatch):
    def only_alone(correct, total, nodes):
        return bivariate_search.maximise(correct, total, nodes) if len(correct) == 1 else None

    monkeypatch.setattr(bivariate, "maximise", only_alone)
    result = fit(TABLES)
    assert result.sensitivity.lower < 0.75 < result.sensitivity.upper
    assert said(result, "did not converge")


def test_an_unfinished_search_gives_no_figure(monkeypatch):
    monkeypatch.setattr(bivariate_search, "MOST_STEPS", 0)
    result = fit(TABLES)
    assert (result.sensitivity, result.specificity, result.logits) == (None, None, None)


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 7, 60, 5000])] * 4), max_size=6), st.sampled_from([1, 21]))
def test_any_counts_give_finite_and_ordered_figures_or_a_reason(tables, nodes):
    result = fit(tables, nodes=nodes)
    values = roc.predictive_values(result, 0.2)
    json.dumps([asdict(result), roc.confidence_region(result), roc.prediction_region(result)], allow_nan=False)
    assert result.studies + len(result.left_out) == len(tables)
    assert result.bivariate or result.remarks
    for interval in filter(None, [result.sensitivity, result.specificity, values.positive, values.negative]):
        assert 0 <= interval.lower <= interval.estimate <= interval.upper <= 1


@pytest.mark.parametrize("nodes", [1, 21])
def test_the_fit_converges_when_the_measure_that_seems_to_vary_more_hardly_varies(nodes):
    result = fit([(29, 74, 13, 244), (17, 71, 7, 151), (25, 12, 4, 40)], nodes=nodes)
    assert (result.bivariate, result.correlation) == (True, 1)
    assert result.sd_sensitivity < 0.01 < result.sd_specificity
