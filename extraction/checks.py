"""Values that cannot be right. A paper can be wrong, so a note keeps most of them "as reported"."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from consensus.definition import Form
from consensus.instrument import Problem
from consensus.values import Part, RowId, plain
from extraction.charms import CHARMS
from extraction.facts import Estimate, Facts, Performance, Sample, Term, count, number, text
from studies.kinds import EvaluationKind

RATIOS = {"odds_ratio": "An odds ratio", "hazard_ratio": "A hazard ratio"}
# Options that rule out every other option of their item.
EXCLUSIVE = {"missing_handling": "none_missing", "selection_before": "none", "internal_validation": "none"}
LIMITS = {
    "age_mean": (0, 120),
    "age_sd": (0, None),
    "female_percent": (0, 100),
    "centres": (1, None),
    "candidate_predictors": (1, None),
    "candidate_parameters": (1, None),
    "final_predictors": (1, None),
    "epp_override": (0, None),
    "baseline_survival": (0, 1),
}


class Span(NamedTuple):
    """Everything that rounds to a printed number."""

    low: Decimal
    high: Decimal


def check(part: Part, kind: EvaluationKind | None) -> Iterator[Problem]:
    facts = Facts(part)
    yield from out_of_range(CHARMS, part, LIMITS)
    yield from _plain_items(facts)
    yield from _predictor_counts(facts)
    for sample in facts.samples:
        yield from _sample(sample)
    for result in facts.performance:
        yield from _performance(result)
    if kind is EvaluationKind.VALIDATION:
        yield from _from_development(facts)
    for term in facts.terms:
        yield from _term(term)
        if number(part[term.row], "predictor_divisor") == 0:
            yield Problem(term.row, "predictor_divisor", "A predictor cannot be divided by 0.")


def _at(key: str, message: str, *, excusable: bool = True) -> Problem:
    return Problem(RowId(CHARMS.section_of[key].key), key, message, excusable)


def _broken_limit(value: Decimal | None, least: int | None, most: int | None) -> str:
    """The allowed range in words, if the value lies outside it."""
    if value is None or ((least is None or value >= least) and (most is None or value <= most)):
        return ""
    if least is None:
        return f"cannot be above {most}"
    return f"cannot be below {least}" if most is None else f"must be from {least} to {most}"


def out_of_range(form: Form, part: Part, limits: Mapping[str, tuple[int | None, int | None]]) -> Iterator[Problem]:
    answers = plain(part)
    for key, ends in limits.items():
        if rule := _broken_limit(number(answers, key), *ends):
            yield Problem(RowId(form.section_of[key].key), key, f"{form.items[key].label} {rule}.")


def _plain_items(facts: Facts) -> Iterator[Problem]:
    for key, code in EXCLUSIVE.items():
        chosen = facts.codes(key)
        if code in chosen and len(chosen) > 1 and (option := CHARMS.items[key].option(code)):
            yield _at(key, f"“{option.label}” cannot go with another option. Choose one or the other.", excusable=False)
    if number(facts.answers, "epp_override") is not None and not text(facts.answers, "epp_reason"):
        yield _at("epp_reason", "Give the reason for overriding the EPP, or clear the override.", excusable=False)


def _predictor_counts(facts: Facts) -> Iterator[Problem]:
    candidates = count(facts.answers, "candidate_predictors")
    final = count(facts.answers, "final_predictors")
    if candidates is not None and facts.parameters is not None and facts.parameters < candidates:
        message = f"{candidates} predictors need at least {candidates} parameters, not {facts.parameters}."
        yield _at("candidate_parameters", message)
    # Papers count levels and interactions as predictors of the final model, so parameters are the fairer ceiling.
    ceiling = candidates if facts.parameters is None else facts.parameters
    if final is not None and ceiling is not None and final > ceiling:
        yield _at("final_predictors", f"The final model has more predictors ({final}) than candidates ({ceiling}).")


def _sample(sample: Sample) -> Iterator[Problem]:
    if sample.participants == 0:
        yield Problem(sample.row, "sample_participants", "A sample needs at least one participant.")
    elif sample.non_events is not None and sample.non_events < 0:
        message = f"There are more events ({sample.events}) than participants ({sample.participants})."
        yield Problem(sample.row, "sample_events", message)


def _performance(result: Performance) -> Iterator[Problem]:
    measure, estimate = result.measure, result.estimate
    numbers = {"measure_value": estimate.value, "measure_lower": estimate.lower, "measure_upper": estimate.upper}
    impossible = False
    for key, value in numbers.items():
        if value is not None and (rule := _broken_limit(value, measure.least, measure.most)):
            impossible = True
            advice = (
                f" If this is {value}%, enter {value.scaleb(-2)}." if measure.is_proportion and 1 < value <= 100 else ""
            )
            yield Problem(result.row, key, f"{measure.label} {rule}.{advice}")
    yield from _interval(result.row, "measure", estimate)
    if not impossible and estimate.value is not None and _lies_outside(_span(estimate.value), estimate):
        yield Problem(result.row, "measure_value", f"{estimate.value} lies outside its confidence interval.")
    if (result.stage, result.sample_role) in (("external", "development"), ("external", "internal")):
        message = "An external result cannot come from the development data. Check the validation and the sample."
        yield Problem(result.row, "measure_sample", message)


def _from_development(facts: Facts) -> Iterator[Problem]:
    """In an external validation, these would be published as external results."""
    advice = "This evaluation is an external validation. Move the row to the development, or remove it."
    for sample in facts.samples:
        if sample.role == "development":
            yield Problem(sample.row, "sample_role", f"This is a development sample. {advice}")
    for result in facts.performance:
        if result.stage == "apparent" or (result.stage != "external" and result.sample_role == "development"):
            yield Problem(result.row, "measure_stage", f"This result comes from the development data. {advice}")


def _term(term: Term) -> Iterator[Problem]:
    estimate = term.estimate
    yield from _interval(term.row, "effect", estimate)
    numbers = (
        ("effect", estimate.value, term.scale),
        ("effect_lower", estimate.lower, term.ci_scale),
        ("effect_upper", estimate.upper, term.ci_scale),
    )
    impossible = [
        Problem(term.row, key, f"{RATIOS[scale]} must be above 0. Is this a coefficient?")
        for key, value, scale in numbers
        # A small lower limit is often printed as 0.00.
        if scale in RATIOS and value is not None and (value < 0 or (value == 0 and key != "effect_lower"))
    ]
    yield from impossible
    if estimate.value is None or impossible:
        return
    if not term.scale:
        yield Problem(term.row, "effect_scale", "Say whether the estimate is a coefficient, an OR, an HR or points.")
    elif _lies_outside(_on_interval_scale(_span(estimate.value), term), estimate):
        advice = "" if term.ci_scale != term.scale else " If the interval is on another scale, choose its CI scale."
        yield Problem(term.row, "effect", f"{estimate.value} lies outside its confidence interval.{advice}")


def _interval(row: RowId, prefix: str, estimate: Estimate) -> Iterator[Problem]:
    if _is_reversed(estimate):
        message = f"The lower limit ({estimate.lower}) is above the upper limit ({estimate.upper})."
        yield Problem(row, f"{prefix}_lower", message)
    if estimate.se is not None and estimate.se < 0:
        yield Problem(row, f"{prefix}_se", "A standard error cannot be negative.")
    if not 50 <= estimate.level < 100:
        yield Problem(row, f"{prefix}_level", "Give the level as a percentage from 50 to under 100, such as 95.")


def _is_reversed(estimate: Estimate) -> bool:
    return estimate.lower is not None and estimate.upper is not None and estimate.lower > estimate.upper


def _span(printed: Decimal) -> Span:
    half = Decimal(5).scaleb(int(printed.as_tuple().exponent) - 1)
    return Span(printed - half, printed + half)


def _on_interval_scale(span: Span, term: Term) -> Span:
    """A ratio is the exponential of its coefficient."""
    if term.scale in RATIOS and term.ci_scale == "coefficient":
        return Span(span.low.ln(), span.high.ln())
    if term.scale == "coefficient" and term.ci_scale in RATIOS:
        # Capped, since a mistyped coefficient can be large enough to overflow.
        return Span(*(min(end, Decimal(1000)).exp() for end in span))
    return span


def _lies_outside(span: Span, estimate: Estimate) -> bool:
    """Whether rounding cannot explain it. A reversed interval is reported as that, and not twice."""
    below = estimate.lower is not None and span.high <= _span(estimate.lower).low
    above = estimate.upper is not None and span.low >= _span(estimate.upper).high
    return (below or above) and not _is_reversed(estimate)
