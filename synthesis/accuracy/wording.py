"""The methods and results paragraphs of an analysis of test accuracy."""

from collections.abc import Iterator

from exports.text import counted
from synthesis.accuracy.printing import difference_text, share
from synthesis.accuracy.results import Group, Result, studies
from synthesis.accuracy.tables import remarks_of
from synthesis.statistics.bivariate import NODES
from synthesis.statistics.roc import predictive_values

_CI = "95% CI "


def methods(result: Result) -> list[str]:
    return [" ".join(_methods(result))]


def _methods(result: Result) -> Iterator[str]:
    spec = result.spec
    yield (
        f"We summarised the sensitivity and specificity of {result.test} at each cut-off that had at least "
        f"{studies(spec.least_to_pool)}, with the bivariate random-effects model. It was fitted to the 2×2 tables by "
        f"maximum likelihood, with binomial counts, adaptive Gauss–Hermite quadrature ({NODES} nodes a dimension) and "
        "no continuity correction. Summary intervals are Wald intervals on the logit scale, and each study’s are "
        "exact (Clopper–Pearson). A sample counted once at each cut-off, and never together with its subgroups."
    )
    groups = [*result.cutoffs, *(group for each in result.comparisons for group in each.groups)]
    if any(each.fit and not each.fit.bivariate for each in groups):
        yield "Where the bivariate model could not be fitted, sensitivity and specificity were summarised separately."
    if spec.low_risk_only:
        yield "Only samples at low risk of bias in every QUADAS-2 domain were included."
    if spec.exclusions:
        yield f"We left out {'; '.join(f'{each.label} ({each.reason})' for each in spec.exclusions)}."
    if not (chosen := result.chosen):
        return
    why = "" if result.is_chosen_by_hand or not result.cutoffs[1:] else ", chosen by its number of studies"
    if chosen.fit and chosen.fit.bivariate:
        yield f"At cut-off {chosen.name}{why}, we drew 95% confidence and prediction regions in ROC space."
    if chosen.point:
        yield "Predictive values were derived from the summary estimates, with the prevalence taken as known."
    if result.comparisons:
        yield (
            f"At cut-off {chosen.name}, we fitted the model separately to each subgroup of at least "
            f"{studies(spec.least_in_group)} ({'; '.join(each.title for each in result.comparisons)})."
        )
    if any(each.is_at_median for each in result.comparisons):
        yield "Numbers were split at their median."
    if any(each.difference and each.difference.joint for each in result.comparisons):
        yield "Subgroups of different samples were compared by Wald tests."


def _estimates(group: Group) -> str:
    size = f"{studies(group.studies)}, {counted(group.people, 'person', 'people')}, {group.cases:,} with the condition"
    if not (fit := group.fit):
        return f"there were too few studies to pool ({size})"
    sensitivity, specificity = (share(each, _CI).replace("Not", "not") for each in (fit.sensitivity, fit.specificity))
    return f"summary sensitivity was {sensitivity} and specificity was {specificity}, from {size}"


def results(result: Result) -> list[str]:
    paragraphs = [_at_chosen(result), _across(result), *_of_subgroups(result)]
    return [text for each in paragraphs if (text := " ".join(each))]


def headline(result: Result) -> str:
    if not (chosen := result.chosen):
        return f"No agreed 2×2 table of {result.test} could be used."
    return f"For {result.test} at cut-off {chosen.name}, {_estimates(chosen)}."


def _at_chosen(result: Result) -> Iterator[str]:
    yield headline(result)
    if not (chosen := result.chosen) or not chosen.fit:
        return
    yield from chosen.remarks
    for prevalence in result.spec.prevalences:
        values = predictive_values(chosen.fit, float(prevalence / 100))
        if values.positive and values.negative:
            yield (
                f"At a prevalence of {prevalence:f}%, the positive predictive value would be {share(values.positive)} "
                f"and the negative {share(values.negative)}."
            )


def _across(result: Result) -> Iterator[str]:
    if result.cutoffs[1:]:
        pooled = "all" if result.pooled == result.cutoffs else len(result.pooled) or "none"
        yield f"Of {len(result.cutoffs)} cut-offs, {pooled} could be pooled."
    if highest := result.highest_sum:
        there = "" if highest is result.chosen else f", where {_estimates(highest)}"
        yield f"The sum of sensitivity and specificity was highest at cut-off {highest.name}{there}."
    yield from result.cautions
    if left_out := [each for each in result.rows.left_out if not each.by_hand]:
        yield "Left out: " + " ".join(f"{each.label}: {each.reason}" for each in left_out)


def _of_subgroups(result: Result) -> Iterator[list[str]]:
    for comparison in result.comparisons:
        pooled = [each for each in comparison.groups if each.fit]
        said = [f"{comparison.title}.", *(f"For “{each.name}”, {_estimates(each)}." for each in pooled)]
        said += map(str, remarks_of(pooled))
        if few := [f"{each.name} ({each.studies})" for each in comparison.groups if not each.fit]:
            said.append(f"Too few studies to pool: {'; '.join(few)}.")
        if comparison.unknown:
            said.append(f"There was no agreed answer for {counted(len(comparison.unknown), 'sample')}.")
        yield [*said, *[difference_text(comparison)] * bool(pooled)]
