"""From what a study reports to an estimate and its standard error on the scale of pooling.

The routes and their order are those of metamisc's `ccalc` and `oecalc` (Debray et al., Stat Methods Med Res
2019;28:2768). Where those give an infinite or undefined result, the rules in docs/pooling.md apply.
"""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

from msgspec import Struct, structs

from synthesis.statistics.measures import Limits, Measure, Z

# No real study comes near these, and within them sums of squared weights stay within floating point.
_SMALLEST, _LARGEST = 1e-8, 1e8


class Reported(Struct, frozen=True, kw_only=True):
    """`value`, `se` and the limits are those of the measure itself, on its own scale. Risks are proportions."""

    value: float | None = None
    se: float | None = None
    ci_lower: float | None = None
    ci_upper: float | None = None
    ci_level: float | None = None  # 0.95 or 95, which is also the default.
    n_participants: float | None = None
    n_events: float | None = None
    observed_risk: float | None = None
    # Only for the O:E ratio:
    observed_risk_se: float | None = None
    expected_events: float | None = None
    expected_risk: float | None = None
    eo_ratio: float | None = None
    eo_se: float | None = None


class Estimate(Struct, frozen=True):
    y: float  # With `se`, on the scale of pooling.
    se: float
    value: float  # With `ci`, the 95% interval that `se` implies, on the measure's own scale.
    ci: Limits
    derivation: str  # A phrase, such as "From the 95% CI".
    remarks: tuple[str, ...] = ()  # Sentences to show beside the row.
    departs: bool = False  # Whether metamisc would have given no result, or another.


class LeftOut(Struct, frozen=True):
    reason: str  # A sentence.
    value: float | None = None  # To plot all the same, if there is one.


class _Route(NamedTuple):
    value: float
    se: float
    derivation: str
    rule: str = ""  # Why it departs from metamisc.


def derive(measure: Measure, reported: Reported) -> Estimate | LeftOut:
    """By the first route that gives a standard error."""
    if not all(each is None or abs(each) < _LARGEST**2 for each in structs.astuple(reported)):
        return LeftOut("One of its figures is too large to be right.")
    if obstacle := _obstacle(measure, reported):
        return obstacle
    reported, set_aside = _without_the_impossible(measure, reported)
    routes = {Measure.C_STATISTIC: _c_routes, Measure.OE_RATIO: _oe_routes}.get(measure, _plain_routes)
    route = next(routes(reported), None)
    if route is None:
        lack = _lack(measure, reported)
        return LeftOut(" ".join([*set_aside, lack.reason]), lack.value)
    is_sized = _SMALLEST <= route.se <= _LARGEST and abs(route.value) <= _LARGEST
    if not is_sized or (measure is Measure.OE_RATIO and route.value < _SMALLEST):
        return LeftOut("Its figures give an estimate or a standard error too extreme to be right.", reported.value)
    y = measure.transform(route.value)
    rules = (*set_aside, *filter(None, [route.rule]))
    remarks = (*rules, *_doubts(measure, reported, route))
    return Estimate(y, route.se, route.value, measure.limits(y, Z * route.se), route.derivation, remarks, bool(rules))


def _obstacle(measure: Measure, reported: Reported) -> LeftOut | None:
    value = reported.value
    if value is None:
        return None
    if measure is Measure.C_STATISTIC and value in (0, 1):
        effect = "lower" if value else "raise"
        reason = f"A C-statistic of {value:g} has no logit. Leaving it out tends to {effect} the pooled estimate."
        return LeftOut(reason, value)
    if measure is Measure.C_STATISTIC and not 0 < value < 1:
        return LeftOut(f"A C-statistic lies between 0 and 1, and this is {value:g}.")
    if measure is Measure.OE_RATIO and value < 0:
        return LeftOut(f"An O:E ratio cannot be negative, and this is {value:g}.")
    return None


def _without_the_impossible(measure: Measure, reported: Reported) -> tuple[Reported, list[str]]:
    """A figure that cannot be right is set aside, so that a later route may serve."""
    faults = dict(_faults(measure, reported))
    cleared = dict.fromkeys(name for names in faults for name in names.split())
    return structs.replace(reported, **cleared), [f"{fault}, so it was not used." for fault in faults.values()]


def _faults(measure: Measure, reported: Reported) -> Iterator[tuple[str, str]]:
    positive = {"se": "standard error"}
    counts, risks = {}, {}
    if measure in (Measure.C_STATISTIC, Measure.OE_RATIO):
        positive["n_participants"] = "number of participants"
        counts["n_events"], risks["observed_risk"] = "number of events", "observed risk"
    if measure is Measure.OE_RATIO:
        positive |= {"eo_ratio": "E:O ratio", "eo_se": "SE of the E:O ratio", "observed_risk_se": "SE of the risk"}
        counts["expected_events"], risks["expected_risk"] = "expected number of events", "expected risk"
    for name, noun in (positive | counts | risks).items():
        if (figure := getattr(reported, name)) is None:
            continue
        if figure < 0 or (figure == 0 and name in positive):
            yield name, f"The {noun} is {figure:g}"
        elif name in risks and figure > 1:
            yield name, f"The {noun}, {figure:g}, is not a proportion"
        elif name == "n_events" and 0 < (reported.n_participants or 0) < figure:
            yield name, f"The {noun}, {figure:g}, exceeds the number of participants"
    if reported.ci_lower is not None and reported.ci_upper is not None:
        if reported.ci_lower >= reported.ci_upper:
            fault = "has no width" if reported.ci_lower == reported.ci_upper else "has its limits in the wrong order"
            yield "ci_lower ci_upper", f"The CI {fault}"
        elif not 0.5 <= _level(reported) < 1:
            yield "ci_lower ci_upper", f"The CI has a level of {reported.ci_level:g}"


def _level(reported: Reported) -> float:
    level = 0.95 if reported.ci_level is None else reported.ci_level
    return level / 100 if level > 1 else level


def _quantile(reported: Reported) -> float:
    return -NormalDist().inv_cdf((1 - _level(reported)) / 2)


def _ci_name(reported: Reported) -> str:
    return f"{100 * _level(reported):g}% CI"


def _plain_routes(reported: Reported) -> Iterator[_Route]:
    if reported.value is None:
        return
    if reported.se is not None:
        yield _Route(reported.value, reported.se, "From the reported SE")
    if reported.ci_lower is not None and reported.ci_upper is not None:
        se = (reported.ci_upper - reported.ci_lower) / (2 * _quantile(reported))
        yield _Route(reported.value, se, f"From the {_ci_name(reported)}")


def _c_routes(reported: Reported) -> Iterator[_Route]:
    c, lower, upper = reported.value, reported.ci_lower, reported.ci_upper
    logit = Measure.C_STATISTIC.transform
    if c is None:
        return
    if reported.se is not None:
        yield _Route(c, reported.se / (c * (1 - c)), "From the reported SE")
    cause, other = "", None
    if lower is not None and upper is not None:
        if lower > 0 and upper < 1:
            yield _Route(c, (logit(upper) - logit(lower)) / (2 * _quantile(reported)), f"From the {_ci_name(reported)}")
        cause = f"The CI reaches {1 if upper >= 1 else 0}, which has no logit, so the SE comes from"
        other = lower if 0 < lower < c and upper >= 1 else upper if c < upper < 1 else None
    n, events = _counts(reported)
    if n and events and events < n and n >= 2:
        half = n / 2 - 1  # Newcombe, Stat Med 2006;25:559, method 4.
        spread = (1 + half * (1 - c) / (2 - c) + half * c / (1 + c)) / events / (n - events)
        source = "participants and events"
        if reported.n_participants is None or reported.n_events is None:
            source = f"{'events' if reported.n_participants is None else 'participants'} and observed risk"
        se = math.sqrt(spread / (c * (1 - c)))
        yield _Route(c, se, f"From {source} (Newcombe)", cause and f"{cause} the counts.")
    if other is not None:
        side = "lower" if other < c else "upper"
        se = abs(logit(c) - logit(other)) / _quantile(reported)
        yield _Route(c, se, f"From the {side} limit of the {_ci_name(reported)}", f"{cause} the {side} limit.")


def _counts(reported: Reported) -> tuple[float | None, float | None]:
    """Participants and events, either of which the observed risk can supply."""
    n, events, risk = reported.n_participants, reported.n_events, reported.observed_risk
    if events is None and n is not None and risk is not None:
        events = n * risk
    if n is None and events is not None and risk:
        n = events / risk
    return n, events


def _oe_routes(reported: Reported) -> Iterator[_Route]:
    n, o, e = reported.n_participants, reported.n_events, reported.expected_events
    po, pe = reported.observed_risk, reported.expected_risk
    if reported.value:
        yield from (route._replace(se=route.se / route.value) for route in _plain_routes(reported))
    if n is not None:
        observed = [(o, "observed events"), (None if po is None else po * n, "observed risk")]
        expected = [(e, "expected events"), (None if pe is None else pe * n, "expected risk")]
        for count, name in observed:
            for expectation, other_name in expected:
                if count is not None and expectation is not None:
                    yield from _from_counts(count, expectation, n, f"From {name}, {other_name} and participants")
    if reported.eo_ratio is not None and reported.eo_se is not None:
        yield _Route(1 / reported.eo_ratio, reported.eo_se / reported.eo_ratio, "From the E:O ratio and its SE")
    if o is not None and e is not None:
        if o and po:
            yield from _from_counts(o, e, o / po, "From observed events, expected events and observed risk")
        if e and pe:
            yield from _from_counts(o, e, e / pe, "From observed events, expected events and expected risk")
        if n is None:
            yield from _from_counts(o, e, math.inf, "From observed and expected events (Poisson)")
    if po and pe and reported.observed_risk_se is not None:
        yield _Route(po / pe, reported.observed_risk_se / po, "From observed risk, its SE and expected risk")


def _from_counts(observed: float, expected: float, n: float, derivation: str) -> Iterator[_Route]:
    if observed >= n or not (observed or expected):
        return
    rule = "" if observed else "No events were observed, and 0 has no logarithm, so 0.5 was added to each count."
    if not (observed and expected):
        observed, expected, n = observed + 0.5, expected + 0.5, n + 0.5
        derivation += ", with 0.5 added to each count"
    yield _Route(observed / expected, math.sqrt((1 - observed / n) / observed), derivation, rule)


def _lack(measure: Measure, reported: Reported) -> LeftOut:
    """Why no route served."""
    value = _bare_ratio(reported) if measure is Measure.OE_RATIO else reported.value
    n, events = _counts(reported)
    remedy = "an SE or both limits of a CI"
    if measure is Measure.C_STATISTIC:
        remedy = "an SE, both limits of a CI, or the numbers of participants and events"
        if value is not None and events is not None and events in (0, n):
            who = "every participant had the event" if events else "there were no events"
            return LeftOut(f"A C-statistic compares people with and without the event, and {who}.", value)
    if measure is Measure.OE_RATIO:
        remedy = "an SE, both limits of a CI, or both observed and expected events"
        if events == 0 and 0 in (reported.expected_events, reported.expected_risk):
            return LeftOut("No events were observed and none were expected, so there is no ratio.")
        if events and events == n:
            return LeftOut("Every participant had the event, so the counts give no standard error.", value)
        if value == 0:
            return LeftOut("A ratio of 0 has no logarithm. With the expected number of events it could be pooled.")
        if value is None:
            return LeftOut("Neither an O:E ratio nor the observed and expected figures to make one are reported.")
    if value is None:
        return LeftOut(f"No {measure.noun} is reported.")
    return LeftOut(f"No standard error can be derived. That takes {remedy}.", value)


def _bare_ratio(reported: Reported) -> float | None:
    if reported.value is not None:
        return reported.value
    quotients = [
        (reported.n_events, reported.expected_events),
        (1, reported.eo_ratio),
        (reported.observed_risk, reported.expected_risk),
    ]
    return next((top / bottom for top, bottom in quotients if top is not None and bottom and bottom > _SMALLEST), None)


def _doubts(measure: Measure, reported: Reported, route: _Route) -> Iterator[str]:
    """What is used as reported, but should be checked against the paper."""
    value, lower, upper = reported.value, reported.ci_lower, reported.ci_upper
    if value is not None and lower is not None and upper is not None and not lower <= value <= upper:
        yield f"The estimate, {value:g}, lies outside its own CI. Check the paper."
    if value is not None and not math.isclose(value, route.value, abs_tol=0.005):
        yield f"The reported ratio, {value:g}, gives no SE, so the other figures replace it with {route.value:.3g}."
    if measure is Measure.C_STATISTIC and reported.n_events == 0:
        yield "No events are reported, without which there is no C-statistic. Check the paper."
