"""Groups of records that grow by merging, and know what forbids a merge."""

from collections.abc import Sequence

from msgspec.structs import replace

from references.matching.comparing import conflict
from references.matching.profiles import Marks

MOST_MARKS = 24  # That a group remembers, so that a merge costs no more as groups grow.


class Groups:
    """A union-find structure. A group is named by its root."""

    def __init__(self, marks: Sequence[Marks], settled: Sequence[bool]) -> None:
        self._parents = list(range(len(marks)))
        self._own = marks
        self._merged: dict[int, set[Marks]] = {}
        self._settled = list(settled)

    def root(self, index: int) -> int:
        parents = self._parents
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    def join(self, first: int, second: int) -> None:
        first, second = self.root(first), self.root(second)
        if first == second:
            return
        marks = self._marks(first) | self._marks(second)
        self._merged[first] = marks if len(marks) <= MOST_MARKS else _extremes(marks)
        self._merged.pop(second, None)
        self._parents[second] = first
        self._settled[first] |= self._settled[second]

    def both_settled(self, first: int, second: int) -> bool:
        return self._settled[self.root(first)] and self._settled[self.root(second)]

    def conflict(self, first: int, second: int) -> str:
        """Between any record of one group and any of the other."""
        ones, others = self._filled(self.root(first)), self._filled(self.root(second))
        return min(filter(None, (conflict(a, b) for a in ones - others for b in others - ones)), default="")

    def _filled(self, root: int) -> set[Marks]:
        """What one record of a group says of its DOI or page holds for those that are silent."""
        marks = self._marks(root)
        if len(marks) == 1:
            return marks
        doi, page = max(each.doi for each in marks), max(each.page for each in marks)
        return {replace(each, doi=each.doi or doi, page=each.page or page) for each in marks}

    def _marks(self, root: int) -> set[Marks]:
        return self._merged.get(root) or {self._own[root]}


def _extremes(marks: set[Marks]) -> set[Marks]:
    """Those with the least and the greatest known value of each field."""
    kept: set[Marks] = set()
    for field in Marks.__struct_fields__:
        if known := [(value, each) for each in marks if (value := getattr(each, field))]:
            kept |= {min(known)[1], max(known)[1]}
    return kept
