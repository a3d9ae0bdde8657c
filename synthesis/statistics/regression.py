"""Meta-regression and subgroups."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from synthesis.statistics import reml
from synthesis.statistics.distributions import chi_square_p, critical_value, f_p, two_sided_p
from synthesis.statistics.measures import Limits, Measure, Method
from synthesis.statistics.pooling import SEVERAL_MAXIMA, pool
from synthesis.statistics.reml import Array, Data, Effect, Fit
from synthesis.statistics.results import Coefficient, NotEstimable, Regression, Subgroup, Subgroups, Test

Values = Sequence[float | str | None]  # One for each estimate. Text makes the moderator categorical.

ESTIMATES_PER_TERM = 10  # The Cochrane Handbook's advice, in its section 10.11.
_COLLINEAR = 1e-7  # The tolerance of R's lm.


class _Term(NamedTuple):
    moderator: str
    level: str = ""
    reference: str = ""


def meta_regression(
    estimates: Sequence[Effect],
    moderators: Mapping[str, Values],
    method: Method = Method.HARTUNG_KNAPP,
    *,
    minimum: int = 3,
) -> Regression | NotEstimable:
    """On the estimates that have every moderator, if there are at least `minimum` of them."""
    kept = [at for at in range(len(estimates)) if all(_is_given(values[at]) for values in moderators.values())]
    if len(kept) < max(minimum, 3):
        return NotEstimable(f"Meta-regression needs {max(minimum, 3)} estimates with a value, and has {len(kept)}.")
    columns = {_Term(""): np.ones(len(kept))}
    for name, values in moderators.items():
        if len(set(given := [values[at] for at in kept])) == 1:
            return NotEstimable(f"“{name}” is the same for every estimate, so it can explain nothing.")
        columns |= _columns(name, given)
    if len(columns) == 1:
        return NotEstimable("Meta-regression needs a moderator.")
    if len(kept) <= len(columns):
        return NotEstimable(f"{len(kept)} estimates are too few for {len(columns)} coefficients.")
    x, to_original = standardised(np.column_stack(list(columns.values())))
    terms = list(columns)
    for term, remainder in zip(terms, np.linalg.qr(x).R.diagonal(), strict=True):
        if abs(remainder) < _COLLINEAR:
            return NotEstimable(
                f"“{term.moderator}” follows from the other moderators, so its effect is not separable."
            )
    data = Data.of([estimates[at] for at in kept])
    fit, total = reml.fit(data._replace(x=x)), reml.fit(data).tau2
    covariance, df = fit.inference(method)
    errors = np.sqrt((to_original @ covariance @ to_original.T).diagonal())
    figures = zip(terms, (to_original @ fit.coefficients).tolist(), errors.tolist(), strict=True)
    return Regression(
        k=len(kept),
        missing=tuple(sorted(set(range(len(estimates))) - set(kept))),
        coefficients=tuple(_coefficient(*each, df) for each in figures),
        omnibus=_omnibus(fit.coefficients[1:], covariance[1:, 1:], df),
        tau2=fit.tau2,
        i2=fit.i2,
        q=_q_test(fit.q, fit.df),
        r2=max(0.0, 100 * (1 - fit.tau2 / total)) if total else 0.0,
        remarks=(*_without_a_value(len(estimates) - len(kept)), *_remarks(fit, method)),
    )


def subgroups(
    estimates: Sequence[Effect],
    levels: Sequence[str | None],
    measure: Measure,
    method: Method = Method.HARTUNG_KNAPP,
    *,
    minimum: int = 1,
) -> Subgroups:
    """Each level that has `minimum` estimates is pooled with its own τ². Cochran's Q compares their Wald fits."""
    groups = []
    for level in _alphabetical({level for level in levels if level}):
        members = tuple(at for at, each in enumerate(levels) if each == level)
        pooled = pool([estimates[at] for at in members], measure, method) if len(members) >= minimum else None
        groups.append(Subgroup(level, members, pooled))
    missing = tuple(at for at, level in enumerate(levels) if not level)
    remarks = list(_without_a_value(len(missing)))
    if small := [f"“{group.level}”" for group in groups if not group.pooled]:
        remarks.append(f"Not pooled or compared, with fewer than {minimum} estimates: {', '.join(small)}.")
    fits, between = [group.pooled for group in groups if group.pooled], None
    if len(fits) < 2:
        remarks.append("There are not two subgroups to compare.")
    else:
        data = Data.of(fits)._replace(v=np.array([each.wald_se**2 for each in fits]))
        between = _q_test(reml.least_squares(data).q, data.df)
        if any(each.k < 3 for each in fits):
            remarks.append("A subgroup has fewer than three estimates, so the test may overstate the difference.")
    return Subgroups(groups=tuple(groups), missing=missing, between=between, remarks=tuple(remarks))


def standardised(x: Array) -> tuple[Array, Array]:
    """Moderators centred and scaled, so that their units cost no precision, and the map back for coefficients."""
    centre = x.mean(axis=0)
    centre[0] = 0
    spread = np.abs(x - centre).max(axis=0)
    to_original = np.diag(1 / spread)
    to_original[0] -= centre / spread
    return (x - centre) / spread, to_original


def coefficient_test(estimate: float, se: float, df: int | None) -> Test:
    statistic = estimate / se
    return Test("z" if df is None else "t", statistic, () if df is None else (df,), two_sided_p(statistic, df))


def _is_given(value: float | str | None) -> bool:
    return bool(value) if value is None or isinstance(value, str) else math.isfinite(value)


def _alphabetical(levels: set[str]) -> list[str]:
    return sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))


def _columns(name: str, values: Values) -> dict[_Term, Array]:
    if not any(isinstance(value, str) for value in values):
        return {_Term(name): np.array(values, dtype=float)}
    words = [str(value) for value in values]
    reference, *others = _alphabetical(set(words))
    return {_Term(name, level, reference): np.array([word == level for word in words], float) for level in others}


def _coefficient(term: _Term, estimate: float, se: float, df: int | None) -> Coefficient:
    half_width = critical_value(df) * se
    ci = Limits(estimate - half_width, estimate + half_width)
    return Coefficient(**term._asdict(), estimate=estimate, se=se, ci=ci, test=coefficient_test(estimate, se, df))


def _omnibus(slopes: Array, covariance: Array, df: int | None) -> Test:
    statistic, count = max(0.0, float(slopes @ np.linalg.lstsq(covariance, slopes)[0])), len(slopes)
    if df is None:
        return _q_test(statistic, count)
    return Test("F", statistic / count, (count, df), f_p(statistic / count, count, df))


def _q_test(statistic: float, df: int) -> Test:
    return Test("Q", statistic, (df,), chi_square_p(statistic, df))


def _without_a_value(count: int) -> Iterator[str]:
    if count:
        yield f"{count} {'estimate has no value and is' if count == 1 else 'estimates have no value and are'} left out."


def _remarks(fit: Fit, method: Method) -> Iterator[str]:
    if len(fit.weights) < ESTIMATES_PER_TERM * (len(fit.coefficients) - 1):
        yield f"With fewer than {ESTIMATES_PER_TERM} estimates for each term, take the result as exploratory."
    if fit.maxima > 1:
        yield SEVERAL_MAXIMA
    if method is Method.HARTUNG_KNAPP and fit.has_no_scatter:
        yield (
            "The model fits exactly, so Hartung-Knapp intervals would have no width. They use the studies' own "
            "standard errors with the t distribution (the modified Hartung-Knapp method)."
        )
