"""Quantiles and P values. scipy.special has them without the import time of scipy.stats."""

from scipy import special

from synthesis.statistics.measures import Z


def critical_value(df: int | None) -> float:
    """For a 95% interval: of t, or without degrees of freedom of the normal distribution."""
    return Z if df is None else float(special.stdtrit(df, 0.975))


def two_sided_p(statistic: float, df: int | None) -> float:
    return 2 * float(special.ndtr(-abs(statistic)) if df is None else special.stdtr(df, -abs(statistic)))


def chi_square_p(statistic: float, df: int) -> float:
    return float(special.chdtrc(df, statistic)) if df else 1.0


def chi_square_quantile(probability: float, df: int) -> float:
    return float(special.chdtri(df, 1 - probability))


def f_p(statistic: float, df: int, residual_df: int) -> float:
    return float(special.fdtrc(df, residual_df, statistic))
