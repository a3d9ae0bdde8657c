"""The minimum sample size for developing a model of a binary outcome, as R's pmsampsize computes it.

Riley et al. 2019 (doi:10.1002/sim.7992), and 2021 (doi:10.1002/sim.8806) for starting from a C-statistic.
"""

from functools import lru_cache
from math import ceil, exp, expm1, log, log1p, sqrt
from statistics import NormalDist
from typing import NamedTuple

SHRINKAGE = 0.9
DEFAULT_NAGELKERKE = 0.15  # For when nothing is known of a model's performance.
_OPTIMISM = 0.05  # In Nagelkerke's R².
_MARGIN = 0.05  # Around the overall risk.

_NORMAL = NormalDist()
_STEP = 0.25
# The trapezoid rule, which converges geometrically for a smooth function under a normal density.
_GRID = [(index * _STEP, _NORMAL.pdf(index * _STEP) * _STEP) for index in range(-28, 29)]


class MinimumSize(NamedTuple):
    """The participants that each criterion asks for."""

    for_shrinkage: int
    for_optimism: int
    for_overall_risk: int

    @property
    def participants(self) -> int:
        return max(self)


def _null_log_likelihood(prevalence: float) -> float:
    return prevalence * log(prevalence) + (1 - prevalence) * log1p(-prevalence)


def max_cox_snell(prevalence: float) -> float:
    return -expm1(2 * _null_log_likelihood(prevalence))


def cox_snell_from_nagelkerke(nagelkerke: float, prevalence: float) -> float:
    """Rounded as pmsampsize rounds it, unless that leaves nothing."""
    r2 = nagelkerke * max_cox_snell(prevalence)
    return round(r2, 3) or r2


def _softplus(x: float) -> float:
    return max(x, 0) + log1p(exp(-abs(x)))


@lru_cache(maxsize=2048)
def cox_snell_from_c(c_statistic: float, prevalence: float) -> float:
    """Integrates what pmsampsize simulates: a linear predictor that is normal among events and among non-events."""
    if not 0.5 < c_statistic < 1:
        raise ValueError("A C-statistic implies an R² only if it is above 0.5 and below 1.")
    shift, odds = sqrt(2) * _NORMAL.inv_cdf(c_statistic), log(prevalence / (1 - prevalence))
    events = sum(weight * _softplus(-odds - shift * z - shift**2 / 2) for z, weight in _GRID)
    others = sum(weight * _softplus(odds + shift * z - shift**2 / 2) for z, weight in _GRID)
    log_likelihood = -prevalence * events - (1 - prevalence) * others
    r2 = -expm1(-2 * (log_likelihood - _null_log_likelihood(prevalence)))
    return round(r2, 4) or r2


def minimum_size(parameters: int, prevalence: float, cox_snell: float, shrinkage: float = SHRINKAGE) -> MinimumSize:
    most = max_cox_snell(prevalence)
    if not 0 < cox_snell < min(most, shrinkage):
        raise ValueError(f"Here a Cox-Snell R² must be above 0 and below {min(most, shrinkage):.3f}.")

    def size_for(factor: float) -> int:
        return ceil(parameters / ((factor - 1) * log1p(-cox_snell / factor)))

    return MinimumSize(
        size_for(shrinkage),
        size_for(cox_snell / (cox_snell + _OPTIMISM * most)),
        ceil((1.96 / _MARGIN) ** 2 * prevalence * (1 - prevalence)),
    )
