"""The root of a function of one number. scipy.optimize takes longer to import than a whole analysis to run."""

from collections.abc import Callable


def root(falling: Callable[[float], float], low: float, high: float) -> float:
    """Of a function of about unit size that falls through 0 between two points, by the Illinois method."""
    a, b, at_a, at_b = low, high, falling(low), falling(high)
    if at_a <= 0 or at_b >= 0:
        return a if at_a <= 0 else b
    for _ in range(200):
        c = (a * at_b - b * at_a) / (at_b - at_a)
        at_c = falling(c)
        if abs(at_c) < 1e-13 or abs(b - a) < 1e-13 * c:
            break
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return c
