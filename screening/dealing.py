"""Who gets the next record. Every way of pairing people is a list of teams with shares."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heapreplace
from typing import NamedTuple

# Records by the team that they went to, and votes by a person's id alone.
Dealt = Counter[tuple[int, ...] | int]


class Team(NamedTuple):
    people: tuple[int, ...]  # One or two users' ids.
    share: int = 1


def every_pair(people: Sequence[int]) -> list[Team]:
    """In the order of a round-robin tournament, so that even the first few records are spread over everyone."""
    if len(people) == 1:
        return [Team(tuple(people))]
    circle: list[int | None] = [*[None] * (len(people) % 2), *people]
    teams = []
    for _ in circle[1:]:
        facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        teams += [Team((one, other)) for one, other in facing if one is not None and other is not None]
        circle.insert(1, circle.pop())
    return teams


def among(teams: Iterable[Team], present: Collection[int]) -> list[Team]:
    """Someone whose partner is gone keeps the team's share."""
    shares = Counter[tuple[int, ...]]()
    for people, share in teams:
        shares[tuple(each for each in people if each in present)] += share
    return [Team(people, share) for people, share in shares.items() if people]


class Dealer:
    """Deals to whoever is furthest behind their share, by Sainte-Laguë's rule.

    `dealt` is all that it remembers, so dealing in many small batches is the same as dealing in one.
    """

    def __init__(self, teams: Sequence[Team], *, anchor: int | None = None, dealt: Dealt | None = None) -> None:
        self.teams, self.anchor, self.dealt = teams, anchor, dealt or Dealt()
        self._shares = Counter[int]()
        self._teams_of: dict[int, list[Team]] = {}
        for team in teams:
            for person in team.people:
                self._shares[person] += team.share
                self._teams_of.setdefault(person, []).append(team)
        self._queue = [(self._team_place(team), at) for at, team in enumerate(teams)]
        heapify(self._queue)

    def deal(self, count: int, voted: Collection[int] = ()) -> list[int | None]:
        """People for a record's free seats, other than those who have voted on it. None where there is nobody."""
        if not (self.teams and count):
            return [None] * count
        people = []
        if team := self._next_team() if count > 1 else self._team_to_complete(voted):
            self.dealt[team.people] += 1
            people = [each for each in team.people if each not in voted]
        elif self.anchor is not None and self.anchor in self._shares and self.anchor not in voted:
            people = [self.anchor]
        while len(people) < count and (others := [each for each in self._shares if each not in (*people, *voted)]):
            people.append(min(others, key=self._person_place))
        for person in (*people, *voted):
            self.dealt[person] += 1
        return [*people, *[None] * (count - len(people))]

    def _team_place(self, team: Team) -> float:
        return (self.dealt[team.people] + 0.5) / team.share

    def _person_place(self, person: int) -> float:
        return (self.dealt[person] + 0.5) / self._shares[person]

    def _next_team(self) -> Team:
        """A place only ever grows, so the head of the queue is right as soon as its own is up to date."""
        while True:
            queued, at = self._queue[0]
            if queued == (place := self._team_place(self.teams[at])):
                return self.teams[at]
            heapreplace(self._queue, (place, at))

    def _team_to_complete(self, voted: Collection[int]) -> Team | None:
        theirs = [team for person in voted for team in self._teams_of.get(person, ())]
        return min(theirs, key=self._team_place, default=None)
