"""The measures of performance that can be pooled, and the scale on which each is."""

import math
from enum import StrEnum
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)
_MAX_EXPONENT = 700  # Beyond about 709, exp overflows.


class Limits(NamedTuple):
    lower: float
    upper: float


class Measure(StrEnum):
    C_STATISTIC = "c-statistic"
    OE_RATIO = "oe-ratio"
    SLOPE = "slope"
    CALIBRATION_IN_THE_LARGE = "calibration-in-the-large"

    @property
    def label(self) -> str:
        return _TRAITS[self].label

    @property
    def noun(self) -> str:
        """The label within a sentence."""
        return _TRAITS[self].noun

    @property
    def scale(self) -> str:
        """Where it is pooled: "logit", "log" or "original"."""
        return _TRAITS[self].scale

    @property
    def reference(self) -> float:
        """Where a plot draws its line: chance for discrimination, perfection for calibration."""
        return _TRAITS[self].reference

    def transform(self, value: float) -> float:
        if self is Measure.C_STATISTIC:
            return math.log(value / (1 - value))
        return math.log(value) if self is Measure.OE_RATIO else value

    def back_transform(self, y: float) -> float:
        if self is Measure.C_STATISTIC:
            return 1 / (1 + math.exp(min(-y, _MAX_EXPONENT)))
        return math.exp(max(-_MAX_EXPONENT, min(y, _MAX_EXPONENT))) if self is Measure.OE_RATIO else y

    def limits(self, y: float, half_width: float) -> Limits:
        """An interval about `y`, back-transformed."""
        return Limits(self.back_transform(y - half_width), self.back_transform(y + half_width))


class _Traits(NamedTuple):
    label: str
    noun: str
    scale: str
    reference: float


_TRAITS = {
    Measure.C_STATISTIC: _Traits("C-statistic", "C-statistic", "logit", 0.5),
    Measure.OE_RATIO: _Traits("O:E ratio", "O:E ratio", "log", 1),
    Measure.SLOPE: _Traits("Calibration slope", "calibration slope", "original", 1),
    Measure.CALIBRATION_IN_THE_LARGE: _Traits("Calibration-in-the-large", "calibration-in-the-large", "original", 0),
}


class Method(StrEnum):
    """How the confidence interval of a pooled estimate is made."""

    HARTUNG_KNAPP = "hartung-knapp"
    WALD = "wald"

    @property
    def label(self) -> str:
        return self.value.title()
