"""Includes found against records read, in a chart's coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count

WIDTH, HEIGHT = 440, 240
MOST_TICKS = 5
RECENT = 100


@dataclass(frozen=True)
class Curve:
    read: int
    found: int
    recently_found: int  # In the last `RECENT` records.
    since_last: int  # Records read since the last include.
    points: list[tuple[float, float]]
    across: list[tuple[float, int]]  # Each tick's place and value.
    up: list[tuple[float, int]]


def curve_of(included: Sequence[bool]) -> Curve:
    """It has no more points than the chart has room for, however many records were read."""
    found, read = list(accumulate(included, initial=0)), len(included)
    across, up = _ticks(read), _ticks(found[-1])

    def x(records: int) -> float:
        return round(WIDTH * records / across[-1], 1)

    def y(includes: int) -> float:
        return round(HEIGHT * (1 - includes / up[-1]), 1)

    return Curve(
        read=read,
        found=found[-1],
        recently_found=sum(included[-RECENT:]),
        since_last=read - found.index(found[-1]),
        points=[(x(at), y(found[at])) for at in (*range(0, read, read // WIDTH + 1), read)],
        across=[(x(each), each) for each in across],
        up=[(y(each), each) for each in up],
    )


def _ticks(most: int) -> range:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(each for each in steps if each * MOST_TICKS >= most)
    return range(0, max(most, 1) + step, step)
