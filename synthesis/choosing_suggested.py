"""The analyses that a review's agreed results allow."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from consensus.agreed_types import AgreedReview
from studies.names import fold
from synthesis.choosing import choose
from synthesis.horizons import horizon_key
from synthesis.rows import STAGES, Candidate, candidates_of, evaluated_in, grouped
from synthesis.rows_derived import derived_from
from synthesis.spec import LONGEST_TITLE, Rule, Spec
from synthesis.statistics.estimates import Estimate
from synthesis.statistics.measures import Measure

MOST_OF_A_KIND = 4


class Suggestion(NamedTuple):
    title: str
    spec: Spec
    rows: int  # That it would pool.


def suggestions(data: AgreedReview) -> list[Suggestion]:
    """Single models first, since their validations are what a pooled estimate describes best."""
    sources = evaluated_in(data)
    found = [
        suggestion._replace(title=suggestion.title[:LONGEST_TITLE])
        for measure in Measure
        for suggestion in _of_measure(measure, [each for source in sources for each in candidates_of(source, measure)])
    ]
    return sorted(found, key=lambda each: each.spec.model is None)


def not_yet_saved(found: Sequence[Suggestion], saved: Sequence[Spec]) -> list[Suggestion]:
    return [each for each in found if not any(_asks_the_same(each.spec, spec) for spec in saved)]


def _asks_the_same(one: Spec, other: Spec) -> bool:
    first, second = (
        (
            (each.measure, each.rule, each.model, set(each.stages)),
            (set(map(fold, each.outcomes)), set(map(horizon_key, each.horizons))),
        )
        for each in (one, other)
    )
    return first == second


def _largest(rows: Sequence[Candidate], key: Callable[[Candidate], Hashable]) -> list[list[Candidate]]:
    several = [group for group in grouped(rows, key) if len({each.source for each in group}) > 1]
    return sorted(several, key=len, reverse=True)[:MOST_OF_A_KIND]


def _of_measure(measure: Measure, candidates: list[Candidate]) -> Iterator[Suggestion]:
    derived = {each: derived_from(each, measure) for each in candidates}
    usable = {each for each in candidates if isinstance(derived[each], Estimate)}
    external = [each for each in candidates if each in usable and each.stage == "external" and not each.is_stand_in]
    seen: list[set[Candidate]] = []
    for title, spec in _proposals(Spec(measure), external):
        taken = {each.candidate for each in choose(candidates, spec, usable.__contains__) if not each.left_out} & usable
        if len(taken) > 1 and taken not in seen:
            seen.append(taken)
            yield Suggestion(title, spec, len(taken))
    if not seen:
        stages = ("external",) if any(each.stage == "external" for each in candidates) else tuple(STAGES)
        spec = Spec(measure, stages=stages)
        taken = {each.candidate for each in choose(candidates, spec, usable.__contains__) if not each.left_out}
        if any(derived[each].value is not None for each in taken):
            where = "external validations" if len(stages) == 1 else "development"
            yield Suggestion(f"{measure.label} across models, in {where}", spec, len(taken & usable))


def _proposals(base: Spec, rows: list[Candidate]) -> Iterator[tuple[str, Spec]]:
    label = base.measure.label
    for of_model in _largest(rows, lambda each: each.source.evaluation.model_id):
        evaluation = of_model[0].source.evaluation
        whole = replace(base, model=evaluation.model_id)
        alike = _largest(of_model, lambda each: (fold(each.source.outcome), horizon_key(each.horizon)))
        for group in alike:
            yield _narrowed(f"{label} of {evaluation.model}", whole, group[0].source.outcome, group[0].horizon)
        if not alike:
            yield f"{label} of {evaluation.model}", whole
    for group in _largest(rows, lambda each: (fold(each.source.outcome), horizon_key(each.horizon))):
        yield _narrowed(f"{label} across models", base, group[0].source.outcome, group[0].horizon)
    if len({each.source.evaluation.model_id for each in rows}) > 1:
        yield f"{label} across models, in external validations", base
    if base.measure is Measure.C_STATISTIC:
        best = replace(base, rule=Rule.BEST, accuracy_stands_in=True)
        yield "Discrimination of the best model for each study and outcome", best


def _narrowed(title: str, spec: Spec, outcome: str, horizon: str) -> tuple[str, Spec]:
    detail = ", ".join(filter(None, [outcome, horizon]))
    narrowed = replace(spec, outcomes=(outcome,) * bool(outcome), horizons=(horizon,) * bool(horizon))
    return f"{title}: {detail}" if detail else title, narrowed
