"""The tables of an analysis of test accuracy."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from exports.table import Cell, Heading, Note, Plain, Row, Table, tidy_table
from synthesis.accuracy.printing import NOT_POOLED, difference_text, own, per_thousand, ratio, share, spread
from synthesis.accuracy.results import Comparison, Group, Result
from synthesis.accuracy.rows import Entry
from synthesis.statistics.roc import predictive_values

_CI = "CI: confidence interval."
_SUMMARY = ("Studies", "People (with the condition)", "Sensitivity (95% CI)", "Specificity (95% CI)")
_INPUT = ("study", "true_positives", "false_negatives", "false_positives", "true_negatives")


def _head(*titles: str) -> list[list[Cell]]:
    return [[Cell(title) for title in titles]]


def _summary(group: Group) -> list[Plain]:
    fit = group.fit
    estimates = [share(fit.sensitivity), share(fit.specificity)] if fit else [NOT_POOLED] * 2
    return [group.studies, f"{group.people:,} ({group.cases:,})", *estimates]


def remarks_of(groups: Sequence[Group], before: str = "") -> list[Note]:
    """Each remark once, after the names that it holds for."""
    names: dict[str, list[str]] = {}
    for group in groups:
        for remark in group.remarks:
            names.setdefault(remark, []).append(group.name)
    return [Note(f"{before}{'; '.join(each)}: {remark}") for remark, each in names.items()]


def across_cutoffs(result: Result) -> Table:
    rows: list[Row] = []
    highest = result.highest_sum
    for group in result.cutoffs:
        more = [""] * 5
        if fit := group.fit:
            ratios = (fit.positive_likelihood_ratio, fit.negative_likelihood_ratio, fit.diagnostic_odds_ratio)
            sds = f"{spread(fit.sd_sensitivity)}; {spread(fit.sd_specificity)}"
            more = [*map(ratio, ratios), sds, spread(fit.correlation)]
        name = Cell(group.name, marks="*" * (group is highest), strong=group is result.chosen)
        rows.append([name, *_summary(group), *more])
    notes = remarks_of(result.cutoffs, "Cut-off ")
    if highest:
        words = "The highest sum of sensitivity and specificity. It is picked from these data, and so is optimistic."
        notes.insert(0, Note(words, "*"))
    head = _head("Cut-off", *_SUMMARY, "LR+ (95% CI)", "LR− (95% CI)", "DOR (95% CI)", "SDs", "Correlation")
    key = (
        f"{_CI} LR: likelihood ratio. DOR: diagnostic odds ratio. SDs and correlation: of logit sensitivity and "
        "logit specificity, between studies."
    )
    return Table("cut-offs", f"Summary accuracy of {result.test} at each cut-off", head, rows, key, notes)


def of_studies(result: Result) -> Table:
    """What the forest plots show."""
    domains, chosen = result.rows.domains, result.chosen
    rows: list[Row] = []
    for each in chosen.entries if chosen else []:
        ratings = [Cell(rating.label, rating) if rating else "Not agreed" for rating in each.sample.ratings]
        estimates = [own(each.table.sensitivity), own(each.table.specificity)]
        rows.append([each.sample.label, *each.counts, *estimates, *ratings, "; ".join(each.remarks)])
    head = _head("Study", "TP", "FP", "FN", "TN", *_SUMMARY[2:], *(each.name for each in domains), "Remarks")
    key = "TP, FP, FN, TN: true and false positives and negatives. CI: exact confidence interval."
    notes = [Note("Each domain shows its risk of bias under QUADAS-2.")] * bool(domains)
    return Table("studies", f"Studies of {at_chosen(result)}", head, rows, key, notes)


def at_chosen(result: Result) -> str:
    return f"{result.test} at cut-off {result.chosen.name}" if result.chosen else result.test


def of_predictive_values(result: Result) -> Table:
    rows: list[Row] = []
    if (chosen := result.chosen) and chosen.fit and chosen.point:
        for prevalence in result.spec.prevalences:
            values = predictive_values(chosen.fit, float(prevalence / 100))
            counts = per_thousand(float(prevalence / 100), *chosen.point)
            rows.append([f"{prevalence:f}%", share(values.positive), share(values.negative), *counts])
    head = _head("Prevalence", "PPV (95% CI)", "NPV (95% CI)", "TP", "FP", "FN", "TN")
    key = (
        "PPV, NPV: positive and negative predictive value. TP, FP, FN, TN: true and false positives and negatives "
        f"in 1,000 people tested. {_CI}"
    )
    notes = [Note("The intervals take the prevalence as known, and leave out the variation between studies.")]
    return Table("predictive-values", f"Predictive values of {at_chosen(result)}", head, rows, key, notes)


def of_subgroups(result: Result) -> Table:
    rows: list[Row | Heading] = []
    notes: list[Note] = []
    for comparison in result.comparisons:
        rows += [Heading(comparison.title), *([each.name, *_summary(each)] for each in comparison.groups)]
        notes += [Note(f"{comparison.title}. {each}") for each in _about(comparison)]
        notes += remarks_of(comparison.groups, f"{comparison.title}. ")
    return Table("subgroups", f"Subgroups of {at_chosen(result)}", _head("Subgroup", *_SUMMARY), rows, _CI, notes)


def _about(comparison: Comparison) -> Iterator[str]:
    yield difference_text(comparison)
    if comparison.is_at_median:
        yield "The studies are split at their median."
    if comparison.unknown:
        yield f"Left out, with no agreed answer: {'; '.join(each.sample.label for each in comparison.unknown)}."


def of_left_out(result: Result) -> Table:
    rows = [[each.label, each.reason] for each in result.left_out]
    return Table("left-out", f"Tables of {result.test} that are left out", _head("Table", "Why"), rows, prose=True)


def _input(entry: Entry) -> list[Plain]:
    tp, fp, fn, tn = entry.counts
    return [entry.sample.label, tp, fn, fp, tn]


def _cutoff(group: Group, entry: Entry) -> Plain:
    """A number stays one, so that a minus sign is not guarded as a formula."""
    return group.name if entry.table.score is None else Decimal(group.name)


def input_table(result: Result) -> Table:
    rows = [[_cutoff(group, each), *_input(each)] for group in result.cutoffs for each in group.entries]
    return tidy_table("input", f"The 2×2 tables of {result.test}", ["cutoff", *_INPUT], rows)


def subgroup_input(result: Result) -> Table:
    rows = [
        [comparison.title, group.name, *_input(each)]
        for comparison in result.comparisons
        for group in comparison.groups
        for each in group.entries
    ]
    title = f"The subgroups’ 2×2 tables of {at_chosen(result)}"
    return tidy_table("subgroup-input", title, ["comparison", "subgroup", *_INPUT], rows)
