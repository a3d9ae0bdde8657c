"""The random-effects linear model, fitted by restricted maximum likelihood.

The notation is that of Viechtbauer, J Educ Behav Stat 2005;30:261: weights w = 1/(v + τ²), and P the matrix that
takes y to its weighted residuals. P is k by k, so it is never formed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from synthesis.statistics.distributions import chi_square_quantile
from synthesis.statistics.measures import Limits, Method
from synthesis.statistics.roots import root

Array = NDArray[np.float64]

_GRID_STEP = 0.15  # In ln(τ² + least v). Each study's term of the likelihood bends over a span of 1 or more.
_NO_SCATTER = 1e-14  # Below this, the Hartung-Knapp factor is rounding error.


class Effect(Protocol):
    """An estimate and its standard error, on the scale of pooling."""

    @property
    def y(self) -> float: ...

    @property
    def se(self) -> float: ...


class Data(NamedTuple):
    y: Array
    v: Array
    x: Array  # Of full rank, with ones in its first column.

    @classmethod
    def of(cls, effects: Sequence[Effect]) -> "Data":
        y, se = np.array([(each.y, each.se) for each in effects], dtype=float).T
        return cls(y, se**2, np.ones((len(y), 1)))

    @property
    def df(self) -> int:
        return len(self.y) - int(self.x.shape[1])


class Fit(NamedTuple):
    coefficients: Array
    covariance: Array  # Wald's.
    weights: Array
    tau2: float
    i2: float  # Percent.
    q: float
    df: int
    scatter: float  # Hartung and Knapp's factor.
    maxima: int = 1  # Of the likelihood.

    @property
    def has_no_scatter(self) -> bool:
        return self.scatter < _NO_SCATTER

    def inference(self, method: Method) -> tuple[Array, int | None]:
        """The covariance, and the degrees of freedom of t, or None for the normal distribution.

        Without scatter the factor is 1, as in Knapp and Hartung's own modification (Stat Med 2003;22:2693).
        """
        if method is Method.WALD or not self.df:
            return self.covariance, None
        return self.covariance * (1 if self.has_no_scatter else self.scatter), self.df


class _Projection(NamedTuple):
    """Weighted least squares, with a first axis for the values of τ²."""

    w: Array
    residuals: Array  # Times the root of w.
    trace: Array  # Of P.
    triangle: Array  # R, where R'R = X'WX.
    rotated: Array  # R times the coefficients.

    @property
    def squares(self) -> Array:
        squares: Array = (self.residuals**2).sum(axis=1)
        return squares

    @property
    def score(self) -> Array:
        """Of the sign of the likelihood's slope. As a ratio, it is nearly straight between points of the grid."""
        score: Array = (self.w * self.residuals**2).sum(axis=1) / self.trace - 1
        return score

    @property
    def deviance(self) -> Array:
        determinant = 2 * np.log(np.abs(self.triangle.diagonal(axis1=1, axis2=2))).sum(axis=1)
        deviance: Array = determinant - np.log(self.w).sum(axis=1) + self.squares
        return deviance


def fit(data: Data) -> Fit:
    # With the most precise study first and as the origin, its weight cannot swamp the others' in rounding.
    order = data.v.argsort()
    origin = data.y[order[0]]
    ordered = Data(data.y[order] - origin, data.v[order], data.x[order])
    peaks = _peaks(ordered) if data.df else [0.0]
    tau2 = peaks[int(_project(ordered, peaks).deviance.argmin())] if peaks[1:] else peaks[0]
    both = _project(ordered, [0, tau2])
    inverse = np.linalg.inv(both.triangle[1])
    coefficients = inverse @ both.rotated[1]
    coefficients[0] += origin
    q, squares = both.squares.tolist()
    i2 = 100 * tau2 / (tau2 + data.df / float(both.trace[0])) if tau2 else 0.0
    scatter = squares / data.df if data.df else 0.0
    return Fit(coefficients, inverse @ inverse.T, 1 / (data.v + tau2), tau2, i2, q, data.df, scatter, len(peaks))


def least_squares(data: Data) -> Fit:
    """With τ² held at 0."""
    only = _project(data, [0])
    inverse, q = np.linalg.inv(only.triangle[0]), float(only.squares[0])
    return Fit(inverse @ only.rotated[0], inverse @ inverse.T, only.w[0], 0.0, 0.0, q, data.df, q / data.df)


def tau2_limits(data: Data) -> Limits:
    """The Q-profile interval (Viechtbauer, Stat Med 2007;26:37)."""
    q, unweighted = float(_project(data, [0]).squares[0]), _unweighted_squares(data)

    def limit(target: float) -> float:
        if q <= target:
            return 0.0
        # 1/Q is nearly straight in τ², and Q < unweighted/τ².
        return root(lambda tau2: 1 - target / float(_project(data, [tau2]).squares[0]), 0, 2 * unweighted / target)

    return Limits(limit(chi_square_quantile(0.975, data.df)), limit(chi_square_quantile(0.025, data.df)))


def _project(data: Data, tau2: Sequence[float] | Array) -> _Projection:
    w = 1 / (data.v + np.asarray(tau2, dtype=float)[:, None])
    scale = np.sqrt(w)
    if data.x.shape[1] == 1:
        total = w.sum(axis=1, keepdims=True)
        mean = (w @ data.y)[:, None] / total
        # Σw − Σw²/Σw as a sum over pairs, in which nothing cancels.
        trace = 2 * (w[:, 1:] * w[:, :-1].cumsum(axis=1)).sum(axis=1) / total[:, 0]
        norm = np.sqrt(total)
        return _Projection(w, scale * (data.y - mean), trace, norm[:, :, None], norm * mean)
    basis, triangle = np.linalg.qr(scale[:, :, None] * data.x)
    rotated = np.einsum("gkp,gk->gp", basis, scale * data.y)
    residuals = scale * data.y - np.einsum("gkp,gp->gk", basis, rotated)
    # P has k − p eigenvalues that are no less than the least weight, whatever rounding does to the leverages.
    trace = np.maximum((w * (1 - (basis**2).sum(axis=2))).sum(axis=1), data.df * w.min(axis=1))
    return _Projection(w, residuals, trace, triangle, rotated)


def _unweighted_squares(data: Data) -> float:
    return float(_project(data._replace(v=np.ones_like(data.v)), [0]).squares[0])


def _peaks(data: Data) -> list[float]:
    """Each τ² at which the likelihood has a maximum."""
    least, scatter = float(data.v.min()), _unweighted_squares(data) / data.df
    # y'PPy ≤ (greatest w)² × unweighted squares and tr P ≥ df × least w, so the likelihood only falls beyond this.
    reach = 1.01 * (scatter + math.sqrt(scatter * data.v.max())) / least
    if reach <= 1:
        return [0.0]
    steps = math.ceil(math.log(reach) / _GRID_STEP)
    grid = least * np.expm1(_GRID_STEP * np.arange(steps + 1))
    rises = _project(data, grid).score > 0
    peaks = [] if rises[0] else [0.0]
    for at in np.flatnonzero(rises[:-1] & ~rises[1:]):
        peaks.append(root(lambda tau2: float(_project(data, [tau2]).score[0]), *grid[at : at + 2].tolist()))
    return peaks or [float(grid[-1])]  # Only rounding can hide them all.
