"""A regression model's equation, and what it predicts for one person."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from math import exp, expm1, isfinite, log, prod

Inputs = Mapping[str, Decimal | str]  # By predictor: a number, or one of its levels.


class Method(StrEnum):
    LINEAR = "linear"
    LOGISTIC = "logistic"
    COX = "cox"


@dataclass(frozen=True)
class Predictor:
    name: str
    unit: str = ""
    levels: tuple[str, ...] = ()  # The reference first. A number has none.


@dataclass(frozen=True)
class Factor:
    """A number, or 1 for having a level and 0 otherwise, once it is centred and divided."""

    predictor: str
    level: str = ""
    centre: Decimal = Decimal(0)
    divisor: Decimal = Decimal(1)

    def _entered(self, inputs: Inputs) -> Decimal:
        return Decimal(inputs[self.predictor] == self.level if self.level else inputs[self.predictor])

    def value(self, inputs: Inputs) -> float:
        return float((self._entered(inputs) - self.centre) / self.divisor)

    def written(self, inputs: Inputs | None = None) -> str:
        if inputs is not None:
            text = f"{self._entered(inputs):f}"
        else:
            text = f"[{self.predictor}: {self.level}]" if self.level else self.predictor
        if self.centre:
            text = f"({text} {'−' if self.centre > 0 else '+'} {abs(self.centre):f})"
        return text if self.divisor == 1 else f"{text} ÷ {self.divisor:f}"


@dataclass(frozen=True)
class Term:
    weight: Decimal  # As it was extracted.
    is_ratio: bool
    factors: tuple[Factor, ...]  # Two for an interaction.

    @property
    def name(self) -> str:
        return " × ".join(factor.predictor for factor in self.factors)

    def value(self, inputs: Inputs) -> float:
        coefficient = log(self.weight) if self.is_ratio else float(self.weight)
        return coefficient * prod(factor.value(inputs) for factor in self.factors)

    def written(self, inputs: Inputs | None = None) -> str:
        weight = f"ln({self.weight:f})" if self.is_ratio else f"{self.weight:f}"
        return " × ".join([weight, *(factor.written(inputs) for factor in self.factors)])


@dataclass(frozen=True)
class Contribution:
    """What one predictor, or one pair that interacts, adds to the linear predictor."""

    name: str
    working: str
    value: float


@dataclass(frozen=True)
class Prediction:
    contributions: list[Contribution]
    linear_predictor: float
    value: float  # A risk from 0 to 1, or a linear model's outcome.


@dataclass(frozen=True)
class Equation:
    method: Method
    baseline: Decimal  # The intercept, or a Cox model's baseline survival.
    horizon: str
    predictors: tuple[Predictor, ...]
    terms: tuple[Term, ...]

    @property
    def has_levels(self) -> bool:
        return any(each.levels for each in self.predictors)

    def predict(self, inputs: Inputs) -> Prediction:
        """Raises OverflowError if the sum is too large to hold."""
        grouped: dict[str, list[Term]] = {}
        for term in self.terms:
            grouped.setdefault(term.name, []).append(term)
        contributions = [_contribution(name, terms, inputs) for name, terms in grouped.items()]
        intercept = 0 if self.method is Method.COX else float(self.baseline)
        total = intercept + sum(each.value for each in contributions)
        if not isfinite(total):
            raise OverflowError("These values are too large to compute with. Check them, and their units.")
        return Prediction(contributions, total, self._outcome(total))

    def _outcome(self, total: float) -> float:
        if self.method is Method.LINEAR:
            return total
        ratio = exp(min(total, 700))  # The risk is 1 long before this overflows.
        return ratio / (1 + ratio) if self.method is Method.LOGISTIC else -expm1(ratio * float(self.baseline.ln()))


def _contribution(name: str, terms: list[Term], inputs: Inputs) -> Contribution:
    shown = terms if len(terms) == 1 else [term for term in terms if term.value(inputs)]
    working = " + ".join(term.written(inputs) for term in shown) or "0"
    return Contribution(name, working, sum(term.value(inputs) for term in terms))
