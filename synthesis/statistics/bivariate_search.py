"""Finds the maximum of the bivariate likelihood, by Newton's method from several starts at once."""

from dataclasses import dataclass

import numpy as np

from synthesis.statistics.bivariate_likelihood import Array, Likelihood

MOST_STEPS = 80
LONGEST_STEP = 2.0
DIFFERENCE = 1e-6
SMALLEST_GAIN = 1e-11
FLAT = 1e-7  # A curvature below this is taken for none.
SADDLE = 1e-3
LARGEST_SD = 15.0  # On the logit scale. A search that gets here is running off to infinity.
MOST_POINTS = 50_000  # In one array, to bound the memory and stay in the processor's cache.
BOTH, FIRST_ONLY = [0, 1, 2, 3, 4], [0, 2]


@dataclass(frozen=True)
class Maximum:
    means: Array
    covariance: Array  # Of the means, from the Hessian over all parameters.
    between: Array  # The covariance between studies.
    log_likelihood: float


def maximise(correct: Array, total: Array, nodes: int) -> Maximum | None:
    """Takes one or two rows of counts, with a column for each study. None if the search finds no maximum."""
    size = len(correct)
    free = BOTH if size == 2 else FIRST_ONLY
    correct, total = (np.pad(counts, ((0, 2 - size), (0, 0))) for counts in (correct, total))
    means, sds = _moments(Likelihood(correct, total, 1))
    # L21 and L22 cannot be told apart where L11 is 0, so the measure that varies more goes first.
    order = [1, 0] if size == 2 and sds[1] > sds[0] else [0, 1]
    correct, total = correct[order], total[order]
    starts = _starts(means[order], sds[order])
    peaks = _climb(Likelihood(correct, total, 1), starts, free)
    if nodes > 1:
        likelihood = Likelihood(correct, total, nodes)
        near = np.array([peak.parameters for peak in peaks]).reshape(-1, 5)
        peaks = _climb(likelihood, near, free) or _climb(likelihood, starts, free)
    if not peaks:
        return None
    best, back = peaks[0], np.ix_(order[:size], order[:size])
    _, _, l11, l21, l22 = best.parameters
    factor = np.array([[l11, 0], [l21, l22]])
    return Maximum(best.parameters[order[:size]], best.covariance[back], (factor @ factor.T)[back], best.value)


@dataclass(frozen=True)
class _Peak:
    parameters: Array
    value: float
    covariance: Array


def _moments(likelihood: Likelihood) -> tuple[Array, Array]:
    """Rough means and SDs of the logits, in which no single study weighs much more than another."""
    weights = likelihood.precisions / (1 + likelihood.precisions) + 1e-12
    means = np.average(likelihood.logits, weights=weights, axis=1)
    spread = np.average((likelihood.logits - means[:, None]) ** 2, weights=weights, axis=1)
    noise = np.average(1 / (likelihood.precisions + 1e-12), weights=weights, axis=1)
    return means, np.sqrt(np.maximum(spread - noise, spread / 10 + 0.001))


def _starts(means: Array, sds: Array) -> Array:
    """Small reviews can have a peak for each sign of the correlation, and another with little or no variation."""
    return np.array(
        [
            [*means, scale * sds[0], scale * sds[1] * correlation, scale * sds[1] * (1 - correlation**2) ** 0.5]
            for scale, correlation in [(1, -0.8), (1, 0.8), (0, 0), (0.2, 0), (2, 0)]
        ]
    )


def _climb(likelihood: Likelihood, starts: Array, free: list[int]) -> list[_Peak]:
    """The distinct peaks that the starts lead to, highest first."""
    peaks: list[_Peak] = []
    if not len(starts):
        return peaks
    rounding = 1e-14 * (1 + likelihood.total.sum())
    points, reach = starts.copy(), np.full(len(starts), LONGEST_STEP)
    values, gradients, curvatures = _derivatives(likelihood, points, free)
    for _ in range(MOST_STEPS):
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
    return sorted(peaks, key=lambda peak: -peak.value)


def _derivatives(likelihood: Likelihood, points: Array, free: list[int]) -> tuple[Array, Array, Array]:
    """The value, gradient and negative Hessian at each point. The last is from differences of the gradient."""
    shifts = np.vstack([np.zeros(5), DIFFERENCE * np.eye(5)[free]])
    shifted = (points[:, None] + shifts).reshape(-1, 5)
    batch = max(1, MOST_POINTS // (likelihood.total.shape[1] * likelihood.nodes**2))
    values, gradients = zip(*(likelihood(shifted[i : i + batch]) for i in range(0, len(shifted), batch)), strict=True)
    slopes = np.concatenate(gradients)[:, free].reshape(len(points), len(shifts), -1)
    curvatures = (slopes[:, :1] - slopes[:, 1:]) / DIFFERENCE
    return np.concatenate(values)[:: len(shifts)], slopes[:, 0], (curvatures + curvatures.transpose(0, 2, 1)) / 2
