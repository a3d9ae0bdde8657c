"""Quantiles and P values, from scipy.special, since scipy.stats takes a second to import."""

from scipy.special import chdtrc, chdtri, fdtrc, stdtrit

from synthesis.statistics.measures import Z


def critical_value(df: int | None) -> float:
    """For a 95% interval: of t, or without degrees of freedom of the normal distribution."""
    return Z if df is None else float(stdtrit(df, 0.975))


def chi_square_p(statistic: float, df: int) -> float:
    return float(chdtrc(df, statistic)) if df and statistic > 0 else 1.0


def chi_square_quantile(probability: float, df: int) -> float:
    return float(chdtri(df, 1 - probability))


def two_sided_p(statistic: float, df: int | None) -> float:
    return chi_square_p(statistic**2, 1) if df is None else f_p(statistic**2, 1, df)


def f_p(statistic: float, df: int, residual_df: int) -> float:
    return float(fdtrc(df, residual_df, statistic))
