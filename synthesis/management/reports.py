"""What `pool` finds in a table, in the shape of its JSON."""

from collections.abc import Iterable
from typing import Any

from references.readers.reading import Unreadable
from synthesis.management.headings import COUNTS
from synthesis.management.table import Omitted, Study, Table
from synthesis.statistics.estimates import Estimate, LeftOut, Reported, derive
from synthesis.statistics.measures import Limits, Measure, Method

Report = dict[str, Any]


def performance_report(table: Table, measure: Measure, method: Method) -> Report:
    from synthesis.statistics.pooling import pool

    used: list[tuple[Study, Estimate]] = []
    omitted = list(table.omitted)
    for study in table.studies:
        outcome = derive(measure, Reported(**study.figures))
        if isinstance(outcome, LeftOut):
            omitted.append(Omitted(study.row, study.label, outcome.reason))
        else:
            used.append((study, outcome))
    if not used:
        raise _nothing_to_pool(omitted, table)
    pooled = pool([estimate for _, estimate in used], measure, method)
    rows = [
        {
            "row": study.row,
            "study": study.label,
            "estimate": estimate.value,
            **_limits("ci", estimate.ci),
            "y": estimate.y,
            "se": estimate.se,
            "weight": weight,
            "derivation": estimate.derivation,
            "remarks": estimate.remarks,
        }
        for (study, estimate), weight in zip(used, pooled.weights, strict=True)
    ]
    return {
        "measure": measure,
        "scale": measure.scale,
        "method": pooled.method,
        "k": pooled.k,
        "estimate": pooled.estimate,
        **_limits("ci", pooled.ci),
        **_limits("prediction", pooled.prediction),
        "tau2": pooled.tau2,
        **_limits("tau2", pooled.tau2_ci),
        "i2": pooled.i2,
        "q": pooled.q,
        "q_p": pooled.q_p,
        "rows": rows,
        **_caveats(table, omitted, pooled.remarks),
    }


def accuracy_reports(table: Table) -> list[Report]:
    """One for each cut-off: numbers in order, then words, then the rows that have none."""
    by_cutoff: dict[float | str | None, list[Study]] = {}
    for study in table.studies:
        by_cutoff.setdefault(study.cutoff, []).append(study)
    cutoffs = sorted(by_cutoff, key=lambda cutoff: (cutoff is None, isinstance(cutoff, str), cutoff))
    reports = [_accuracy_report(table, cutoff, by_cutoff[cutoff]) for cutoff in cutoffs]
    if not any(report["k"] for report in reports):
        raise _nothing_to_pool({*table.omitted, *(Omitted(**row) for r in reports for row in r["left_out"])}, table)
    return reports


def _accuracy_report(table: Table, cutoff: float | str | None, studies: list[Study]) -> Report:
    from synthesis.statistics import bivariate

    fit = bivariate.fit([[study.figures.get(name) for name in COUNTS] for study in studies])
    report: Report = {"cutoff": cutoff, "k": fit.studies}
    for name, interval in (("sensitivity", fit.sensitivity), ("specificity", fit.specificity)):
        report[name] = interval and interval.estimate
        report |= _limits(f"{name}_ci", Limits(interval.lower, interval.upper) if interval else None)
    omitted = [Omitted(studies[each.index].row, studies[each.index].label, each.reason) for each in fit.left_out]
    return report | {
        "sd_sensitivity": fit.sd_sensitivity,
        "sd_specificity": fit.sd_specificity,
        "correlation": fit.correlation,
        **_caveats(table, table.omitted + omitted, fit.remarks),
    }


def _limits(name: str, limits: Limits | None) -> Report:
    lower, upper = limits or (None, None)
    return {f"{name}_lower": lower, f"{name}_upper": upper}


def _caveats(table: Table, omitted: list[Omitted], remarks: Iterable[str]) -> Report:
    return {
        "left_out": [each._asdict() for each in sorted(omitted)],
        "remarks": [*remarks, *table.remarks],
        "unused_columns": table.unused_columns,
    }


def _nothing_to_pool(omitted: Iterable[Omitted], table: Table) -> Unreadable:
    lines = ["No row can be pooled.", *(f"Row {each.row}: {each.reason}" for each in sorted(omitted)[:10])]
    if table.unused_columns:
        lines.append(f"Columns not used: {', '.join(table.unused_columns[:16])}.")
    return Unreadable("\n".join(lines))
