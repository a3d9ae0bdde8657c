"""What matching gives. Records are named by their index in the list that was matched."""

from dataclasses import dataclass
from typing import NamedTuple


class Doubt(NamedTuple):
    """Two groups that may be one publication, each named by one of its records."""

    first: int
    second: int
    reason: str  # Why a person must look: "The titles match, but the years differ."
    likeness: float  # From 0 to 1, to put the likeliest first.


@dataclass(frozen=True)
class Matches:
    groups: list[int]  # For each record, the lowest index in its group.
    doubts: list[Doubt]  # At most one for any two groups.
