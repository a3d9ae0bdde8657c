"""The likelihood of two binomial counts a study, with correlated normal effects on their logits.

The parameters are (mean 1, mean 2, L11, L21, L22). A study's logits are the means plus Lu, with u standard normal.
L is not constrained, so a variance of 0 or a correlation of ±1 is an ordinary point, where no bound traps a search.
Arrays run over (quadrature nodes, parameter sets, studies).
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln

Array = NDArray[np.float64]

MOST_MODE_STEPS = 100
MODE_TOLERANCE = 1e-9


class Likelihood:
    def __init__(self, correct: Array, total: Array, nodes: int) -> None:
        """`correct` and `total` have two rows, and a column for each study."""
        self.correct, self.total, self.nodes = correct, total, nodes
        self.constant = float((gammaln(total + 1) - gammaln(correct + 1) - gammaln(total - correct + 1)).sum())
        self.logits = np.log((correct + 0.5) / (total - correct + 0.5))
        self.precisions = total * expit(self.logits) * expit(-self.logits)

    def __call__(self, parameters: Array) -> tuple[Array, Array]:
        """For each row of parameters, the log-likelihood by adaptive quadrature, and its exact gradient."""
        mean1, mean2, l11, l21, l22 = parameters.T[:, :, None]
        (y1, y2), (n1, n2) = self.correct, self.total
        mode1, mode2 = self._modes(parameters)
        p1, p2 = expit(mean1 + l11 * mode1), expit(mean2 + l21 * mode1 + l22 * mode2)
        w1, w2 = n1 * p1 * (1 - p1), n2 * p2 * (1 - p2)

        # The curvature H at the mode is factored so that u1, and so the first count, needs only one row of nodes.
        h12, h22 = l21 * l22 * w2, 1 + l22**2 * w2
        rest = 1 + l11**2 * w1 + l21**2 * w2 / h22
        scale1, scale2, shear = rest**-0.5, h22**-0.5, h12 / h22
        z, log_weights = _rule(self.nodes)
        offset1 = scale1 * z
        u1 = mode1 + offset1
        u2 = (mode2 - shear * offset1) + (scale2 * z)[:, None]
        first, residual1 = _binomial(y1, n1, mean1 + l11 * u1)
        second, residual2 = _binomial(y2, n2, (mean2 + l21 * u1) + l22 * u2)
        terms = second - u2 * u2 / 2 + (first - u1 * u1 / 2 + log_weights) + log_weights[:, None]
        peak = terms.max(axis=(0, 1))
        mass = np.exp(terms - peak)
        area = mass.sum(axis=(0, 1))
        value = (peak + np.log(area * scale1 * scale2)).sum(axis=-1) + self.constant

        # The gradient with the nodes held still.
        mass /= area
        pull = mass * residual2
        row_mass, row_pull = mass.sum(axis=0), pull.sum(axis=0)
        d_mean1, d_mean2 = (row_mass * residual1).sum(axis=0), row_pull.sum(axis=0)
        d_l11, d_l21 = (row_mass * residual1 * u1).sum(axis=0), (row_pull * u1).sum(axis=0)
        d_l22 = (pull * u2).sum(axis=(0, 1))

        # The nodes stretch with the curvature. Each d_x is the derivative of the study's log-likelihood by x.
        d_u2 = l22 * pull - mass * u2
        row_d_u2 = d_u2.sum(axis=0)
        d_u1 = row_mass * (l11 * residual1 - u1) + l21 * row_pull
        d_shear = -(row_d_u2 * offset1).sum(axis=0)
        d_rest = -(1 + (d_u1 * offset1).sum(axis=0) + shear * d_shear) / (2 * rest)
        d_h12 = d_shear / h22
        d_h22 = -(1 + scale2 * (d_u2.sum(axis=1) * z).sum(axis=0)) / (2 * h22)
        d_h22 -= shear * d_h12 + d_rest * l21**2 * w2 / h22**2
        d_l11 += 2 * d_rest * l11 * w1
        d_l21 += w2 * (2 * d_rest * l21 / h22 + d_h12 * l22)
        d_l22 += w2 * (2 * d_h22 * l22 + d_h12 * l21)
        d_logit1 = d_rest * l11**2 * w1 * (1 - 2 * p1)
        d_logit2 = (d_rest * l21**2 / h22 + d_h12 * l21 * l22 + d_h22 * l22**2) * w2 * (1 - 2 * p2)

        # The nodes move with the mode, which is differentiated through the equation that defines it.
        d_mode1 = d_u1.sum(axis=0) + l11 * d_logit1 + l21 * d_logit2
        d_mode2 = row_d_u2.sum(axis=0) + l22 * d_logit2
        v1, v2 = _solve(parameters, w1, w2, d_mode1, d_mode2)
        d_logit1 -= w1 * l11 * v1
        d_logit2 -= w2 * (l21 * v1 + l22 * v2)
        r1, r2 = y1 - n1 * p1, y2 - n2 * p2
        gradient = [
            d_mean1 + d_logit1,
            d_mean2 + d_logit2,
            d_l11 + d_logit1 * mode1 + r1 * v1,
            d_l21 + d_logit2 * mode1 + r2 * v1,
            d_l22 + d_logit2 * mode2 + r2 * v2,
        ]
        return value, np.sum(gradient, axis=-1).T

    def _modes(self, parameters: Array) -> tuple[Array, Array]:
        """Each study's likeliest u, by Newton's method from the answer for normal errors."""
        mean1, mean2, l11, l21, l22 = parameters.T[:, :, None]
        (y1, y2), (n1, n2), (w1, w2) = self.correct, self.total, self.precisions
        r1, r2 = w1 * (self.logits[0] - mean1), w2 * (self.logits[1] - mean2)
        u1, u2 = _solve(parameters, w1, w2, l11 * r1 + l21 * r2, l22 * r2)
        for _ in range(MOST_MODE_STEPS):
            p1, p2 = expit(mean1 + l11 * u1), expit(mean2 + l21 * u1 + l22 * u2)
            e1, e2 = n1 * p1, n2 * p2
            r1, r2 = y1 - e1, y2 - e2
            step1, step2 = _solve(parameters, e1 * (1 - p1), e2 * (1 - p2), l11 * r1 + l21 * r2 - u1, l22 * r2 - u2)
            # A binomial's curvature changes by at most e a logit, so a step cut to ln(1 + length) always climbs.
            length = np.maximum(abs(l11 * step1), abs(l21 * step1 + l22 * step2)) + 1e-300
            share = np.log1p(length) / length
            u1, u2 = u1 + share * step1, u2 + share * step2
            if length.max() < MODE_TOLERANCE:
                break
        return u1, u2


def _solve(parameters: Array, w1: Array, w2: Array, b1: Array, b2: Array) -> tuple[Array, Array]:
    """Solves (I + L' diag(w) L) x = b."""
    l11, l21, l22 = parameters.T[2:, :, None]
    h12, h22 = l21 * l22 * w2, 1 + l22**2 * w2
    x1 = (b1 - h12 * b2 / h22) / (1 + l11**2 * w1 + l21**2 * w2 / h22)
    return x1, (b2 - h12 * x1) / h22


def _binomial(correct: Array, total: Array, logit: Array) -> tuple[Array, Array]:
    """The log-likelihood without its constant, and its derivative by the logit."""
    logit = np.maximum(logit, -700)  # Where exp would overflow.
    inverse = 1 + np.exp(-logit)
    return (correct - total) * logit - total * np.log(inverse), correct - total / inverse


@cache
def _rule(nodes: int) -> tuple[Array, Array]:
    """Gauss-Hermite nodes, and the logarithms of their weights with the normal kernel divided out."""
    z, weights = np.polynomial.hermite_e.hermegauss(nodes)
    return z[:, None, None], (np.log(weights / weights.sum()) + z**2 / 2)[:, None, None]
