"""What follows from a bivariate fit: regions in ROC space, predictive values, and differences between subgroups."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from synthesis.statistics.bivariate import Fit, Interval, Logits, from_logits
from synthesis.statistics.bivariate_likelihood import Array
from synthesis.statistics.distributions import chi_square_p

POINTS = 120


class Point(NamedTuple):
    """In ROC space: x, then y."""

    false_positive_rate: float
    sensitivity: float


@dataclass(frozen=True)
class PredictiveValues:
    prevalence: float
    positive: Interval | None
    negative: Interval | None


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: int
    p: float


@dataclass(frozen=True)
class Difference:
    """The tests are None unless two subgroups can be compared."""

    compared: tuple[str, ...]
    remarks: tuple[str, ...]
    joint: ChiSquare | None = None
    sensitivity: ChiSquare | None = None
    specificity: ChiSquare | None = None


def confidence_region(fit: Fit, points: int = POINTS) -> list[Point]:
    """The closed outline of the 95% region for the summary point. Empty unless the bivariate model was fitted."""
    return _outline(fit, np.zeros((2, 2)), points)


def prediction_region(fit: Fit, points: int = POINTS) -> list[Point]:
    """The same for the true sensitivity and specificity of a new study."""
    sds, correlation = np.array([fit.sd_sensitivity or 0, fit.sd_specificity or 0]), fit.correlation or 0
    return _outline(fit, np.outer(sds, sds) * [[1, correlation], [correlation, 1]], points)


def _outline(fit: Fit, between: Array, points: int) -> list[Point]:
    if not fit.bivariate or not fit.logits:
        return []
    df = fit.studies - 2
    radius = math.sqrt(df * (0.05 ** (-2 / df) - 1))  # The root of twice the 95% point of F(2, df).
    angles = np.linspace(0, 2 * math.pi, points, endpoint=False)
    offsets = radius * np.linalg.cholesky(between + fit.logits.covariance) @ [np.cos(angles), np.sin(angles)]
    sensitivity, specificity = offsets + np.array(fit.logits.means)[:, None]
    outline = list(map(Point, expit(-specificity).tolist(), expit(sensitivity).tolist()))
    return outline + outline[:1]


def predictive_values(fit: Fit, prevalence: float) -> PredictiveValues:
    """At a prevalence that is taken as known, given as a proportion."""
    if not 0 < prevalence < 1:
        raise ValueError("The prevalence must be above 0 and below 1.")
    if fit.logits:
        prior = float(logit(prevalence))
        positive, (negative, lower, upper) = (fit.logits.log_likelihood_ratio(positive=side) for side in (True, False))
        return PredictiveValues(
            prevalence,
            from_logits(prior + ratio for ratio in positive),
            from_logits(-prior - ratio for ratio in (negative, upper, lower)),
        )
    if not fit.sensitivity or not fit.specificity:
        return PredictiveValues(prevalence, None, None)
    return PredictiveValues(
        prevalence,
        _from_limits(prevalence, fit.sensitivity, fit.specificity),
        _from_limits(1 - prevalence, fit.specificity, fit.sensitivity),
    )


def _from_limits(share: float, own: Interval, other: Interval) -> Interval | None:
    """A predictive value rises with both measures, so their limits bound it. None if nobody gets that result."""
    values = []
    for right, other_right in ((own.estimate, other.estimate), (own.lower, other.lower), (own.upper, other.upper)):
        true, false = share * right, (1 - share) * (1 - other_right)
        if not true + false:
            return None
        values.append(true / (true + false))
    return Interval(*values)


def compare_subgroups(fits: Mapping[str, Fit]) -> Difference:
    """Wald tests that subgroups of different people, each with its own fit, share their summary logits."""
    logits = {name: fit.logits for name, fit in fits.items() if fit.bivariate and fit.logits}
    remarks = [
        f"“{name}” is not in the test, because the bivariate model could not be fitted to it."
        for name in fits
        if name not in logits
    ]
    if len(logits) < 2:
        return Difference((), (*remarks, "A test between subgroups needs two with a bivariate fit."))
    groups = list(logits.values())
    return Difference(tuple(logits), tuple(remarks), _wald(groups, [0, 1]), _wald(groups, [0]), _wald(groups, [1]))


def _wald(groups: list[Logits], measures: list[int]) -> ChiSquare:
    means = np.array([group.means for group in groups])[:, measures]
    weights = np.linalg.inv(np.array([group.covariance for group in groups])[:, measures][:, :, measures])
    gaps = means - np.linalg.solve(weights.sum(axis=0), np.einsum("gij,gj->i", weights, means))
    statistic, df = float(np.einsum("gi,gij,gj->", gaps, weights, gaps)), len(measures) * (len(groups) - 1)
    return ChiSquare(statistic, df, chi_square_p(statistic, df))
