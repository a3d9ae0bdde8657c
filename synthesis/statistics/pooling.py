"""Random-effects pooling as metamisc's `valmeta` does it, with the rules for where that misleads."""

import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from synthesis.statistics import reml
from synthesis.statistics.distributions import chi_square_p, critical_value
from synthesis.statistics.measures import Measure, Method, Z
from synthesis.statistics.reml import Data, Effect, Fit
from synthesis.statistics.results import Pooled, Summary

_FEW = {
    1: "There is one estimate, so nothing is pooled: the result is that study's own, with its Wald interval.",
    2: "Two estimates say almost nothing about heterogeneity: τ² and I² are unreliable, and there is no prediction "
    "interval. Read the estimates themselves, not their average.",
    3: "With three estimates the prediction interval rests on one degree of freedom, and is very uncertain.",
}
SEVERAL_MAXIMA = (
    "The likelihood has more than one maximum, so τ² is poorly determined. The highest is used, and R may stop at "
    "another."
)
_OUTSIDE = (
    "τ² lies outside its own interval, which is made from Q. That happens when small and large studies scatter "
    "differently: look for outliers."
)


def pool(estimates: Sequence[Effect], measure: Measure, method: Method = Method.HARTUNG_KNAPP) -> Pooled:
    """Takes one estimate or more."""
    if not estimates:
        raise ValueError("There are no estimates to pool.")
    data = Data.of(estimates)
    fit = reml.fit(data)
    summary, limits = summarise(fit, measure, method), reml.tau2_limits(data) if data.df else None
    if limits and limits.upper and not limits.lower <= fit.tau2 <= limits.upper:
        summary = structs.replace(summary, remarks=(*summary.remarks, _OUTSIDE))
    return Pooled(
        **structs.asdict(summary),
        tau2_ci=limits,
        weights=tuple((100 * fit.weights / fit.weights.sum()).tolist()),
    )


def summarise(fit: Fit, measure: Measure, method: Method) -> Summary:
    covariance, df = fit.inference(method)
    k, y, se = fit.df + 1, float(fit.coefficients[0]), math.sqrt(covariance[0, 0])
    half_width = critical_value(df) * se
    return Summary(
        measure=measure,
        method=Method.WALD if df is None else method,
        k=k,
        y=y,
        se=se,
        estimate=measure.back_transform(y),
        ci=measure.limits(y, half_width),
        # Higgins, Thompson and Spiegelhalter, J R Stat Soc A 2009;172:137.
        prediction=measure.limits(y, critical_value(k - 2) * math.sqrt(fit.tau2 + se**2)) if k > 2 else None,
        tau2=fit.tau2,
        i2=fit.i2,
        q=fit.q,
        q_p=chi_square_p(fit.q, fit.df),
        wald_se=math.sqrt(fit.covariance[0, 0]),
        is_truncated=df is not None and fit.has_no_scatter,
        remarks=tuple(_remarks(fit, measure, half_width, is_hartung_knapp=df is not None)),
    )


def _remarks(fit: Fit, measure: Measure, half_width: float, *, is_hartung_knapp: bool) -> Iterator[str]:
    k, wald = fit.df + 1, Z * math.sqrt(fit.covariance[0, 0])
    if k in _FEW:
        yield _FEW[k]
    if is_hartung_knapp and fit.has_no_scatter:
        yield (
            "The estimates are identical, so the Hartung-Knapp interval would have no width. The intervals use the "
            "studies' own standard errors with the t distribution (the modified Hartung-Knapp method)."
        )
    elif is_hartung_knapp and half_width < wald:
        lower, upper = measure.limits(float(fit.coefficients[0]), wald)
        cause = "The estimates agree more closely than their standard errors imply"
        if fit.tau2 or fit.q >= fit.df:
            cause = "The estimates differ, but by less than τ² and their standard errors together imply"
        yield (
            f"{cause}, so the Hartung-Knapp interval is narrower than the Wald interval, {lower:z.3f} to {upper:z.3f}. "
            "Report the wider one too."
        )
    if fit.maxima > 1:
        yield SEVERAL_MAXIMA
    if k > 2 and not fit.tau2:
        yield "τ² is estimated as 0, so the prediction interval allows for no heterogeneity, though there may be some."
