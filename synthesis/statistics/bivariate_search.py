"""Finds the maximum of the bivariate likelihood, by Newton's method from several starts at once."""

from dataclasses import dataclass

import numpy as np

from synthesis.statistics.bivariate_likelihood import Array, Likelihood

MOST_STEPS = 50
LONGEST_STEP = 2.0
DIFFERENCE = 1e-6
SMALLEST_GAIN = 1e-11
FLAT = 1e-7  # A curvature below this is taken for none.
SADDLE = 1e-3
LARGEST_SD = 15.0  # On the logit scale. A search that gets here is running off to infinity.
MOST_POINTS = 50_000  # In one array, to bound the memory and stay in the processor's cache.
BOTH, FIRST_ONLY = [0, 1, 2, 3, 4], [0, 2]

Start = tuple[Array, Array]  # Means, and the covariance between studies.


@dataclass(frozen=True)
class Maximum:
    means: Array
    covariance: Array  # Of the means, from the Hessian over all parameters.
    between: Array  # The covariance between studies.
    log_likelihood: float


@dataclass(frozen=True)
class _Peak:
    parameters: Array
    value: float
    covariance: Array


def maximise(correct: Array, total: Array, nodes: int) -> Maximum | None:
    """Takes one or two rows of counts, with a column for each study. None if the search finds no maximum."""
    starts = _starts(Likelihood(correct, total, 1))
    found = _search(correct, total, 1, starts)
    if nodes > 1:
        near = [(maximum.means, maximum.between) for maximum in found]
        found = (_search(correct, total, nodes, near) if near else []) or _search(correct, total, nodes, starts)
    return found[0] if found else None


def _starts(likelihood: Likelihood) -> list[Start]:
    """Small reviews can have a peak for each sign of the correlation, and another with little or no variation."""
    weights = likelihood.precisions / (1 + likelihood.precisions) + 1e-12  # No one study weighs much more than another.
    means = np.average(likelihood.logits, weights=weights, axis=1)
    spread = np.average((likelihood.logits - means[:, None]) ** 2, weights=weights, axis=1)
    noise = np.average(1 / (likelihood.precisions + 1e-12), weights=weights, axis=1)
    sds = np.sqrt(np.maximum(spread - noise, spread / 10 + 0.001))
    return [
        (means, scale**2 * np.outer(sds, sds) * np.where(np.eye(len(sds)), 1, correlation))
        for scale, correlation in [(1, -0.8), (1, 0.8), (0, 0), (0.2, 0), (2, 0)]
    ]


def _search(correct: Array, total: Array, nodes: int, starts: list[Start]) -> list[Maximum]:
    """L21 and L22 can hardly be told apart where L11 is near 0, so the measure that varies more is tried first."""
    size = len(correct)
    likely = np.argsort(-starts[0][1].diagonal())
    for order in (likely, likely[::-1])[:size]:
        square = np.ix_(order, order)
        counts, totals = (np.pad(each[order], ((0, 2 - size), (0, 0))) for each in (correct, total))
        points = np.zeros((len(starts), 5))
        free = BOTH if size == 2 else FIRST_ONLY
        for point, (means, between) in zip(points, starts, strict=True):
            factor = np.linalg.cholesky(between[square] + 1e-12 * np.eye(size))
            point[free] = *means[order], *factor[np.tril_indices(size)]
        if peaks := _climb(Likelihood(counts, totals, nodes), points, free):
            return [
                Maximum(peak.parameters[order], peak.covariance[square], _between(peak)[square], peak.value)
                for peak in peaks
            ]
    return []


def _between(peak: _Peak) -> Array:
    l11, l21, l22 = peak.parameters[2:]
    return np.array([[l11**2, l11 * l21], [l11 * l21, l21**2 + l22**2]])


def _climb(likelihood: Likelihood, starts: Array, free: list[int]) -> list[_Peak]:
    """The distinct peaks that the starts lead to, highest first. Empty if an unfinished climb got higher still."""
    peaks: list[_Peak] = []
    rounding = 1e-14 * (1 + likelihood.total.sum())
    points, reach = starts.copy(), np.full(len(starts), LONGEST_STEP)
    values, gradients, curvatures = _derivatives(likelihood, points, free)
    highest = -np.inf
    for _ in range(MOST_STEPS):
        highest = max(highest, values.max())
        sizes, axes = np.linalg.eigh(curvatures)
        slopes = np.einsum("sij,si->sj", axes, gradients)
        moves = slopes / np.maximum(abs(sizes), FLAT)
        # The likelihood is symmetric about L22 = 0, so it has no slope there even where it rises on both sides.
        saddle = sizes < -SADDLE
        moves = np.where(saddle, np.copysign(np.maximum(abs(moves), 0.05), slopes), moves)
        done = ((slopes * moves).sum(axis=1) < SMALLEST_GAIN) & ~saddle.any(axis=1)
        for i in np.flatnonzero(done):
            if all(abs(values[i] - peak.value) > 1e-7 + rounding for peak in peaks):
                covariance = axes[i] / np.maximum(abs(sizes[i]), FLAT) @ axes[i].T
                peaks.append(_Peak(points[i].copy(), float(values[i]), covariance))
        going = ~done & (abs(points[:, 2:]).max(axis=1) < LARGEST_SD) & (reach > 1e-12)
        if not going.any():
            break
        steps = np.einsum("sij,sj->si", axes, np.clip(moves, -reach[:, None], reach[:, None]))[going]
        points, values, gradients, curvatures, reach = (
            array[going] for array in (points, values, gradients, curvatures, reach)
        )
        trials = points.copy()
        trials[:, free] += steps
        tried = _derivatives(likelihood, trials, free)
        better = tried[0] >= values - rounding
        for kept, new in zip((points, values, gradients, curvatures), (trials, *tried), strict=True):
            kept[better] = new[better]
        reach = np.where(better, np.minimum(2 * reach, LONGEST_STEP), abs(steps).max(axis=1) / 4)
    peaks.sort(key=lambda peak: -peak.value)
    return peaks if peaks and peaks[0].value > highest - 1e-6 - rounding else []


def _derivatives(likelihood: Likelihood, points: Array, free: list[int]) -> tuple[Array, Array, Array]:
    """The value, gradient and negative Hessian at each point. The last is from differences of the gradient."""
    shifts = np.vstack([np.zeros(5), DIFFERENCE * np.eye(5)[free]])
    shifted = (points[:, None] + shifts).reshape(-1, 5)
    batch = max(1, MOST_POINTS // (likelihood.total.shape[1] * likelihood.nodes**2))
    values, gradients = zip(*(likelihood(shifted[i : i + batch]) for i in range(0, len(shifted), batch)), strict=True)
    slopes = np.concatenate(gradients)[:, free].reshape(len(points), len(shifts), -1)
    curvatures = (slopes[:, :1] - slopes[:, 1:]) / DIFFERENCE
    return np.concatenate(values)[:: len(shifts)], slopes[:, 0], (curvatures + curvatures.transpose(0, 2, 1)) / 2
