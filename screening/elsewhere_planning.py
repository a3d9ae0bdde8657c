"""What a file's decisions would do to a review. Nothing here writes."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

from references.entry import Entry
from references.groups import originals
from references.models import Record
from reviews.models import Review
from screening.elsewhere import Decision, joint_decision
from screening.importing import untouched
from screening.models import Case
from screening.rules import Choice, Stage


class Left(StrEnum):
    """Why a record is left alone."""

    NO_DECISION = "The file has no decision on it"
    CONTRADICTORY = "Its copies in the file have contradictory decisions"
    VOTED = "It has been voted on here"
    SAME = "It already has this outcome"
    OTHER = "It already has another outcome"
    ABSTRACT = "Its title and abstract were excluded, or are being screened here"


class Summary(Struct):
    rows: int
    repeats: int  # Rows that are in the review already.
    new: int
    outcomes: list[tuple[str, int]]
    left: list[tuple[str, int]]
    new_reasons: list[str]
    disagreeing: list[int] = []  # The first records whose outcome here is not the file's.


@dataclass
class Effects:
    taken: defaultdict[Decision, list[int]] = field(default_factory=lambda: defaultdict(list))  # Of `locate`'s ids.
    left: Counter[Left] = field(default_factory=Counter)
    disagreeing: list[int] = field(default_factory=list)

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        return [
            (": ".join(filter(None, [choice.label, reason])), len(records))
            for (choice, reason), records in sorted(self.taken.items())
        ]


def reason_labels(review: Review) -> list[str]:
    return list(review.reasons.order_by("is_retired", "position").values_list("label", flat=True))


def _citation(entry: Entry) -> tuple[object, ...]:
    return entry.title, entry.authors, entry.year, entry.where_published, entry.doi, entry.pmid, hash(entry.abstract)


def locate(review: Review, entries: Sequence[Entry]) -> list[int]:
    """For each entry, its kept record's id or, if it is new to the review, a negative number that its copies share."""
    from references.matching.finding import find_duplicates

    stored = list(originals(Record.objects.of(review)))
    exact = defaultdict[tuple[object, ...], deque[int]](deque)
    for _, kept, entry in stored:
        exact[_citation(entry)].append(kept)
    found = [0] * len(entries)
    for at, entry in enumerate(entries):
        if twins := exact.get(_citation(entry)):
            found[at] = twins[0]
            twins.rotate(-1)  # Records that read alike but were kept apart each get their own row.
    if rest := [at for at, pk in enumerate(found) if not pk]:
        settled = [kept for _, kept, _ in stored]
        groups = find_duplicates([entry for _, _, entry in stored] + [entries[at] for at in rest], settled).groups
        for at, first in zip(rest, groups[len(stored) :], strict=True):
            found[at] = settled[first] if first < len(stored) else -1 - first
    return found


def _closed(review: Review, stage: Stage) -> dict[int, tuple[str, str]]:
    """The outcome and reason, if any yet, of each record that can take no decision at this stage."""
    cases = Case.objects.at(review, stage)
    free = set(untouched(cases).values_list("record", flat=True))
    rows = cases.values_list("record", "outcome", "reason__label")
    return {record: (outcome, reason or "") for record, outcome, reason in rows if record not in free}


def effects_of(review: Review, stage: Stage, records: Sequence[int], decisions: Sequence[Decision | None]) -> Effects:
    given: dict[int, list[Decision]] = {each: [] for each in records}
    for record, decision in zip(records, decisions, strict=True):
        if decision:
            given[record].append(decision)
    closed, reasons, effects = _closed(review, stage), reason_labels(review), Effects()
    abstracts = _closed(review, Stage.ABSTRACTS) if stage is Stage.FULL_TEXTS else {}
    for record, copies in given.items():
        if (decision := joint_decision(copies, reasons)) is None:
            effects.left[Left.CONTRADICTORY if copies else Left.NO_DECISION] += 1
        elif standing := closed.get(record):
            effects.left[Left.SAME if standing == decision else Left.OTHER if standing[0] else Left.VOTED] += 1
            effects.disagreeing += [record] if standing[0] and standing != decision else []
        elif record in abstracts and abstracts[record][0] != Choice.INCLUDE:
            effects.left[Left.ABSTRACT] += 1
            effects.disagreeing += [record] if abstracts[record][0] else []
        else:
            effects.taken[decision].append(record)
    return effects


def summary_of(review: Review, records: Sequence[int], effects: Effects) -> Summary:
    new, known = sum(each < 0 for each in records), {"", *reason_labels(review)}
    return Summary(
        rows=len(records),
        repeats=len(records) - new,
        new=new,
        outcomes=effects.outcomes,
        left=[(why.value, count) for why, count in effects.left.most_common()],
        new_reasons=[each.reason for each in effects.taken if each.reason not in known],
        disagreeing=effects.disagreeing[:200],
    )
