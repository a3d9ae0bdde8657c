"""Which results an analysis takes, and why it leaves each other one out."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from statistics import mean
from typing import NamedTuple

from msgspec.structs import replace

from studies.kinds import EvaluationKind
from studies.names import fold
from synthesis.horizons import horizon_key
from synthesis.rows import STAGES, Candidate, Evaluated, grouped
from synthesis.spec import Choice, Rule, Spec

NOT_CHOSEN = "Not chosen."


class Verdict(NamedTuple):
    candidate: Candidate
    left_out: str  # Why. Empty for one that is taken.
    choice: Choice | None
    is_in_scope: bool  # It is of the model, type of validation, outcome and horizon that were asked for.


def is_asked_of(spec: Spec, model: int, kind: EvaluationKind) -> bool:
    """Whether such an evaluation is expected to have a result for this analysis."""
    stages = {"external"} if kind is EvaluationKind.VALIDATION else {"internal", "apparent"}
    return spec.model in (None, model) and kind is not EvaluationKind.ACCURACY and not stages.isdisjoint(spec.stages)


def has_outcome(spec: Spec, source: Evaluated) -> bool:
    return not spec.outcomes or fold(source.outcome) in map(fold, spec.outcomes)


def has_horizon(spec: Spec, horizon: str) -> bool:
    return not spec.horizons or horizon_key(horizon) in map(horizon_key, spec.horizons)


def choose(candidates: Sequence[Candidate], spec: Spec, is_usable: Callable[[Candidate], bool]) -> list[Verdict]:
    """The rule goes first and choices by hand after it, so leaving a row out never lets another in unasked."""
    outside = {each: reason for each in candidates if (reason := _why_outside(spec, each))}
    reasons = {each: _why_never(spec, each) for each in candidates if each not in outside}
    reasons |= _one_an_evaluation([each for each, reason in reasons.items() if not reason], is_usable)
    if spec.rule is Rule.BEST:
        reasons |= _best([each for each, reason in reasons.items() if not reason and is_usable(each)])
    by_hand = _by_hand(candidates, spec.choices)
    verdicts = []
    for each in candidates:
        reason = outside.get(each) or reasons[each]
        if choice := by_hand.get(each):
            reason = "" if choice.is_included else f"Left out by hand: {choice.reason}"
        verdicts.append(Verdict(each, reason, choice, each not in outside))
    return verdicts


def with_choices(
    spec: Spec, candidates: Sequence[Candidate], keys: Collection[str], is_included: bool | None, reason: str
) -> tuple[Spec, list[str]]:
    """With these rows put in, left out or, given None, handed back to the rule. Also gives their labels."""
    rows, standing = [each for each in candidates if each.key in keys], _by_hand(candidates, spec.choices)
    replaced = {standing.get(each) for each in rows}
    dropped = [each for each in spec.choices if each in replaced or each.row in keys]
    kept = [each for each in spec.choices if each not in dropped]
    new = [] if is_included is None else [Choice(each.key, is_included, reason, each.label) for each in rows]
    return replace(spec, choices=(*kept, *new)), [each.label for each in (dropped if is_included is None else new)]


def _by_hand(candidates: Sequence[Candidate], choices: Collection[Choice]) -> dict[Candidate, Choice]:
    """By the row of the form or, where that was removed and entered again, by its evaluation and label."""
    by_key = {key: each for each in candidates for key in each.keys}
    by_label = {(str(each.source.evaluation.id), each.label): each for each in candidates}
    again = {by_label.get((each.row.split(":")[0], each.label)): each for each in choices if each.row not in by_key}
    found = again | {by_key[each.row]: each for each in choices if each.row in by_key}
    return {candidate: choice for candidate, choice in found.items() if candidate}


def _why_outside(spec: Spec, each: Candidate) -> str:
    source = each.source
    if spec.model not in (None, source.evaluation.model_id):
        return f"Another model: {source.evaluation.model}."
    if each.stage and each.stage not in spec.stages:
        return f"Another type of validation: {STAGES.get(each.stage, each.stage).lower()}."
    if source.outcome and not has_outcome(spec, source):
        return f"Another outcome: {source.outcome}."
    if each.horizon and not has_horizon(spec, each.horizon):
        return f"Another horizon: {each.horizon}."
    if each.is_stand_in and not spec.accuracy_stands_in:
        return "Accuracy does not stand in for a C-statistic in this analysis."
    return ""


def _why_never(spec: Spec, each: Candidate) -> str:
    if spec.rule is Rule.BY_HAND:
        return NOT_CHOSEN
    if not each.stage:
        return "Its type of validation was not extracted."
    if not has_outcome(spec, each.source):
        return "Its outcome was not extracted."
    if not has_horizon(spec, each.horizon):
        return "Its horizon was not extracted."
    return "An algorithm that was tried only for comparison." if each.algorithm else ""


def _one_an_evaluation(candidates: Sequence[Candidate], is_usable: Callable[[Candidate], bool]) -> dict[Candidate, str]:
    """One result, or one for each subgroup where the whole sample has none."""
    groups = grouped(candidates, lambda each: each.source)
    usual = Counter(key for group in groups for key in {horizon_key(each.horizon) for each in group})

    def drawbacks(each: Candidate) -> tuple[int, ...]:
        horizon = horizon_key(each.horizon)
        return (
            not is_usable(each),
            each.is_stand_in,
            [*STAGES, each.stage].index(each.stage),
            each.role == "combined",
            bool(each.subgroup),
            -usual[horizon],
            horizon != horizon_key(each.source.horizon),
        )

    reasons = {}
    for group in groups:
        first, *others = sorted(group, key=drawbacks)
        subgroups = {fold(first.subgroup)}
        for each in others:
            if drawbacks(each)[1:] < drawbacks(first)[1:]:
                continue  # It lacks only a standard error, which is the reason to give.
            if first.subgroup and each.subgroup and fold(each.subgroup) not in subgroups and _is_like(each, first):
                subgroups.add(fold(each.subgroup))
            else:
                reasons[each] = _why_second(each, first)
    return reasons


def _is_like(one: Candidate, other: Candidate) -> bool:
    first, second = ((each.stage, each.role, horizon_key(each.horizon), each.is_stand_in) for each in (one, other))
    return first == second


def _why_second(each: Candidate, taken: Candidate) -> str:
    if each.is_stand_in and not taken.is_stand_in:
        return "This evaluation has a C-statistic."
    if each.subgroup and not taken.subgroup and _is_like(each, taken):
        return "A subgroup: the whole sample stands for this evaluation."
    return f"An evaluation counts once, and {taken.label} stands for this one."


def _best(candidates: Sequence[Candidate]) -> dict[Candidate, str]:
    """The highest C-statistic of each study and outcome. Accuracy competes only where there is none.

    An evaluation's subgroups compete together, by their mean, and only where no whole sample does.
    """

    def merit(rows: Sequence[Candidate]) -> tuple[bool, bool, Decimal]:
        return not rows[0].is_stand_in, not rows[0].subgroup, mean(Decimal(each.estimate.value or 0) for each in rows)

    groups = grouped(candidates, lambda each: (each.source.study.id, fold(each.source.outcome)))
    reasons: dict[Candidate, str] = {}
    for group in groups:
        best = max(grouped(group, lambda each: each.source), key=merit)
        name = " with ".join(each.label for each in best)
        reasons |= {each: f"The best for this study and outcome is {name}." for each in group if each not in best}
    return reasons
