"""Counts typed for stages that were done elsewhere: whether they close, and how they join what is stored."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from msgspec import Struct

from screening.flow import FIRST_STAGE, ArmCounts, Box, Flow, Source
from studies.names import fold, tidy

MOST = 10**8
MOST_LINES = 60
LONGEST_NAME = 200
BEYOND = "Not among the typed counts"
_NUMBER = r"\d{1,3}(?:[,. '’]\d{3})+|\d+"
# A name can end in a number, as in "Embase 1974", so digits grouped by spaces need a mark before them.
_LINES = [
    re.compile(rf"(?P<name>.+?) ?(?:[:=\t]|[,;–—] | - |\() ?(?:n ?= ?)?(?P<count>{_NUMBER}) ?\)?[.,;]?", re.I),
    re.compile(r"(?P<name>.*[^\d\s.,:=−–-])[ ,;](?:n ?= ?)?(?P<count>\d{1,3}(?:,\d{3})+|\d+)[.,;]?", re.I),
]


class TypedArm(Struct):
    sources: list[tuple[str, str, int]] = []  # Kind, name and records.
    duplicates: int = 0
    removed: int = 0
    sought: int = 0
    not_retrieved: int = 0
    reasons: list[tuple[str, int]] = []
    ongoing: int = 0
    awaiting: int = 0

    def counts(self) -> ArmCounts:
        """Nothing waits: the records that were not sought were excluded, and the reports left over were included."""
        arm = ArmCounts(
            Counter({Source(kind, name): count for kind, name, count in self.sources}),
            self.duplicates,
            self.removed,
            sought=self.sought,
            not_retrieved=self.not_retrieved,
            reasons=Counter(dict(self.reasons)),
            ongoing=self.ongoing,
            awaiting=self.awaiting,
        )
        return replace(arm, records_excluded=arm.records_waiting, included=arm.reports_waiting)


class Typed(Struct):
    main: TypedArm
    other: TypedArm
    studies: int | None = None  # Given only if the full texts were decided elsewhere too.

    def arms(self, *, has_one_arm: bool) -> list[ArmCounts]:
        main, other = self.main.counts(), self.other.counts()
        return [main + other] if has_one_arm or other == ArmCounts() else [main, other]


def read_counts(text: str) -> list[tuple[str, int]]:
    """Lines such as "MEDLINE: 1,204" or "Wrong outcome (n = 7)". Raises ValueError, naming the line."""
    lines = [line for each in text.splitlines() if (line := tidy(each.strip().replace("\t", ": ")))]
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_NAME for line in lines):
        raise ValueError(f"Give at most {MOST_LINES} lines, each of at most {LONGEST_NAME} characters.")
    counts: dict[str, tuple[str, int]] = {}
    for line in lines:
        found = next(filter(None, (each.fullmatch(line) for each in _LINES)), None)
        if not found or not (name := re.sub(r"(?i)[ (]n$", "", found["name"]).strip(" :(,")):
            raise ValueError(f"“{line}” needs a name, a colon and a whole number, as in “Name: 120”.")
        if fold(name) in counts:
            raise ValueError(f"“{name}” is given twice.")
        counts[fold(name)] = name, read_count(found["count"])
    return list(counts.values())


def read_count(text: str) -> int:
    if not re.fullmatch(_NUMBER, tidy(text)) or (count := int(re.sub(r"\D", "", text))) > MOST:
        raise ValueError(f"“{text}” is not a whole number from 0 to {MOST:,}.")
    return count


def _stored_arms(stored: Flow, count: int) -> list[ArmCounts]:
    """Typed counts cover the reports that were added by hand too. These have no arm, and go in the first."""
    main, other = [*stored.arms, ArmCounts()][:2]
    return [main + stored.by_hand, other] if count == 2 else [main + stored.by_hand + other]


def problems(typed: Typed, stored: Flow, *, has_one_arm: bool) -> Iterator[str]:
    """Why these counts cannot close."""
    arms = typed.arms(has_one_arm=has_one_arm)
    if not any(arm.identified for arm in arms):
        yield "Give at least one source, with its number of records."
        return
    names = ["Databases and registers: ", "Other methods: "] if arms[1:] else [""]
    for name, arm, here in zip(names, arms, _stored_arms(stored, len(arms)), strict=True):
        if arm.screened < 0:
            yield f"{name}{arm.duplicates + arm.removed:,} records are removed, but {arm.identified:,} were identified."
        elif arm.records_excluded < 0:
            yield f"{name}{arm.sought:,} reports are sought, but only {arm.screened:,} records were left to screen."
        elif arm.included < 0:
            yield f"{name}{arm.sought - arm.included:,} reports have an outcome, but only {arm.sought:,} were sought."
        elif typed.studies is None and here.sought > arm.sought:
            yield f"{name}{arm.sought:,} reports are sought, but {here.sought:,} are in this review already."
    reports = sum(arm.included for arm in arms)
    if typed.studies is not None and reports >= 0 and bool(typed.studies) != bool(reports):
        yield f"These counts leave {reports:,} included reports, which cannot be {typed.studies:,} studies."


def with_typed(stored: Flow, typed: Typed, *, has_one_arm: bool) -> Flow:
    """The records here are taken to be among the typed ones, so that none is counted twice."""
    arms = typed.arms(has_one_arm=has_one_arm)
    if typed.studies is not None:
        return _all_typed(stored, arms, typed.studies)
    flow = Flow([], stored.studies, late=stored.late, typed=FIRST_STAGE)
    flow.imported[Box.SOUGHT] = stored.imported[Box.SOUGHT]
    for arm, here in zip(arms, _stored_arms(stored, len(arms)), strict=True):
        beyond = max(0, here.sought - arm.sought)
        if beyond:
            flow.warnings.append(f"There are more full texts here than the typed counts allow for: {beyond:,} more.")
        sources = arm.sources + Counter({Source("", BEYOND): beyond})
        first = {"duplicates": arm.duplicates, "removed": arm.removed, "records_excluded": arm.records_excluded}
        flow.arms.append(replace(here, sources=sources, sought=arm.sought + beyond, **first))  # type: ignore[arg-type]
    shown, listed = sum(flow.arms, ArmCounts()), sum(stored.arms, ArmCounts())
    flow.unlisted = (FIRST_STAGE - {Box.SOUGHT}) | {box for box in Box if shown[box] != listed[box]}
    if listed.records_waiting:
        flow.warnings.append(
            f"Records here with no decision on their title are taken to be among the typed counts "
            f"({listed.records_waiting:,}). If they come from a further search, add it to those counts."
        )
    return flow


def _all_typed(stored: Flow, arms: list[ArmCounts], studies: int) -> Flow:
    """The counts are as screening ended, so the studies that have been excluded here since are taken off."""
    flow = Flow(arms, studies, typed=frozenset(Box), unlisted=frozenset(Box))
    if stored.late.total() <= flow.reports and stored.late_studies <= studies:
        flow.late, flow.studies = stored.late, studies - stored.late_studies
        for reason in stored.late.elements():
            arm = next(each for each in arms if each.included)
            arm.included -= 1
            arm.reasons[next((each for each in arm.reasons if fold(each) == fold(reason)), reason)] += 1
    else:
        flow.warnings.append("More has been excluded during extraction than the typed counts include.")
    if flow.studies != stored.studies:
        flow.warnings.append(f"Included studies: {flow.studies:,} by the typed counts, but {stored.studies:,} here.")
    return flow
