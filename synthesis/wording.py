"""The figures of a meta-analysis as a journal prints them, and the names under which its files download."""

import re
from decimal import Decimal

from synthesis.statistics.measures import Limits, Measure
from synthesis.statistics.results import Coefficient, Summary, Test

PREFIX = "analysis-"


def export_name(analysis: int, part: str = "") -> str:
    """It outlasts a change of title."""
    return f"{PREFIX}{analysis}" + f"-{part}" * bool(part)


def moderator_part(key: str) -> str:
    return "by-" + re.sub(r"\W", "-", key.removeprefix("item:"), flags=re.ASCII)


def number(value: float, places: int) -> str:
    """An interval on one degree of freedom can reach far enough to need a power of ten."""
    text = f"{value:.1e}" if abs(value) >= 1e6 else f"{round(value, places) + 0:.{places}f}"
    return text.replace("-", "−")


def with_minus_signs(remark: str) -> str:
    """For a remark of the statistics, which a terminal also shows, and so has hyphens."""
    return re.sub(r"(?<= )-(?=\d)", "−", remark)


def with_hyphens(text: str) -> str:
    """For text in a table, beside cells that must stay numbers to a spreadsheet."""
    return re.sub(r"−(?=\d)", "-", text)


def significant(value: float) -> str:
    """For a variance or a coefficient, whose size depends on its units."""
    return "0" if abs(value) < 1e-12 else number(value, 3) if abs(value) >= 0.01 else f"{value:.2g}".replace("-", "−")


def as_decimal(value: float) -> Decimal:
    """The same, for a cell that a spreadsheet takes as a number."""
    return Decimal(with_hyphens(significant(value)))


def coefficient(found: Coefficient) -> str:
    return f"{significant(found.estimate)} (95% CI {' to '.join(map(significant, found.ci))})"


def places_of(measure: Measure) -> int:
    return 3 if measure is Measure.C_STATISTIC else 2


def span(limits: Limits, measure: Measure) -> str:
    return " to ".join(number(each, places_of(measure)) for each in limits)


def with_limits(value: float, limits: Limits | None, measure: Measure, label: str = "") -> str:
    return number(value, places_of(measure)) + (f" ({label}{span(limits, measure)})" if limits else "")


def p_value(p: float) -> str:
    return "P < 0.001" if p < 0.001 else "P > 0.99" if p > 0.99 else f"P = {p:.{3 if p < 0.1 else 2}f}"


def tested(test: Test) -> str:
    df = f", df = {' and '.join(map(str, test.df))}" if test.df else ""
    return f"{test.name} = {number(test.statistic, 2)}{df}, {p_value(test.p)}"


def on_scale(measure: Measure) -> str:
    return f" on the {measure.scale} scale" * (measure.scale != "original")


def heterogeneity(summary: Summary) -> str:
    q = tested(Test("Q", summary.q, (summary.k - 1,), summary.q_p))
    return f"τ² = {significant(summary.tau2)}{on_scale(summary.measure)}; I² = {summary.i2:.0f}%; {q}"
