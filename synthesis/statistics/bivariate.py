"""Summary sensitivity and specificity by the bivariate binomial model. docs/bivariate.md gives the rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit, log_expit

from synthesis.statistics.bivariate_likelihood import Array
from synthesis.statistics.bivariate_search import Maximum, maximise
from synthesis.statistics.distributions import critical_value
from synthesis.statistics.measures import Z

NODES = 21
MOST_NODES = 51
FEWEST_STUDIES = 3
ENOUGH_STUDIES = 10
LARGEST_COUNT = 10**8
NO_SD = 1e-3
WIDE_SD = 3.0
PERFECT_CORRELATION = 1 - 1e-5
LARGEST_LOG_RATIO = math.log(1e12)
CELLS = ("true positives", "false positives", "false negatives", "true negatives")
MEASURES = ("sensitivity", "specificity")

Pair = tuple[float, float]  # For sensitivity, then specificity.


class Table(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% limits."""

    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True)
class LeftOut:
    index: int  # Among the tables given.
    reason: str


@dataclass(frozen=True)
class Logits:
    """The summary logits of sensitivity and specificity."""

    means: Pair
    covariance: tuple[Pair, Pair]
    quantile: float = Z  # The number of standard errors to a 95% limit.

    def limits(self, value: float, slopes: Pair) -> tuple[float, float, float]:
        """A function of the means with its limits by the delta method, from its value and derivatives."""
        half = self.quantile * math.sqrt(np.array(slopes) @ self.covariance @ slopes)
        return value, value - half, value + half

    def log_likelihood_ratio(self, *, positive: bool) -> tuple[float, float, float]:
        sign = 1 if positive else -1
        diseased, healthy = sign * self.means[0], -sign * self.means[1]  # Their logits of having this result.
        slopes = (sign * expit(-diseased), sign * expit(-healthy))
        return self.limits(float(log_expit(diseased) - log_expit(healthy)), slopes)


@dataclass(frozen=True)
class Fit:
    """What cannot be estimated is None, and a remark says why."""

    sensitivity: Interval | None = None
    specificity: Interval | None = None
    logits: Logits | None = None
    sd_sensitivity: float | None = None  # Between studies, on the logit scale.
    sd_specificity: float | None = None
    correlation: float | None = None  # Between logit sensitivity and logit specificity.
    log_likelihood: float | None = None
    bivariate: bool = False  # False where a rule put a simpler method in the model's place.
    on_boundary: bool = False
    nodes: int = NODES
    used: tuple[int, ...] = ()  # Indexes among the tables given.
    left_out: tuple[LeftOut, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def studies(self) -> int:
        return len(self.used)

    @property
    def diagnostic_odds_ratio(self) -> Interval | None:
        return _ratio(self.logits.limits(sum(self.logits.means), (1, 1))) if self.logits else None

    @property
    def positive_likelihood_ratio(self) -> Interval | None:
        return _ratio(self.logits.log_likelihood_ratio(positive=True)) if self.logits else None

    @property
    def negative_likelihood_ratio(self) -> Interval | None:
        return _ratio(self.logits.log_likelihood_ratio(positive=False)) if self.logits else None


def fit(tables: Iterable[Sequence[float | None]], nodes: int = NODES) -> Fit:
    """Fits tables of (tp, fp, fn, tn), one a study, with `nodes` quadrature nodes a dimension. One is Laplace's."""
    if not 1 <= nodes <= MOST_NODES:
        raise ValueError(f"The number of quadrature nodes must be from 1 to {MOST_NODES}, not {nodes}.")
    rows = list(tables)
    faults = [_fault(row) for row in rows]
    used = tuple(index for index, fault in enumerate(faults) if not fault)
    left_out = tuple(LeftOut(index, fault) for index, fault in enumerate(faults) if fault)
    if not used:
        return Fit(nodes=nodes, left_out=left_out, remarks=("No study has a 2×2 table that can be used.",))
    tp, fp, fn, tn = np.array([rows[index] for index in used], dtype=float).T
    correct, total = np.array([tp, tn]), np.array([tp + fn, tn + fp])
    result = _summarise(correct, total, nodes)
    result = replace(result, nodes=nodes, used=used, left_out=left_out)
    return replace(result, remarks=(*result.remarks, *_one_sided(total), *_cautions(result)))


def exact_interval(correct: float, total: float) -> Interval | None:
    """A proportion with its Clopper-Pearson limits, as for one study in a forest plot. None of nobody."""
    if not total:
        return None
    lower = betaincinv(correct, total - correct + 1, 0.025) if correct else 0
    upper = betaincinv(correct + 1, total - correct, 0.975) if correct < total else 1
    return Interval(float(correct / total), float(lower), float(upper))


def from_logits(limits: Iterable[float]) -> Interval:
    return Interval(*(float(expit(limit)) for limit in limits))


def _ratio(logarithms: Sequence[float]) -> Interval | None:
    return Interval(*map(math.exp, logarithms)) if max(map(abs, logarithms)) < LARGEST_LOG_RATIO else None


def _fault(table: Sequence[float | None]) -> str:
    for name, count in zip(CELLS, table, strict=True):
        if count is None:
            return f"The number of {name} is missing."
        if count > LARGEST_COUNT:
            return f"The number of {name} is above the limit of {LARGEST_COUNT:,}."
        if not count >= 0 or count != int(count):
            return f"The number of {name} is not a whole number of 0 or more."
    return "" if any(table) else "All four counts are 0."


def _summarise(correct: Array, total: Array, nodes: int) -> Fit:
    if total.shape[1] == 1:
        why = "There is one study, so nothing is pooled."
    elif total.all(axis=0).sum() < FEWEST_STUDIES:
        why = "The bivariate model needs three studies that give both measures, so each is summarised alone."
    elif any(map(_separated, correct, total)):
        why = "The bivariate model has no finite estimate for these counts, so each measure is summarised alone."
    elif maximum := maximise(correct, total, nodes):
        return _joint(maximum)
    else:
        why = "The bivariate model did not converge, so each measure is summarised alone."
    first, second = (
        _alone(name, y[n > 0], n[n > 0], nodes) for name, y, n in zip(MEASURES, correct, total, strict=True)
    )
    remarks = [why, first.remark, second.remark]
    logits = None
    if first.logit is not None and second.logit is not None:
        covariance = ((first.variance, 0.0), (0.0, second.variance))
        logits = Logits((first.logit, second.logit), covariance, max(first.quantile, second.quantile))
    else:
        remarks.append("The diagnostic odds ratio and the likelihood ratios cannot be estimated.")
    return Fit(
        sensitivity=first.interval,
        specificity=second.interval,
        logits=logits,
        sd_sensitivity=first.sd,
        sd_specificity=second.sd,
        on_boundary=0 in (first.sd, second.sd),
        remarks=tuple(filter(None, remarks)),
    )


def _separated(correct: Array, total: Array) -> bool:
    """Whether every study is at 0% or 100%, which sends the mean or the variance to infinity."""
    return bool(((correct == 0) | (correct == total)).all())


def _sds(maximum: Maximum) -> list[float]:
    return [float(sd) if sd >= NO_SD else 0.0 for sd in np.sqrt(maximum.between.diagonal())]


def _joint(maximum: Maximum) -> Fit:
    (mean1, mean2), ((variance1, covariance), (_, variance2)) = maximum.means.tolist(), maximum.covariance.tolist()
    logits = Logits((mean1, mean2), ((variance1, covariance), (covariance, variance2)))
    sd1, sd2 = _sds(maximum)
    correlation = float(maximum.between[0, 1]) / (sd1 * sd2) if sd1 and sd2 else None
    remarks = []
    if correlation is not None and abs(correlation) > PERFECT_CORRELATION:
        correlation = math.copysign(1, correlation)
        remarks.append(
            f"The correlation between studies is estimated at its limit of {'+' if correlation > 0 else '−'}1, as is "
            "common with few or small studies. The summary stands, but the prediction region is likely to be too thin."
        )
    return Fit(
        sensitivity=from_logits(logits.limits(mean1, (1, 0))),
        specificity=from_logits(logits.limits(mean2, (0, 1))),
        logits=logits,
        sd_sensitivity=sd1,
        sd_specificity=sd2,
        correlation=correlation,
        log_likelihood=maximum.log_likelihood,
        bivariate=True,
        on_boundary=correlation is None or abs(correlation) == 1,
        remarks=tuple(remarks),
    )


@dataclass(frozen=True)
class _Measure:
    interval: Interval | None
    remark: str
    logit: float | None = None
    variance: float = 0.0
    quantile: float = Z
    sd: float | None = None


def _alone(name: str, correct: Array, total: Array, nodes: int) -> _Measure:
    """Sensitivity or specificity without the other, from the studies that give it."""
    studies, right, wrong = len(total), float(correct.sum()), float((total - correct).sum())
    if not studies:
        return _Measure(None, f"No study gives a {name}.")
    summed = exact_interval(right, right + wrong)
    if studies == 1:
        own = _Measure(summed, f"The {name} is one study's own, with its exact interval.")
        return replace(own, logit=math.log(right / wrong), variance=1 / right + 1 / wrong) if right and wrong else own
    if not right or not wrong:
        return _Measure(
            summed,
            f"The {name} is {100 if right else 0}% in every study. Its exact interval is from the summed counts, "
            "and is too narrow if the studies truly differ.",
        )
    if _separated(correct, total):
        return _Measure(
            exact_interval(int(np.count_nonzero(correct)), studies),
            f"The {name} is either 0% or 100% in every study, so each study counts as one observation, "
            "with an exact interval.",
        )
    maximum = maximise(correct[None], total[None], nodes)
    if not maximum:
        return _Measure(None, f"The model for {name} alone did not converge, so no summary of it is given.")
    mean, variance = float(maximum.means[0]), float(maximum.covariance[0, 0])
    quantile = critical_value(studies - 1 if studies < FEWEST_STUDIES else None)
    half = quantile * math.sqrt(variance)
    remark = f"The {name} is from a random-effects logistic model."
    if studies < FEWEST_STUDIES:
        remark += " Two studies say little about variation, so its interval uses t on 1 degree of freedom."
    return _Measure(from_logits((mean, mean - half, mean + half)), remark, mean, variance, quantile, _sds(maximum)[0])


def _one_sided(total: Array) -> Iterable[str]:
    for counts, who, other in zip(total, ("with", "without"), reversed(MEASURES), strict=True):
        if empty := int((counts == 0).sum()):
            subject, verb = ("1 study has", "counts") if empty == 1 else (f"{empty} studies have", "count")
            yield f"{subject} nobody {who} the condition, and {verb} towards {other} only."


def _cautions(result: Fit) -> Iterable[str]:
    sds = (result.sd_sensitivity, result.sd_specificity)
    if FEWEST_STUDIES <= result.studies < ENOUGH_STUDIES and sds != (None, None):
        yield (
            f"With only {result.studies} studies the variation between them tends to be underestimated, "
            "so the intervals may be too narrow."
        )
    if result.nodes == 1 and any(sd and sd > WIDE_SD for sd in sds):
        yield "The Laplace approximation is unreliable when studies vary this much. Use adaptive quadrature."
    for name, sd in zip(MEASURES, sds, strict=True):
        if sd == 0:
            yield (
                f"The variation in {name} between studies is estimated at its limit of 0. "
                "If the studies truly differ, its interval is too narrow."
            )
        elif sd and sd > WIDE_SD:
            yield f"The {name} varies so much between studies that its summary is a poor guide to any one setting."
