"""A result's estimate and standard error, and what it reported in words."""

from decimal import Decimal
from math import sqrt

from msgspec.structs import replace

from exports.text import as_text
from extraction.facts import USUAL_LEVEL
from synthesis.rows import Candidate
from synthesis.statistics.estimates import Estimate, LeftOut, Reported, derive
from synthesis.statistics.measures import Measure


def _float(number: Decimal | int | None) -> float | None:
    return None if number is None else float(Decimal(number))


def reported_by(row: Candidate) -> Reported:
    estimate = row.estimate
    has_interval = (estimate.lower, estimate.upper) != (None, None)
    return Reported(
        value=_float(estimate.value),
        se=_float(estimate.se),
        ci_lower=_float(estimate.lower),
        ci_upper=_float(estimate.upper),
        ci_level=float(estimate.level) / 100 if has_interval and estimate.level > 1 else None,
        n_participants=_float(row.participants),
        n_events=_float(row.events),
        observed_risk=_float(row.observed_risk),
        expected_events=_float(row.expected),
        expected_risk=_float(row.expected_risk),
    )


def derived_from(row: Candidate, measure: Measure) -> Estimate | LeftOut:
    reported = reported_by(row)
    if row.fault:
        return LeftOut(row.fault)
    if not row.is_stand_in:
        return derive(measure, reported)
    # Accuracy is a proportion of the participants, so the variance of a C-statistic from counts does not apply to it.
    own = derive(measure, replace(reported, n_events=None))
    value, size = reported.value, reported.n_participants
    if isinstance(own, Estimate) or value is None or not 0 < value < 1:
        return own
    if not size:
        return LeftOut("This accuracy has no standard error, interval or number of participants.", value)
    binomial = derive(measure, Reported(value=value, se=sqrt(value * (1 - value) / size)))
    if isinstance(binomial, LeftOut):
        return binomial
    return replace(binomial, derivation="From participants (binomial)", departs=True)


def as_printed(row: Candidate, measure: Measure) -> str:
    estimate = row.estimate
    words = [as_text(estimate.value)]
    if (estimate.lower, estimate.upper) != (None, None):
        level = "" if estimate.level == USUAL_LEVEL else f"{as_text(estimate.level)}%: "
        words.append(f"({level}{as_text(estimate.lower) or '…'} to {as_text(estimate.upper) or '…'})")
    figures = {"SE": estimate.se}
    if measure is Measure.OE_RATIO:
        figures |= {"expected": row.expected, "observed risk": row.observed_risk, "predicted risk": row.expected_risk}
    others = [f"{name} {as_text(figure)}" for name, figure in figures.items() if figure is not None]
    return ", ".join(filter(None, [" ".join(words).strip(), *others]))
