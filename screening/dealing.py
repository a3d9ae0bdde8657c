"""Who gets the next record. Every way of pairing people is a list of teams with shares."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Team(NamedTuple):
    people: tuple[int, ...]  # One or two users' ids.
    share: int = 1


@dataclass
class Dealer:
    teams: Sequence[Team]
    first_takes_singles: bool = False  # Whether a record that needs one vote always goes to a team's first person.
    dealt: Counter[int] = field(default_factory=Counter)  # Records, by team.
    load: Counter[int] = field(default_factory=Counter)  # Votes, by person.

    def deal(self, count: int, voted: Collection[int] = ()) -> list[int | None]:
        """People for a record's free seats, other than those who have voted on it. None where there is nobody."""
        if not (self.teams and count):
            return [None] * count
        numbers: Sequence[int] = range(len(self.teams))
        if voted:
            numbers = [at for at in numbers if any(each in voted for each in self.teams[at].people)] or numbers
        number = min(numbers, key=lambda at: (self.dealt[at] + 0.5) / self.teams[at].share)  # Sainte-Laguë
        self.dealt[number] += 1
        people = [each for each in self.teams[number].people if each not in voted]
        if len(people) > count and not self.first_takes_singles:
            people.sort(key=self.load.__getitem__)
        if len(people) < count:
            others = {each for team in self.teams for each in team.people} - {*people, *voted}
            people += sorted(others, key=lambda each: (self.load[each], each))
        self.load.update(people[:count])
        return [*people, *[None] * count][:count]
