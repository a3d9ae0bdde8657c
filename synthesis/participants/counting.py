"""From a file's tally and a reviewer's choices to the flow of rows and the 2×2 table at every cut-off."""

import operator
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from exports.text import digest
from studies.names import fold, tidy
from synthesis.participants.columns import (
    Interpreter,
    Question,
    Uncountable,
    categories,
    key_of,
    listed,
    written,
)
from synthesis.participants.reading import Tally

COMPARISONS = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}
ONE_OF, NONE_OF = "is one of", "is none of"


class Filter(NamedTuple):
    column: str
    test: str
    value: str

    def __str__(self) -> str:
        return " ".join(self)


class Range(NamedTuple):
    lowest: Decimal
    highest: Decimal
    step: Decimal


@dataclass(frozen=True)
class Choices:
    score: str
    diagnosis: str
    low_is_positive: bool = False
    missing: str = ""
    filters: tuple[Filter, ...] = ()
    subgroup: str = ""
    split_at: Decimal | None = None
    cutoffs: Range | None = None  # None for every observed score.
    answers: Mapping[str, str] = field(default_factory=dict)  # By the name of a question or a group.


class Table(NamedTuple):
    subgroup: str
    cutoff: str
    tp: int
    fp: int
    fn: int
    tn: int


class Group(NamedTuple):
    name: str  # Of its control.
    rule: str
    label: str


@dataclass
class Flow:
    """Each row is in one place: under the first filter that it fails, or else the first value that it lacks."""

    read: int = 0
    filtered: Counter[Filter] = field(default_factory=Counter)
    missing: Counter[str] = field(default_factory=Counter)  # By column.
    counted: int = 0
    ungrouped: int = 0  # Of those counted.

    @property
    def left_out(self) -> list[tuple[str, int]]:
        filtered = [(f"Filtered out by {each}", people) for each, people in self.filtered.items()]
        return filtered + [(f"Missing {column}", people) for column, people in sorted(self.missing.items())]


@dataclass
class Count:
    """It has a flow once every question is answered, and tables unless there is a problem."""

    questions: list[Question] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    flow: Flow | None = None
    tables: list[Table] = field(default_factory=list)
    problem: str = ""


Scores = tuple[Counter[Decimal], Counter[Decimal]]  # Of people without the condition, and with it.


def count(tally: Tally, choices: Choices, max_tables: int) -> Count:
    found = Count()
    interpreter = Interpreter({key_of(each) for each in listed(choices.missing)}, choices.answers)
    try:
        diagnoses = interpreter.diagnoses(choices.diagnosis, tally.cells(choices.diagnosis))
        scores = interpreter.numbers(choices.score, tally.cells(choices.score))
        passes = {each: _passes(each, tally.cells(each.column), interpreter) for each in choices.filters}
        groups = _groups(choices, tally.cells(choices.subgroup), interpreter) if choices.subgroup else {}
        found.groups = list(dict.fromkeys(groups.values()))
        if all(question.answer for question in interpreter.questions.values()):
            found.flow, samples = _sort_rows(tally, choices, scores, diagnoses, passes, groups)
            found.tables = _tables(samples, choices, max_tables)
    except Uncountable as error:
        found.problem = str(error)
    found.questions = list(interpreter.questions.values())
    return found


def _passes(rule: Filter, cells: Counter[str], interpreter: Interpreter) -> dict[str, bool | None]:
    if compare := COMPARISONS.get(rule.test):
        if not isinstance(limit := key_of(rule.value), Decimal):
            raise Uncountable(f"The filter “{rule}” needs one plain number, such as 18 or 1234.5.")
        numbers = interpreter.numbers(rule.column, cells)
        return {cell: None if number is None else compare(number, limit) for cell, number in numbers.items()}
    present = {key_of(cell) for cell in cells}
    values = [rule.value] if key_of(rule.value) in present else listed(rule.value)
    for value in values:
        if key_of(value) not in present:
            raise Uncountable(f"No row has “{value}” under “{rule.column}”. Type the value as the file has it.")
    named, labels = set(map(key_of, values)), interpreter.labels(rule.column, cells)
    return {
        cell: rule.test == ONE_OF if key_of(cell) in named else None if label is None else rule.test == NONE_OF
        for cell, label in labels.items()
    }


def _groups(choices: Choices, cells: Counter[str], interpreter: Interpreter) -> dict[str, Group]:
    """The group of each cell that is not missing, in the groups' order."""
    column, at = choices.subgroup, choices.split_at
    if at is None:
        values = categories(column, cells, "subgroups. For a column such as age, give a number to split it at")
        labels = interpreter.labels(column, cells)
        rules = {
            cell: f"{column} = {shown[:60]}"
            for key, (shown, _) in values.items()
            for cell in cells
            if labels[cell] == key
        }
    else:
        numbers = sorted((n, cell) for cell, n in interpreter.numbers(column, cells).items() if n is not None)
        rules = {cell: f"{column} {'<' if number < at else '≥'} {written(at)}" for number, cell in numbers}
    groups, spellings = {}, dict[str, str]()
    for rule in dict.fromkeys(rules.values()):
        name = f"g-{digest(rule)}"
        label = tidy(choices.answers.get(name, "").replace("\0", ""))[:200] or rule
        groups[rule] = Group(name, rule, spellings.setdefault(fold(label), label))
    return {cell: groups[rule] for cell, rule in rules.items()}


def _sort_rows(
    tally: Tally,
    choices: Choices,
    scores: Mapping[str, Decimal | None],
    diagnoses: Mapping[str, bool | None],
    passes: Mapping[Filter, Mapping[str, bool | None]],
    groups: Mapping[str, Group],
) -> tuple[Flow, dict[str, Scores]]:
    flow = Flow(tally.combinations.total(), Counter(dict.fromkeys(passes, 0)))
    samples: defaultdict[str, Scores] = defaultdict(lambda: (Counter(), Counter()))
    for cells, people in tally.combinations.items():
        row = dict(zip(tally.columns, cells, strict=True))
        verdicts = {rule: verdict[row[rule.column]] for rule, verdict in passes.items()}
        score, diagnosis = scores[row[choices.score]], diagnoses[row[choices.diagnosis]]
        if failed := [rule for rule, verdict in verdicts.items() if verdict is False]:
            flow.filtered[failed[0]] += people
        elif unknown := [rule for rule, verdict in verdicts.items() if verdict is None]:
            flow.missing[unknown[0].column] += people
        elif score is None or diagnosis is None:
            flow.missing[choices.score if score is None else choices.diagnosis] += people
        else:
            flow.counted += people
            samples[""][diagnosis][score] += people
            if choices.subgroup and (group := groups.get(row[choices.subgroup])):
                samples[group.label][diagnosis][score] += people
            elif choices.subgroup:
                flow.ungrouped += people
    return flow, dict(sorted(samples.items()))


def _tables(samples: Mapping[str, Scores], choices: Choices, max_tables: int) -> list[Table]:
    if not samples:
        raise Uncountable("No row is left to count. Check the filters and the missing codes.")
    observed, span = samples[""][0].keys() | samples[""][1].keys(), choices.cutoffs
    number = int((span.highest - span.lowest) / span.step) + 1 if span else len(observed)
    if number * len(samples) > max_tables:
        raise Uncountable(
            f"This makes {number * len(samples):,} tables, from {number:,} cut-offs, and a sheet holds {max_tables}. "
            f"Give a range and a step that make {max_tables // len(samples)} cut-offs at most."
        )
    cutoffs = [span.lowest + at * span.step for at in range(number)] if span else sorted(observed)
    low = choices.low_is_positive
    return [
        Table(label, "≤" * low + written(cutoff), tp, fp, fn, tn)
        for label, (well, ill) in samples.items()
        for cutoff, (tp, fn), (fp, tn) in zip(
            cutoffs, _results(ill, cutoffs, low), _results(well, cutoffs, low), strict=True
        )
    ]


def _results(scores: Counter[Decimal], cutoffs: list[Decimal], low_is_positive: bool) -> Iterator[tuple[int, int]]:
    """How many test positive and negative at each cut-off. A score at the cut-off is positive."""
    ordered = sorted(scores)
    below = [0, *accumulate(scores[each] for each in ordered)]
    for cutoff in cutoffs:
        lower = below[(bisect_right if low_is_positive else bisect_left)(ordered, cutoff)]
        yield (lower, below[-1] - lower) if low_is_positive else (below[-1] - lower, lower)
