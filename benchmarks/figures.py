"""Measurements, and how they are taken."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

FEWEST_RUNS = 5
MOST_RUNS = 100
ENOUGH_MS = 2500


@dataclass(frozen=True)
class Figure:
    name: str
    samples: Sequence[float]
    target: float | None  # For the 95th percentile.
    unit: str = "ms"
    at_least: bool = False  # Whether the target is a floor, which every sample must reach.
    decimals: int = 0

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        return min(self.samples) >= self.target if self.at_least else self.p95 <= self.target

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def p95(self) -> float:
        """By nearest rank, so that of fewer than 20 samples it is the worst."""
        return sorted(self.samples)[math.ceil(0.95 * len(self.samples)) - 1]


def timed(name: str, target: float, action: Callable[[], object]) -> Figure:
    """The first call is not counted: it fills the caches that a server in use has full."""
    action()
    samples: list[float] = []
    while len(samples) < FEWEST_RUNS or (len(samples) < MOST_RUNS and sum(samples) < ENOUGH_MS):
        start = perf_counter()
        action()
        samples.append((perf_counter() - start) * 1000)
    return Figure(name, samples, target)
