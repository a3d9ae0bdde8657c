"""Which records are worth comparing: a number of pairs that grows no faster than the number of records."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from references.matching.profiles import Profile

SMALL_BLOCK = 12  # Up to this many records with one key are all compared with each other.
NEIGHBOURS = 2  # In a larger block, each is compared with this many after it, in each of several orders.
END = 20  # Letters at each end of a title. A slip or a subtitle seldom spoils both ends.


def _lead(profile: Profile) -> str:
    return profile.marks.authors.partition(" ")[0]


# Records with the same key are a block. A record without that key gives something false.
_KEYS: tuple[Callable[[Profile], Hashable], ...] = (
    lambda each: each.marks.doi,
    lambda each: each.marks.pmid or each.marks.trial,
    lambda each: each.title.key[:END],
    lambda each: each.title.key[-END:],
    lambda each: each.marks.page and each.marks.volume and (each.marks.volume, each.marks.page),
    lambda each: each.marks.authors and (_lead(each), each.marks.year),
)
# Copies of one work are neighbours in the first order if their titles match, and in the second if their authors do.
_ORDERS: tuple[Callable[[Profile], tuple[str | int, ...]], ...] = (
    lambda each: (each.title.key, each.marks.volume, each.marks.page, each.marks.year),
    lambda each: (_lead(each), each.marks.year, each.marks.page),
)


def candidates(profiles: Sequence[Profile], new: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Each pair once, lower index first, and at least one of the two new."""
    size, seen = len(profiles), set[int]()
    for block in _blocks(profiles):
        if any(new[index] for index in block):
            for first, second in _pairs(block, profiles):
                if first > second:
                    first, second = second, first
                if (new[first] or new[second]) and (code := first * size + second) not in seen:
                    seen.add(code)
                    yield first, second


def _blocks(profiles: Sequence[Profile]) -> Iterator[list[int]]:
    for key_of in _KEYS:
        blocks: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, key in enumerate(map(key_of, profiles)):
            if key:
                blocks[key].append(index)
        yield from (block for block in blocks.values() if len(block) > 1)
    translated: defaultdict[str, list[int]] = defaultdict(list)
    for index, profile in enumerate(profiles):
        if profile.title.other:
            translated[profile.title.other].append(index)
    for index, profile in enumerate(profiles):
        if profile.title.key in translated:
            translated[profile.title.key].append(index)
    yield from translated.values()


def _pairs(block: list[int], profiles: Sequence[Profile]) -> Iterator[tuple[int, int]]:
    if len(block) <= SMALL_BLOCK:
        for reach in range(1, len(block)):
            yield from zip(block, block[reach:], strict=False)
        return
    for order in _ORDERS:
        ranked = [index for _, index in sorted((order(profiles[index]), index) for index in block)]
        for reach in range(1, NEIGHBOURS + 1):
            yield from zip(ranked, ranked[reach:], strict=False)
