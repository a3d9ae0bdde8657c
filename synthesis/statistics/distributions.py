"""Quantiles and P values.

Importing scipy.special would take a third of the time of the command `pool`. What plain pooling needs has whole
degrees of freedom, and so is a finite sum: Abramowitz and Stegun, 26.4.4-5 and 26.7.3-4.
"""

import math
from functools import lru_cache

import numpy as np

from synthesis.statistics.measures import Z
from synthesis.statistics.roots import root


@lru_cache
def critical_value(df: int | None) -> float:
    """For a 95% interval: of t, or without degrees of freedom of the normal distribution."""
    return Z if df is None else root(lambda t: 0.95 - _t_within(t, df), Z, 13)


def chi_square_p(statistic: float, df: int) -> float:
    half = statistic / 2
    if not df or half <= 0:
        return 1.0
    first = df % 2 / 2
    powers = np.arange(first, df / 2)
    log_factorials = math.lgamma(first + 1) + np.log(np.where(powers > first, powers, 1)).cumsum()
    series = float(np.exp(powers * math.log(half) - half - log_factorials).sum())
    return min(1.0, series + df % 2 * math.erfc(math.sqrt(half)))


@lru_cache
def chi_square_quantile(probability: float, df: int) -> float:
    """For probabilities up to 0.99."""
    return root(lambda statistic: chi_square_p(statistic, df) - (1 - probability), 0, df + 5 * math.sqrt(2 * df))


def two_sided_p(statistic: float, df: int | None) -> float:
    return chi_square_p(statistic**2, 1) if df is None else f_p(statistic**2, 1, df)


def f_p(statistic: float, df: int, residual_df: int) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(df, residual_df, statistic))


def _t_within(t: float, df: int) -> float:
    """The probability between −t and t."""
    angle = math.atan(t / math.sqrt(df))
    powers = np.arange(df % 2 + 2, df - 1, 2)
    series = math.sin(angle) * (1 + float(((powers - 1) / powers * math.cos(angle) ** 2).cumprod().sum()))
    return 2 / math.pi * (angle + (df > 1) * math.cos(angle) * series) if df % 2 else series
