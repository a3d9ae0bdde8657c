"""Sharing studies out evenly, and drawing the random subsample."""

import math
import random
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Person = TypeVar("Person", bound=Hashable)


@dataclass
class Spread(Generic[Person]):
    """Picks whoever has least so far. Among equals it mixes the pairs, and takes turns at going first."""

    reviewers: Sequence[Person]
    thirds: Sequence[Person]
    load: Counter[Person]
    third_load: Counter[Person]
    _led: Counter[Person] = field(default_factory=Counter)
    _together: Counter[frozenset[Person]] = field(default_factory=Counter)

    def take(self, forms: int, forms_for_two: int) -> tuple[Person, Person | None, Person | None]:
        """The first, second and third reviewer of the next study. The second has only the forms that take two."""
        first = min(self.reviewers, key=lambda person: (self.load[person], self._led[person]))
        self.load[first] += forms
        self._led[first] += 1
        if not forms_for_two:
            return first, None, None
        others = [person for person in self.reviewers if person != first]
        second = min(others, key=lambda person: (self.load[person], self._together[frozenset((first, person))]))
        self.load[second] += forms_for_two
        self._together[frozenset((first, second))] += 1
        outside = [person for person in self.thirds if person not in (first, second)]
        third = min(outside, key=self.third_load.__getitem__, default=None)
        if third is not None:
            self.third_load[third] += forms_for_two
        return first, second, third


def draw(count: int, percent: int, chance: random.Random) -> set[int]:
    """Positions of a random subsample. Its size is rounded by lot, so each study has the same chance in any batch."""
    size = math.floor(count * percent / 100 + chance.random())
    return set(chance.sample(range(count), min(size, count)))
