"""Tests of whether less precise studies give different results."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from synthesis.statistics import reml
from synthesis.statistics.measures import Method
from synthesis.statistics.regression import coefficient_test, standardised
from synthesis.statistics.reml import Data, Effect
from synthesis.statistics.results import Asymmetry, NotEstimable

ENOUGH = 10  # Sterne et al., BMJ 2011;343:d4002.


class Variant(StrEnum):
    EGGER = "egger"  # Weights 1/se², as metamisc's `fat` and metafor's regtest(model="lm").
    UNWEIGHTED = "unweighted"
    RANDOM_EFFECTS = "random-effects"  # The default of regtest, and the only one that `method` affects.


def asymmetry(
    estimates: Sequence[Effect], variant: Variant = Variant.EGGER, method: Method = Method.HARTUNG_KNAPP
) -> Asymmetry | NotEstimable:
    """Regresses the estimates on their standard errors."""
    if len(estimates) < 3:
        return NotEstimable("A test of asymmetry needs at least three estimates.")
    y, v, ones = Data.of(estimates)
    if math.isclose(v.min(), v.max(), rel_tol=1e-7):
        return NotEstimable("The standard errors are all the same, so asymmetry cannot be tested.")
    x, to_original = standardised(np.column_stack([ones, np.sqrt(v)]))
    if variant is Variant.RANDOM_EFFECTS:
        fit = reml.fit(Data(y, v, x))
    else:
        fit = reml.least_squares(Data(y, v if variant is Variant.EGGER else np.full_like(v, v.min()), x))
        method = Method.HARTUNG_KNAPP  # With τ² held at 0, that is the t test of ordinary regression.
    if fit.has_no_scatter:
        return NotEstimable("The estimates lie exactly on a line, so there is no scatter to test asymmetry against.")
    covariance, df = fit.inference(method)
    intercept, slope = (to_original @ fit.coefficients).tolist()
    remarks = ["Asymmetry can come from heterogeneity or chance, as well as from selective publication."]
    if len(estimates) < ENOUGH:
        remarks.insert(0, f"With fewer than {ENOUGH} estimates the test has too little power to be relied on.")
    test = coefficient_test(float(fit.coefficients[1]), math.sqrt(covariance[1, 1]), df)
    return Asymmetry(intercept=intercept, slope=slope, test=test, remarks=tuple(remarks))
