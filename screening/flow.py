"""The counts of a PRISMA 2020 diagram. Whatever can be derived is, so the arithmetic always closes."""

from collections import Counter
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import NamedTuple


class Box(StrEnum):
    """Each is also an attribute of `ArmCounts`."""

    IDENTIFIED = "identified"
    DUPLICATES = "duplicates"
    REMOVED = "removed"
    RECORDS_WAITING = "records_waiting"
    SCREENED = "screened"
    RECORDS_EXCLUDED = "records_excluded"
    SOUGHT = "sought"
    NOT_RETRIEVED = "not_retrieved"
    REPORTS_WAITING = "reports_waiting"
    ASSESSED = "assessed"
    EXCLUDED = "excluded"
    ONGOING = "ongoing"
    AWAITING = "awaiting"
    UNLINKED = "unlinked"
    INCLUDED = "included"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Box.IDENTIFIED: "Records identified",
    Box.DUPLICATES: "Duplicate records removed",
    Box.REMOVED: "Records removed for other reasons",
    Box.RECORDS_WAITING: "Records still to be screened",
    Box.SCREENED: "Records screened",
    Box.RECORDS_EXCLUDED: "Records excluded",
    Box.SOUGHT: "Reports sought for retrieval",
    Box.NOT_RETRIEVED: "Reports not retrieved",
    Box.REPORTS_WAITING: "Reports still to be assessed",
    Box.ASSESSED: "Reports assessed for eligibility",
    Box.EXCLUDED: "Reports excluded",
    Box.ONGOING: "Reports of ongoing studies",
    Box.AWAITING: "Reports awaiting classification",
    Box.UNLINKED: "Eligible reports not yet linked to a study",
    Box.INCLUDED: "Reports of included studies",
}
FIRST_STAGE = frozenset(list(Box)[: list(Box).index(Box.SOUGHT) + 1])


class Source(NamedTuple):
    kind: str  # "database", "register" or "other", as in `references.models.Arm`.
    name: str


@dataclass
class ArmCounts:
    sources: Counter[Source] = field(default_factory=Counter)
    duplicates: int = 0
    removed: int = 0
    records_excluded: int = 0
    sought: int = 0
    not_retrieved: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    ongoing: int = 0
    awaiting: int = 0
    unlinked: int = 0
    included: int = 0

    def __add__(self, other: "ArmCounts") -> "ArmCounts":
        return ArmCounts(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def __getitem__(self, box: Box) -> int:
        return int(getattr(self, box))

    @property
    def identified(self) -> int:
        return self.sources.total()

    @property
    def screened(self) -> int:
        return self.records_excluded + self.sought

    @property
    def records_waiting(self) -> int:
        return self.identified - self.duplicates - self.removed - self.screened

    @property
    def excluded(self) -> int:
        return self.reasons.total()

    @property
    def assessed(self) -> int:
        return self.excluded + self.ongoing + self.awaiting + self.unlinked + self.included

    @property
    def reports_waiting(self) -> int:
        return self.sought - self.not_retrieved - self.assessed


@dataclass
class Flow:
    arms: list[ArmCounts]  # Databases and registers, then other methods if they have an arm of their own.
    studies: int = 0
    unscreened_studies: int = 0  # Those among `studies` with no report that screening included.
    by_hand: ArmCounts = field(default_factory=ArmCounts)  # Reports that joined a study without being screened.
    late: Counter[str] = field(default_factory=Counter)  # Reports of studies excluded during extraction, by reason.
    late_studies: int = 0
    imported: Counter[Box] = field(default_factory=Counter)  # Imported decisions, among the screened and the sought.
    typed: frozenset[Box] = frozenset()
    unlisted: frozenset[Box] = frozenset()  # Those whose count is not that of the records here.
    warnings: list[str] = field(default_factory=list)

    @property
    def reports(self) -> int:
        return sum(arm.included for arm in self.arms) + self.by_hand.included

    @property
    def is_empty(self) -> bool:
        return not (self.studies or self.by_hand.sought or any(arm.identified for arm in self.arms))
