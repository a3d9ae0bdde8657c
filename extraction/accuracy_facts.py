"""One index test's 2×2 tables as typed values."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from consensus.values import Part, RowId, rows_of
from extraction.facts import count, text
from studies.names import fold

CELLS = ("tp", "fp", "fn", "tn")
_SCORE = re.compile(r"(?:≥|>=)?\s*(-?\d+(?:\.\d+)?)")


class Proportion(NamedTuple):
    hits: int
    total: int  # Above 0.

    @property
    def value(self) -> Decimal:
        return Decimal(self.hits) / self.total

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The exact interval of Clopper and Pearson, whose limits are quantiles of beta distributions."""
        from scipy.special import betaincinv

        tail, misses = (1 - level) / 2, self.total - self.hits
        lower = float(betaincinv(self.hits, misses + 1, tail)) if self.hits else 0.0
        return lower, float(betaincinv(self.hits + 1, misses, 1 - tail)) if misses else 1.0


def _sum(one: int | None, other: int | None) -> int | None:
    return None if one is None or other is None else one + other


def _proportion(hits: int | None, total: int | None) -> Proportion | None:
    return Proportion(hits, total) if hits is not None and total else None


@dataclass(frozen=True)
class TwoByTwo:
    """A count is None unless it was given, and so is whatever needs it."""

    row: RowId
    cutoff: str
    subgroup: str
    tp: int | None
    fp: int | None
    fn: int | None
    tn: int | None

    @property
    def score(self) -> Decimal | None:
        """The cut-off as a number, if it is one: 10 and ≥10 are the same."""
        return Decimal(match[1]) if (match := _SCORE.fullmatch(self.cutoff)) else None

    @property
    def order(self) -> tuple[bool, Decimal, str]:
        """Equal for the same cut-off. Scores come first, from low to high."""
        return (True, Decimal(0), fold(self.cutoff)) if self.score is None else (False, self.score, "")

    @property
    def cases(self) -> int | None:
        return _sum(self.tp, self.fn)

    @property
    def non_cases(self) -> int | None:
        return _sum(self.fp, self.tn)

    @property
    def total(self) -> int | None:
        return _sum(self.cases, self.non_cases)

    @property
    def sensitivity(self) -> Proportion | None:
        return _proportion(self.tp, self.cases)

    @property
    def specificity(self) -> Proportion | None:
        return _proportion(self.tn, self.non_cases)


def two_by_twos(part: Part) -> list[TwoByTwo]:
    """The whole sample first, and each group by cut-off."""
    found = [
        TwoByTwo(row, text(cells, "cutoff"), text(cells, "table_subgroup"), *(count(cells, key) for key in CELLS))
        for row, cells in rows_of(part, "tables").items()
    ]
    return sorted(found, key=lambda each: (fold(each.subgroup), each.order))
