"""Fictional analyses with a little of everything, for the plots, the scripts and the write-up."""

from random import Random

from synthesis.statistics.measures import Measure
from tests.synthesis.made_up import result, sample, studies, validation

MODERATORS = ("risk", "size", "model")
ODD_MODEL = '=Score"); stop("Müller")\t<b>$x$'
_FIGURES = {
    Measure.C_STATISTIC: ("c_statistic", 0.74, 0.05),
    Measure.OE_RATIO: ("oe_ratio", 1.0, 0.25),
    Measure.SLOPE: ("calibration_slope", 0.9, 0.2),
    Measure.CALIBRATION_IN_THE_LARGE: ("calibration_in_the_large", -0.1, 0.3),
}


def varied(count, measure=Measure.C_STATISTIC, *more):
    random, (code, mean, spread) = Random(count), _FIGURES[measure]

    def one(place):
        size, value = random.randint(150, 4000), random.gauss(mean, spread)
        rows = sample(size, size // 7), result(f"{value:.3f}", code, se=f"{10 * spread / size**0.5:.3f}")
        return validation(
            *rows, model=["Zeta", "alpha", ODD_MODEL][place % 3], rated=["low", "high", "unclear"][place % 4 % 3]
        )

    return studies(*map(one, range(count)), *more)
