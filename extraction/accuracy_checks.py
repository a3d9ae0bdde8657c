"""2×2 tables that cannot be right, and what Concord works out from those that can."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby, pairwise

from consensus.instrument import Problem, Remark
from consensus.values import Part
from extraction.accuracy import ACCURACY
from extraction.accuracy_facts import Proportion, TwoByTwo, two_by_twos
from extraction.checks import out_of_range
from studies.kinds import EvaluationKind
from studies.names import fold

LIMITS = {"age_mean": (0, 120), "age_sd": (0, None), "female_percent": (0, 100), "enrolled": (1, None)}


def check(part: Part, kind: EvaluationKind | None) -> Iterator[Problem]:
    yield from out_of_range(ACCURACY, part, LIMITS)
    for _, group in groupby(two_by_twos(part), lambda each: fold(each.subgroup)):
        tables = list(group)
        yield from (Problem(each.row, "tp", "This table has nobody in it.") for each in tables if each.total == 0)
        yield from _same_people(tables)
        yield from _in_step([each for each in tables if each.score is not None])


def _same_people(tables: list[TwoByTwo]) -> Iterator[Problem]:
    """A cut-off moves people between positive and negative, and never changes who has the condition."""
    sides = {
        ("tp", "with"): [(each, each.cases) for each in tables],
        ("fp", "without"): [(each, each.non_cases) for each in tables],
    }
    for (key, word), sizes in sides.items():
        known = [(table, size) for table, size in sizes if size is not None and table.total != 0]
        counts = [size for _, size in known]
        for table, size in known:
            usual, expected = max(known, key=lambda each: counts.count(each[1]))
            if size != expected:
                message = (
                    f"This table has {size} people {word} the condition, but cut-off {usual.cutoff} has {expected}."
                )
                yield Problem(table.row, key, message)


def _in_step(tables: list[TwoByTwo]) -> Iterator[Problem]:
    """True and false positives fall together as a cut-off rises, or rise together if low scores are positive."""
    for low, high in pairwise(tables):
        if low.score == high.score and fold(low.cutoff) != fold(high.cutoff):
            yield Problem(high.row, "cutoff", f"This is the same cut-off as {low.cutoff}.")
        if low.tp is None or low.fp is None or high.tp is None or high.fp is None:
            continue
        if (high.tp - low.tp) * (high.fp - low.fp) < 0:
            message = f"From cut-off {low.cutoff} to this one, true and false positives move in opposite directions."
            yield Problem(high.row, "tp", message)


def _worked_out(name: str, found: Proportion) -> str:
    return f"{name} {found.value.quantize(Decimal('0.01'), ROUND_HALF_UP)} ({found.hits}/{found.total})"


def derive(part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    """Under the last count, so that nothing comes between the four."""
    for table in two_by_twos(part):
        measures = {"Sensitivity": table.sensitivity, "Specificity": table.specificity}
        if said := [_worked_out(name, found) for name, found in measures.items() if found]:
            yield Remark(table.row, "tn", " · ".join(said))
