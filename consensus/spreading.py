"""Who takes the next study, and drawing the random subsample."""

import random
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Person = TypeVar("Person", bound=Hashable)
Drawn = TypeVar("Drawn", bound=Hashable)


@dataclass(frozen=True)
class Pair(Generic[Person]):
    """The same people in the same roles, for every study."""

    first: Person
    second: Person | None = None
    third: Person | None = None

    @property
    def has_two(self) -> bool:
        return self.second is not None

    def take(self, forms: int, forms_for_two: int) -> "Pair[Person]":
        return self


@dataclass
class Spread(Generic[Person]):
    """Picks whoever has least so far. Among equals it mixes the pairs, and takes turns at going first."""

    reviewers: Sequence[Person]
    thirds: Sequence[Person]
    load: Counter[Person] = field(default_factory=Counter)
    third_load: Counter[Person] = field(default_factory=Counter)
    _led: Counter[Person] = field(default_factory=Counter)
    _together: Counter[frozenset[Person]] = field(default_factory=Counter)

    @property
    def has_two(self) -> bool:
        return len(self.reviewers) > 1

    def take(self, forms: int, forms_for_two: int) -> Pair[Person]:
        """The people of the next study. The second and third have only the forms that take two."""
        first = min(self.reviewers, key=lambda person: (self.load[person], self._led[person]))
        self.load[first] += forms
        second = third = None
        if forms_for_two:
            others = [person for person in self.reviewers if person != first]
            second = min(others, key=lambda person: (self.load[person], self._together[frozenset((first, person))]))
            self.load[second] += forms_for_two
            self._together[frozenset((first, second))] += 1
            if forms == forms_for_two and self._led[second] < self._led[first]:
                first, second = second, first  # Checking is lighter than extracting, so those are shared too.
            outside = [person for person in self.thirds if person not in (first, second)]
            third = min(outside, key=self.third_load.__getitem__, default=None)
            if third is not None:
                self.third_load[third] += forms_for_two
        self._led[first] += 1
        return Pair(first, second, third)


def draw(population: Sequence[Drawn], percent: int, chance: random.Random) -> set[Drawn]:
    """A random subsample. Its size is rounded by lot, so each study has the same chance in a batch of any size."""
    size, remainder = divmod(len(population) * percent, 100)
    return set(chance.sample(population, size + (chance.randrange(100) < remainder)))
