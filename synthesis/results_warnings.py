"""What a reader must know about an analysis's rows taken together, and what it cannot include yet."""

from collections.abc import Iterable, Iterator, Sequence

from consensus.agreed_types import AgreedReview
from exports.text import counted
from extraction.charms import CHARMS
from studies.names import fold
from synthesis.choosing import Verdict, has_outcome, is_asked_of
from synthesis.horizons import horizon_key
from synthesis.rows import ITEMS, Candidate, Evaluated, grouped
from synthesis.spec import Spec

MOST_NAMED = 6


def _some(names: Iterable[str], separator: str = "; ") -> str:
    every = list(dict.fromkeys(names))
    rest = len(every) - MOST_NAMED
    return separator.join(every) if rest < 2 else f"{separator.join(every[:MOST_NAMED])} and {rest} more"


def _labels(rows: Iterable[Candidate]) -> str:
    return _some(each.label for each in rows)


def shared_people(rows: Sequence[Candidate]) -> Iterator[str]:
    repeated = [group for group in grouped(rows, lambda each: each.source) if len(group) > 1]
    apart = [group for group in repeated if len({fold(each.subgroup) for each in group} - {""}) == len(group)]
    if apart:
        yield (
            f"Subgroups of one evaluation count as separate rows, which is right only if nobody is in two: "
            f"{_labels(each for group in apart for each in group)}."
        )
    if twice := [each for group in repeated if group not in apart for each in group]:
        yield f"One evaluation counts more than once, so its participants weigh too much: {_labels(twice)}."
    named = grouped((each for each in rows if each.cohort), lambda each: fold(each.cohort))
    for group in named:
        if len({each.source for each in group}) > 1:
            cohort = group[0].cohort
            yield f"These rows share the cohort “{cohort}”, so the interval may be too narrow: {_labels(group)}."
    unsure = [
        group[0].source.study.label
        for group in grouped(rows, lambda each: each.source.study.id)
        if len({each.source for each in group}) > 1 and not all(each.cohort for each in group)
    ]
    if unsure:
        yield f"A study has several rows with no cohort named, and they may be of the same people: {_some(unsure)}."


def lone_subgroups(rows: Sequence[Candidate]) -> Iterator[str]:
    if lone := [first for first, *others in grouped(rows, lambda each: each.source) if first.subgroup and not others]:
        yield f"One subgroup stands for its whole evaluation, and may not be typical of it: {_labels(lone)}."


def mixtures(rows: Sequence[Candidate]) -> Iterator[str]:
    horizons = grouped((each for each in rows if each.horizon), lambda each: horizon_key(each.horizon))
    if len(horizons) > 1:
        yield f"The rows mix horizons: {_some(f'{group[0].horizon} ({len(group)})' for group in horizons)}."
    if horizons and (unknown := [each for each in rows if not each.horizon]):
        yield f"No horizon was extracted for {_labels(unknown)}."
    outcomes = grouped((each for each in rows if each.source.outcome), lambda each: fold(each.source.outcome))
    if len(outcomes) > 1:
        yield f"The rows mix outcomes: {_some(f'{group[0].source.outcome} ({len(group)})' for group in outcomes)}."
    if (models := len({each.source.evaluation.model_id for each in rows})) > 1:
        yield f"The rows are of {models} models, so their average describes none of them."
    if own := [each for each in rows if each.stage != "external"]:
        yield f"Performance that is not from an external validation tends to be optimistic: {_labels(own)}."
    if stand_ins := [each for each in rows if each.is_stand_in]:
        yield (
            f"Accuracy stands in for a missing C-statistic in {counted(len(stand_ins), 'row')}. It depends on the "
            f"threshold and on how common the outcome is: {_labels(stand_ins)}."
        )


def unsettled(rows: Sequence[Candidate]) -> Iterator[str]:
    if reopened := [each for each in rows if each.is_reopened]:
        yield f"Under correction, and shown with the last agreed values: {_labels(reopened)}."
    if disputed := [each for each in rows if each.source.evaluation.disputed]:
        yield f"The reviewers have yet to settle whether these belong, or their type: {_labels(disputed)}."


def lost_choices(spec: Spec, verdicts: Sequence[Verdict]) -> Iterator[str]:
    applied = {each.choice for each in verdicts}
    if lost := [each.label for each in spec.choices if each not in applied]:
        yield f"Chosen or left out by hand, but no longer among the agreed results for this measure: {_some(lost)}."


def not_agreed(data: AgreedReview, spec: Spec) -> Iterator[str]:
    for study in data.studies:
        if not study.evaluations:
            yield study.label
        asked = [each for each in study.evaluations if is_asked_of(spec, each.model_id, each.kind)]
        parts = [each.forms.get(CHARMS.key) for each in asked]
        if asked and not any(parts):
            yield study.label
            continue
        for each, part in zip(asked, parts, strict=True):
            if part is None or not part.waiting.isdisjoint(ITEMS):
                yield f"{study.label} ({each.model}{', some items' if part else ''})"


def without_result(sources: Iterable[Evaluated], spec: Spec, verdicts: Sequence[Verdict]) -> Iterator[str]:
    shown = {each.candidate.source for each in verdicts if each.is_in_scope or not each.left_out}
    for each in sources:
        is_asked = is_asked_of(spec, each.evaluation.model_id, each.evaluation.kind)
        if is_asked and each not in shown and (has_outcome(spec, each) or not each.outcome):
            yield each.name
