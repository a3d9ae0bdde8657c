"""Finds the duplicates in a list of records. docs/duplicates.md gives the rules."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from references.entry import Entry
from references.matching.comparing import Level, Verdict, compare
from references.matching.grouping import Groups
from references.matching.pairing import candidates
from references.matching.profiles import profile_of
from references.matching.result import Doubt, Matches

MOST_FITS = 48  # A record that fits more groups than this says too little to belong to any.


class _Link(NamedTuple):
    verdict: Verdict
    first: int
    second: int


def find_duplicates(entries: Sequence[Entry], settled: Sequence[int] = ()) -> Matches:
    """`settled` has a group label for each of the first entries. Those groups stand, and are never merged."""
    if len(settled) > len(entries):
        raise ValueError(f"There are {len(settled)} settled labels for {len(entries)} records.")
    profiles = [profile_of(entry) for entry in entries]
    # From here on a record is known by its rank in an order of content, so the order of input decides nothing.
    order = sorted(range(len(entries)), key=profiles.__getitem__)
    profiles = [profiles[index] for index in order]
    new = [index >= len(settled) for index in order]

    groups = Groups([profile.marks for profile in profiles], [not each for each in new])
    labelled: dict[int, int] = {}
    for rank, index in enumerate(order):
        if not new[rank]:
            groups.join(labelled.setdefault(settled[index], rank), rank)

    links = [
        _Link(verdict, first, second)
        for first, second in candidates(profiles, new)
        if (verdict := compare(profiles[first], profiles[second]))
    ]
    links.sort(reverse=True)
    fitting = [link for link in links if link.verdict.level is Level.FITTING]
    # Exact copies go first, so that they share whatever happens next.
    _merge(groups, [link for link in links if link.verdict.level and profiles[link.first] == profiles[link.second]])
    _merge(groups, [link for link in links if link.verdict.level is Level.PINNED])
    _merge(groups, _unambiguous(groups, fitting))

    lowest: dict[int, int] = {}
    roots = [0] * len(order)
    for rank, index in enumerate(order):
        roots[index] = groups.root(rank)
    labels = [lowest.setdefault(root, index) for index, root in enumerate(roots)]
    return Matches(labels, _doubts(groups, links, order))


def _merge(groups: Groups, links: list[_Link]) -> None:
    for _, first, second in links:
        if groups.root(first) == groups.root(second) or groups.both_settled(first, second):
            continue
        if not groups.conflict(first, second):
            groups.join(first, second)


def _unambiguous(groups: Groups, links: list[_Link]) -> list[_Link]:
    """Without the links of a record that fits two different publications, such as a paper and its abstract."""
    fits: defaultdict[int, set[int]] = defaultdict(set)
    for link in links:
        first, second = groups.root(link.first), groups.root(link.second)
        if first != second and not groups.conflict(first, second):
            fits[first].add(second)
            fits[second].add(first)
    torn = {
        root
        for root, others in fits.items()
        if len(others) > MOST_FITS or any(groups.conflict(*pair) for pair in combinations(others, 2))
    }
    return [link for link in links if groups.root(link.first) not in torn and groups.root(link.second) not in torn]


def _doubts(groups: Groups, links: list[_Link], order: list[int]) -> list[Doubt]:
    """The strongest link between each two groups that stayed apart."""
    doubts: dict[frozenset[int], Doubt] = {}
    for verdict, first, second in links:
        roots = frozenset((groups.root(first), groups.root(second)))
        if len(roots) == 1 or roots in doubts:
            continue
        if verdict.level is Level.DOUBTFUL:
            if groups.both_settled(first, second):
                continue
            reason = verdict.reason
        elif obstacle := groups.conflict(first, second):
            reason = f"One record fits both, but {obstacle}."
        elif groups.both_settled(first, second):
            reason = "A new record fits both."
        else:
            reason = "They match, but one also fits another publication."
        first, second = sorted((order[first], order[second]))
        doubts[roots] = Doubt(first, second, reason, round(verdict.likeness, 3))
    return sorted(doubts.values(), key=lambda doubt: -doubt.likeness)
