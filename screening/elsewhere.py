"""Reading the decisions in a file that was screened elsewhere: Rayyan's, Covidence's, or a team's own spreadsheet.

Each record has a mark, such as "Included" or "2", and the lead says what each mark means.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from references.readers.reading import Reading
from screening.rules import Choice, Stage
from studies.names import fold, tidy

RAYYAN, COVIDENCE = "rayyan", "covidence"
NO_REASON = "No reason given"
MOST_MARKS = 30  # A column with more distinct values holds something else.
LONGEST_LABEL = 200

# Covidence exports one file for each list, named as in review_59500_select_csv_20190925102202.csv.
COVIDENCE_LISTS = {
    "irrelevant": ("Irrelevant", Stage.ABSTRACTS, Choice.EXCLUDE),
    "select": ("Full text review", Stage.ABSTRACTS, Choice.INCLUDE),
    "excluded": ("Excluded", Stage.FULL_TEXTS, Choice.EXCLUDE),
    "included": ("Included", Stage.FULL_TEXTS, Choice.INCLUDE),
}
_COVIDENCE_REASON = re.compile(r"Exclusion reason:([^;\n]*)", re.I)
# RAYYAN-INCLUSION: {"Ada"=>"Excluded", "Sam"=>"Maybe"} | RAYYAN-EXCLUSION-REASONS: wrong outcome,wrong drug
_RAYYAN_VOTES = re.compile(r"RAYYAN-INCLUSION:\s*\{([^{}]*)\}")
_RAYYAN_VOTE = re.compile(r"=>\s*\W{0,3}(\w+)")
_RAYYAN_REASONS = re.compile(r"RAYYAN-EXCLUSION-REASONS:(.*?)(?:\||RAYYAN-|USER-NOTES:|$)", re.M)
# Only words that can mean one thing. "Yes" or "1" depends on whether the column asks "Include?" or "Exclude?".
_PLAIN_WORDS = {fold(each.label): each for each in Stage.FULL_TEXTS.outcomes} | {
    "included": Choice.INCLUDE,
    "excluded": Choice.EXCLUDE,
    "irrelevant": Choice.EXCLUDE,
}


class Source(Struct):
    """Somewhere in a file that decisions may be."""

    key: str  # `RAYYAN`, `COVIDENCE`, or a column's index.
    label: str
    marks: list[tuple[str, int]] = []  # Each with its number of records, the commonest first.


class Instructions(Struct):
    source: str
    stage: Stage
    meanings: dict[str, Choice]  # By mark. Any other mark is no decision.
    reason_column: int | None = None


class Decision(NamedTuple):
    choice: Choice
    reason: str = ""  # Of an excluded full text.


def sources_in(reading: Reading) -> list[Source]:
    """The likeliest first."""
    found = []
    for at, column in enumerate(reading.columns):
        counts = Counter(_marks(reading, str(at)))
        if any(counts) and len(counts) <= MOST_MARKS and column.field in ("", "notes", "kind"):
            found.append(Source(str(at), column.heading or f"Column {at + 1}", counts.most_common()))
    found.sort(key=lambda source: not any(plain_meaning(mark) for mark, _ in source.marks))
    is_covidence = any(fold(each.heading) == "covidence#" for each in reading.columns) or not reading.columns
    found.insert(0 if is_covidence else len(found), Source(COVIDENCE, "A list from Covidence"))
    if any(counts := Counter(_marks(reading, RAYYAN))):
        found.insert(0, Source(RAYYAN, "Rayyan’s decisions", counts.most_common(MOST_MARKS)))
    return found


def plain_meaning(mark: str) -> Choice | None:
    return _PLAIN_WORDS.get(fold(mark))


def covidence_list(file_name: str) -> str:
    """The key of the one list that the name points to, or ""."""
    words = re.findall("[a-z]+", re.sub(r"full\W?_?text\W?_?review", "select", file_name.lower()))
    named = COVIDENCE_LISTS.keys() & words
    return named.pop() if len(named) == 1 else ""


def covidence_instructions(key: str) -> Instructions:
    _, stage, choice = COVIDENCE_LISTS[key]
    return Instructions(COVIDENCE, stage, {"": choice})


def _marks(reading: Reading, source: str) -> list[str]:
    if source == COVIDENCE:
        return [""] * len(reading.entries)
    if source == RAYYAN:
        return [_rayyan_mark(each.notes) for each in reading.entries]
    spellings: dict[str, str] = {}
    cells = (tidy(row[int(source)][:LONGEST_LABEL]) for row in reading.cells)
    return [spellings.setdefault(fold(cell), cell) for cell in cells]


def _rayyan_mark(notes: str) -> str:
    """Reviewers who disagree make a mark of their own, such as "Excluded and Included"."""
    votes = _RAYYAN_VOTE.findall(" ".join(_RAYYAN_VOTES.findall(notes)))
    return " and ".join(sorted({each.capitalize() for each in votes}))


def _reasons_given(reading: Reading, at: int, instructions: Instructions, known: Collection[str]) -> list[str]:
    notes = reading.entries[at].notes
    if instructions.source == COVIDENCE:
        return _COVIDENCE_REASON.findall(notes)
    if instructions.source == RAYYAN:
        listed = ",".join(_RAYYAN_REASONS.findall(notes))
        return [listed] if fold(listed) in known else listed.split(",")
    return [] if instructions.reason_column is None else [reading.cells[at][instructions.reason_column]]


def decisions_in(reading: Reading, instructions: Instructions, reasons: Sequence[str]) -> list[Decision | None]:
    """One for each entry. `reasons` are the review's, in order: their spelling is used, and the earliest is given."""
    spellings = {fold(each): each for each in reversed([*reasons, NO_REASON])}
    decisions: list[Decision | None] = []
    for at, mark in enumerate(_marks(reading, instructions.source)):
        choice = instructions.meanings.get(mark)
        if choice is Choice.EXCLUDE and instructions.stage is Stage.FULL_TEXTS:
            given = (tidy(each)[:LONGEST_LABEL] for each in _reasons_given(reading, at, instructions, spellings))
            labels = [spellings.setdefault(fold(each), each) for each in given if each]
            decisions.append(Decision(choice, _earliest(labels, reasons) or spellings[fold(NO_REASON)]))
        else:
            decisions.append(Decision(choice) if choice else None)
    return decisions


def _earliest(labels: Iterable[str], reasons: Sequence[str]) -> str:
    def rank(label: str) -> tuple[bool, int]:
        return label == NO_REASON, reasons.index(label) if label in reasons else len(reasons)

    return min(labels, key=rank, default="")


def joint_decision(decisions: Sequence[Decision], reasons: Sequence[str]) -> Decision | None:
    """What the copies of one record come to, or None if they contradict each other."""
    if len({each.choice for each in decisions}) != 1:
        return None
    return Decision(decisions[0].choice, _earliest((each.reason for each in decisions), reasons))
