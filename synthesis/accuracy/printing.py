"""The estimates of an analysis of test accuracy, as its tables, plots and text print them."""

from extraction.accuracy_facts import Proportion
from synthesis.accuracy.results import Comparison
from synthesis.statistics.bivariate import Interval
from synthesis.wording import number, p_value

NOT_POOLED, NOT_ESTIMABLE = "Not pooled", "Not estimable"


def _fixed(value: float, places: int = 2) -> str:
    """Halves, such as 1 in 8, go up, as in the review’s table of 2×2 counts."""
    return number(value + 1e-10, places)


def share(found: Interval | None, before: str = "") -> str:
    if not found:
        return NOT_ESTIMABLE
    return f"{_fixed(found.estimate)} ({before}{_fixed(found.lower)} to {_fixed(found.upper)})"


def exact(found: Proportion | None) -> Interval | None:
    return Interval(float(found.value), *found.interval()) if found else None


def own(found: Proportion | None) -> str:
    return share(exact(found))


def _sized(value: float) -> str:
    return "<0.01" if value < 0.005 else _fixed(value, 0 if value >= 100 else 1 if value >= 10 else 2)


def ratio(found: Interval | None) -> str:
    return f"{_sized(found.estimate)} ({_sized(found.lower)} to {_sized(found.upper)})" if found else NOT_ESTIMABLE


def spread(value: float | None) -> str:
    return NOT_ESTIMABLE if value is None else _fixed(value)


def per_thousand(prevalence: float, sensitivity: float, specificity: float) -> tuple[int, int, int, int]:
    """TP, FP, FN and TN, which add up to 1,000."""
    cases = round(1000 * prevalence)
    tp, tn = round(cases * sensitivity), round((1000 - cases) * specificity)
    return tp, 1000 - cases - tn, cases - tp, tn


def difference_text(comparison: Comparison) -> str:
    found = comparison.difference
    if not found:
        return "These subgroups come from the same studies and may overlap, so no difference between them is tested."
    if not (found.joint and found.sensitivity and found.specificity):
        return " ".join(found.remarks)
    test = (
        f"Wald test of a difference between {len(found.compared)} subgroups: χ² = {_fixed(found.joint.statistic)} on "
        f"{found.joint.df} df, {p_value(found.joint.p)} (sensitivity alone, {p_value(found.sensitivity.p)}; "
        f"specificity alone, {p_value(found.specificity.p)})."
    )
    return " ".join([test, *found.remarks])
