"""The draft methods and results of an analysis of model performance. Each sentence rests on what was computed."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from synthesis import wording
from synthesis.results_types import Explained, Result
from synthesis.rows import STAGES
from synthesis.spec import Rule
from synthesis.statistics.measures import Method
from synthesis.statistics.results import Asymmetry, NotEstimable, Regression, Summary
from writeup.phrasing import counted, listed, paragraph, studies, were

_BY_HAND = {True: "put in", False: "left out"}
_ONE_EACH = (
    "We took one result from each evaluation. We preferred, in this order, one with a reported or derivable standard "
    "error, the most independent validation, the whole sample to a subgroup, and the horizon that most evaluations "
    "had. Where that gave a subgroup, we took the other subgroups too."
)
_BEST = (
    "Of those results that had a standard error, we kept the highest for each study and outcome. Subgroups competed "
    "together, by their mean, and only where no whole sample did."
)


def methods(result: Result) -> list[str]:
    parts = [chain(_selection(result), _errors(result)), _pooling(result), _further(result)]
    return [*filter(None, map(paragraph, parts))]


def _quoted(names: tuple[str, ...]) -> str:
    return " or ".join(f"“{each}”" for each in names)


def _selection(result: Result) -> Iterator[str]:
    spec = result.spec
    stages = listed(STAGES.get(each, each).lower().replace("apparent", "apparent performance") for each in spec.stages)
    model = "any model" if spec.model is None else result.model or "one model"
    scope = f", for the outcome {_quoted(spec.outcomes)}" * bool(spec.outcomes)
    scope += f", at a horizon of {_quoted(spec.horizons)}" * bool(spec.horizons)
    yield f"We sought the {spec.measure.noun} of {model} in {stages}{scope}."
    yield {
        Rule.EACH: _ONE_EACH,
        Rule.BEST: f"{_ONE_EACH} {_BEST}",
        Rule.BY_HAND: "We chose the results one by one, and recorded our reasons.",
    }[spec.rule]
    if any(row.is_stand_in for row in result.used):
        yield "Where there was no usable C-statistic, accuracy stood in for it."
    choices = Counter(row.choice.is_included for row in result.rows if row.choice)
    if choices and spec.rule is not Rule.BY_HAND:
        done = [f"{verb} {counted(choices[key], 'result')}" for key, verb in _BY_HAND.items() if choices[key]]
        yield f"We {listed(done)} by hand, and recorded our reasons."


def _errors(result: Result) -> Iterator[str]:
    estimates = [row.estimate for row in result.rows if row.estimate]
    if ways := Counter(each.derivation for each in estimates):
        counts = (f"{way[0].lower()}{way[1:]} for {counted(count, 'estimate')}" for way, count in ways.most_common())
        yield f"Standard errors came {', and '.join(counts)}."
    if count := sum(each.departs for each in estimates):
        yield f"For {counted(count, 'estimate')} the usual formula did not apply, and the table gives the rule used."


def _pooling(result: Result) -> Iterator[str]:
    spec, pooled = result.spec, result.pooled
    if not pooled:
        yield f"We did not pool, since that needed at least {max(2, spec.least_to_pool)} usable estimates."
        return
    yield (
        f"We pooled the estimates{wording.on_scale(spec.measure)} in a random-effects model, and estimated the "
        "between-study variance (τ²) by restricted maximum likelihood."
    )
    method = "modified Hartung-Knapp" if pooled.is_truncated else spec.method.label
    why = ", because the estimates were identical" * pooled.is_truncated
    yield f"The 95% confidence interval (CI) is by the {method} method{why}."
    yield "We described heterogeneity with τ², I² and Cochran’s Q."
    if pooled.prediction:
        yield "The 95% prediction interval uses the t distribution with two fewer degrees of freedom than estimates."


def _further(result: Result) -> Iterator[str]:
    spec = result.spec
    if compared := [f"“{each.label}”" for each in result.explained if each.subgroups and each.subgroups.between]:
        yield (
            f"We compared subgroups by {listed(compared)} with Cochran’s Q, pooling each subgroup that had at least "
            f"{counted(spec.least_in_group, 'estimate')} with its own τ²."
        )
    if fitted := [f"“{each.label}”" for each in result.explained if isinstance(each.regression, Regression)]:
        tests = "Wald" if spec.method is Method.WALD else "Hartung-Knapp"
        apart = ", each on its own," * bool(fitted[1:])
        yield f"We fitted a meta-regression on {listed(fitted)}{apart} with {tests} tests."
    if result.leave_one_out:
        yield "We repeated the analysis without each estimate in turn."
    if repeated := [words for words, found in _restricted(result) if isinstance(found, Summary)]:
        yield f"We also pooled {', and '.join(repeated)}."
    if isinstance(result.funnel, Asymmetry):
        yield "We tested the funnel plot for asymmetry with Egger’s regression."


def _restricted(result: Result) -> Iterator[tuple[str, Summary | NotEstimable]]:
    if result.low_risk:
        yield "with only the results at low risk of bias", result.low_risk.pooled
    if result.without_stand_ins:
        yield "without the accuracies", result.without_stand_ins.pooled


def results(result: Result) -> list[str]:
    main = chain(_rows(result), _summary(result), result.warnings)
    parts = [main, *(_explained(each, result) for each in result.explained), _sensitivity(result)]
    return [*filter(None, map(paragraph, parts))]


def _rows(result: Result) -> Iterator[str]:
    used, noun = result.used, result.spec.measure.noun
    if used:
        sizes = [row.reported.n_participants for row in used]
        total = f", with {sum(filter(None, sizes)):,.0f} participants in all," * (all(sizes) and not result.overlaps)
        source = studies(len({row.study_id for row in used}))
        yield f"{counted(len(used), 'estimate')} of the {noun} from {source}{total} {were(len(used))} usable."
    if count := sum(row.is_chosen for row in result.left_out):
        yield f"{counted(count, 'result')} could not be used, for reasons that the table gives."
    if count := len(result.without_result):
        yield f"{counted(count, 'evaluation')} had no {noun} that matched."
    if count := len(result.not_agreed):
        yield f"Extraction is not agreed yet for {counted(count, 'study or evaluation', 'studies or evaluations')}."


def _estimate(summary: Summary) -> str:
    return wording.with_limits(summary.estimate, summary.ci, summary.measure, "95% CI ")


def _range(values: list[float], result: Result) -> str:
    low, high = (wording.with_limits(each, None, result.spec.measure) for each in (min(values), max(values)))
    return f"was {low}" if low == high else f"ranged from {low} to {high}"


def _summary(result: Result) -> Iterator[str]:
    measure, pooled = result.spec.measure, result.pooled
    if not pooled:
        yield result.too_little
        if values := [row.value for row in result.plotted if row.value is not None]:
            yield f"The {measure.noun} {_range(values, result)}."
        return
    yield f"The pooled {measure.noun} was {_estimate(pooled)}."
    if pooled.prediction:
        yield f"The 95% prediction interval was {wording.span(pooled.prediction, measure)}."
    yield f"Heterogeneity was estimated as {wording.heterogeneity(pooled)}."
    yield from map(wording.with_minus_signs, pooled.remarks)


def _explained(explained: Explained, result: Result) -> Iterator[str]:
    groups, fit, name = explained.subgroups, explained.regression, f"“{explained.label}”"
    if groups and groups.between:
        pooled = [(group.level, group.pooled) for group in groups.groups if group.pooled]
        figures = [f"{_estimate(each)} for “{level}” ({counted(each.k, 'estimate')})" for level, each in pooled]
        yield f"By {name}, the {result.spec.measure.noun} was {listed(figures)}."
        yield f"The test for a difference between subgroups gave {wording.tested(groups.between)}."
        yield from groups.remarks
    elif groups:
        least = counted(result.spec.least_in_group, "estimate")
        yield f"Subgroups by {name} were not compared, since fewer than two had {least} or more."
        return
    if isinstance(fit, NotEstimable):
        yield f"No meta-regression was fitted on {name}. {fit.reason}"
        return
    yield f"Meta-regression on {name} ({fit.k} estimates) gave {wording.tested(fit.omnibus)}, with R² = {fit.r2:.0f}%."
    if explained.is_number:
        yield f"The slope{wording.on_scale(result.spec.measure)} was {wording.coefficient(fit.coefficients[1])}."
        yield from fit.remarks


def _sensitivity(result: Result) -> Iterator[str]:
    if values := [each.estimate for _, each in result.leave_one_out]:
        yield f"Leaving out each estimate in turn, the pooled {result.spec.measure.noun} {_range(values, result)}."
    for words, found in _restricted(result):
        if isinstance(found, Summary):
            yield f"Pooled {words} ({counted(found.k, 'estimate')}), it was {_estimate(found)}."
        else:
            yield f"There was too little to pool {words}."
    if isinstance(result.funnel, Asymmetry):
        yield f"Egger’s test of funnel asymmetry gave {wording.tested(result.funnel.test)}."
        yield from result.funnel.remarks
    elif result.pooled:
        yield f"Funnel asymmetry was not tested. {result.funnel.reason}"
