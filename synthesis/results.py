"""An analysis of performance, computed from the agreed answers as they stand. Importing this loads numpy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from consensus.agreed_types import AgreedReview
from exports.text import counted
from probast.definition import Rating
from studies.codebook import Codebook
from studies.names import fold, tidy
from synthesis import results_warnings as warnings
from synthesis.choosing import Verdict, choose
from synthesis.moderators import Lookups, Moderator, Reading, moderators_in
from synthesis.results_types import Explained, Restricted, Result, Row
from synthesis.rows import Candidate, candidates_of, evaluated_in
from synthesis.rows_derived import as_printed, derived_from, reported_by
from synthesis.spec import Spec
from synthesis.statistics.estimates import Estimate, LeftOut
from synthesis.statistics.funnel import asymmetry
from synthesis.statistics.influence import leave_one_out
from synthesis.statistics.pooling import pool
from synthesis.statistics.regression import meta_regression, subgroups
from synthesis.statistics.results import Asymmetry, NotEstimable

__all__ = ["Explained", "Restricted", "Result", "Row", "analyse"]


def analyse(data: AgreedReview, spec: Spec, vocabulary: Codebook) -> Result:
    sources, lookups = evaluated_in(data), Lookups(data, vocabulary)
    candidates = [each for source in sources for each in candidates_of(source, spec.measure)]
    derived = {each: derived_from(each, spec.measure) for each in candidates}
    verdicts = choose(candidates, spec, lambda each: isinstance(derived[each], Estimate))
    shown = [each for each in verdicts if each.is_in_scope or each.choice]
    rows = {each.candidate: _row(each, derived[each.candidate], spec, lookups) for each in shown}
    used = [each for each, row in rows.items() if row.estimate]
    estimates = _estimates([*rows.values()])

    chosen = [each for each, row in rows.items() if row.is_chosen]
    too_little = _too_little(len(used), spec) if chosen else "There is nothing to pool, since no row is chosen."
    pooled = None if too_little else pool(estimates, spec.measure, spec.method)
    for each, weight in zip(used, pooled.weights, strict=True) if pooled else ():
        rows[each] = replace(rows[each], weight=weight)
    in_use = [rows[each] for each in used]
    risk_label = next((risk.label for risk in map(lookups.risk, rows) if risk), "")
    known = moderators_in(data.forms, vocabulary) if spec.moderators else {}
    low, real = [row for row in in_use if row.rating is Rating.LOW], [row for row in in_use if not row.is_stand_in]
    models = (each for study in data.studies for each in study.evaluations if each.model_id == spec.model)
    overlaps = tuple(warnings.shared_people(used))
    return Result(
        spec=spec,
        model=next((each.model for each in models), ""),
        rows=tuple(rows.values()),
        others=tuple(
            _row(each, derived[each.candidate], spec, None) for each in verdicts if each.candidate not in rows
        ),
        pooled=pooled,
        too_little=too_little,
        explained=tuple(
            _explained(known[key], used, estimates, spec, lookups) for key in spec.moderators if pooled and key in known
        ),
        leave_one_out=tuple(
            zip(in_use, leave_one_out(estimates, spec.measure, spec.method) if pooled else (), strict=False)
        ),
        low_risk=_restricted("Low risk of bias only", low, spec) if pooled and risk_label else None,
        without_stand_ins=_restricted("Without accuracy", real, spec) if pooled and len(real) < len(used) else None,
        funnel=_funnel(estimates, spec),
        risk_label=risk_label,
        overlaps=overlaps,
        warnings=(
            *(overlaps if pooled else ()),
            *warnings.lone_subgroups(used),
            *warnings.mixtures(used if pooled else []),
            *warnings.unsettled(chosen),
            *warnings.lost_choices(spec, verdicts),
            *["A moderator is left out, since the review no longer has it."] * (not set(spec.moderators) <= set(known)),
        ),
        not_agreed=tuple(warnings.not_agreed(data, spec)),
        without_result=tuple(warnings.without_result(sources, spec, verdicts)),
    )


def _row(verdict: Verdict, derived: Estimate | LeftOut, spec: Spec, lookups: Lookups | None) -> Row:
    """Without `lookups` it has no risk of bias, which a row outside the analysis does not need."""
    each, is_chosen = verdict.candidate, not verdict.left_out
    risk = lookups.risk(each) if lookups else None
    estimate = derived if is_chosen and isinstance(derived, Estimate) else None
    is_from_counts = estimate is not None and not estimate.derivation.endswith(("SE", "CI"))
    return Row(
        key=each.key,
        label=each.label,
        study=each.source.study.label,
        study_id=each.source.study.id,
        model=each.source.evaluation.model,
        outcome=each.source.outcome,
        horizon=each.horizon,
        cohort=each.cohort,
        reported=reported_by(each),
        printed=as_printed(each, spec.measure),
        estimate=estimate,
        left_out=verdict.left_out or (derived.reason if isinstance(derived, LeftOut) else ""),
        is_chosen=is_chosen,
        value=derived.value,
        weight=None,
        rating=risk.rating if risk else None,
        is_stand_in=each.is_stand_in,
        flags=(*each.flags, *["rating under correction"] * bool(risk and risk.is_reopened)),
        cautions=(*(estimate.remarks if estimate else ()), *(each.cautions if is_from_counts else ())),
        choice=verdict.choice,
    )


def _estimates(rows: Sequence[Row]) -> list[Estimate]:
    return [row.estimate for row in rows if row.estimate]


def _too_little(count: int, spec: Spec) -> str:
    if count >= (least := max(2, spec.least_to_pool)):
        return ""
    if not count:
        return "There is nothing to pool: no estimate has a standard error that is reported or can be derived."
    return f"There is too little to pool: {counted(count, 'usable estimate')}, and at least {least} are needed."


def _restricted(label: str, rows: Sequence[Row], spec: Spec) -> Restricted:
    too_little = _too_little(len(rows), spec) if rows else "No row is left."
    found = NotEstimable(too_little) if too_little else pool(_estimates(rows), spec.measure, spec.method)
    return Restricted(label, tuple(rows), found)


def _funnel(estimates: Sequence[Estimate], spec: Spec) -> Asymmetry | NotEstimable:
    if len(estimates) < (least := max(spec.least_for_funnel, spec.least_to_pool)):
        return NotEstimable(f"Asymmetry is tested from {least} estimates, and this analysis has {len(estimates)}.")
    return asymmetry(estimates)


def _explained(
    moderator: Moderator, rows: Sequence[Candidate], estimates: Sequence[Estimate], spec: Spec, lookups: Lookups
) -> Explained:
    values: list[Reading] = [moderator.read(lookups, each) for each in rows]
    key, label, least = moderator.key, moderator.label, spec.least_in_group
    if moderator.is_number:
        trend = meta_regression(estimates, {label: values}, spec.method, minimum=spec.least_for_trend)
        return Explained(key, label, True, tuple(values), None, trend, tuple(values))
    spellings: dict[str, str] = {}
    levels = [spellings.setdefault(fold(str(each)), tidy(str(each))) if each else None for each in values]
    sizes = Counter(filter(None, levels))
    large = [each if each and sizes[each] >= least else None for each in levels]
    groups = subgroups(estimates, levels, spec.measure, spec.method, minimum=least)
    if len(set(large) - {None}) < 2:
        too_few = NotEstimable(f"Meta-regression needs two categories with {counted(least, 'estimate')} or more each.")
        return Explained(key, label, False, tuple(levels), groups, too_few, tuple(large))
    regression = meta_regression(estimates, {label: large}, spec.method)
    return Explained(key, label, False, tuple(levels), groups, regression, tuple(large))
