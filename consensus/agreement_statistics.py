"""How well two raters agree: the share of equal answers, Cohen's kappa and Gwet's AC1."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import fsum, sqrt
from statistics import NormalDist
from typing import TypeVar

Category = TypeVar("Category", bound=Hashable)
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Kappa:
    value: float
    se: float

    @property
    def lower(self) -> float:
        """Of the 95% confidence interval."""
        return max(-1.0, self.value - _Z * self.se)

    @property
    def upper(self) -> float:
        return min(1.0, self.value + _Z * self.se)


@dataclass(frozen=True)
class Agreement:
    """None stands for a value that is not defined."""

    count: int
    percent: float | None
    kappa: Kappa | None
    ac1: float | None


def agreement(counts: Mapping[tuple[Category, Category], float], categories: Sequence[Category]) -> Agreement:
    """`counts` is by the first and the second rater's answer. `categories` has all that could have been given."""
    total, shares = _shares(counts, categories)
    if not total:
        return Agreement(0, None, None, None)
    size = len(categories)
    observed = fsum(shares[at][at] for at in range(size))
    ac1 = None
    if size > 1:  # Gwet 2008
        used = [(row + column) / 2 for row, column in zip(*_margins(shares), strict=True)]
        chance = fsum(each * (1 - each) for each in used) / (size - 1)
        ac1 = (observed - chance) / (1 - chance)
    return Agreement(round(total), 100 * observed, kappa(counts, categories), ac1)


def kappa(
    counts: Mapping[tuple[Category, Category], float], categories: Sequence[Category], *, linear: bool = False
) -> Kappa | None:
    """Not defined where both only ever gave one and the same answer. Linear weights follow the categories' order."""
    total, shares = _shares(counts, categories)
    if len({answer for pair, count in counts.items() if count for answer in pair}) < 2:
        return None
    places, (rows, columns) = range(len(categories)), _margins(shares)
    cells = list(product(places, places))
    weight = {(i, j): 1 - abs(i - j) / places[-1] if linear else float(i == j) for i, j in cells}
    observed = fsum(weight[i, j] * shares[i][j] for i, j in cells)
    chance = fsum(weight[i, j] * rows[i] * columns[j] for i, j in cells)
    value = (observed - chance) / (1 - chance)

    # Fleiss, Cohen and Everitt 1969. Squares are summed about their mean, so rounding cannot make it negative.
    by_row = [fsum(weight[i, j] * columns[j] for j in places) for i in places]
    by_column = [fsum(weight[i, j] * rows[i] for i in places) for j in places]
    mean = value - chance * (1 - value)
    spread = fsum(
        shares[i][j] * (weight[i, j] - (by_row[i] + by_column[j]) * (1 - value) - mean) ** 2 for i, j in cells
    )
    return Kappa(value, sqrt(spread / total) / (1 - chance))


def _shares(
    counts: Mapping[tuple[Category, Category], float], categories: Sequence[Category]
) -> tuple[float, list[list[float]]]:
    if unknown := {answer for pair in counts for answer in pair}.difference(categories):
        raise ValueError(f"Not among the categories: {', '.join(sorted(map(str, unknown)))}")
    total = fsum(counts.values())
    return total, [[counts.get((first, second), 0) / (total or 1) for second in categories] for first in categories]


def _margins(shares: list[list[float]]) -> tuple[list[float], list[float]]:
    return [fsum(row) for row in shares], [fsum(column) for column in zip(*shares, strict=True)]
