"""Sharing out the forms that someone leaves unfinished."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Q

from consensus.assigning import reassign
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode, Team
from consensus.sharing import current_assignments, evenly, is_unfinished
from reviews.models import Review, User
from reviews.refusal import Refused


def unfinished_work(review: Review, person: User) -> tuple[list[Assignment], list[Assignment]]:
    """The forms that still need this person, and those where their sheet is submitted and waits for the partner's."""
    submitted = Sheet.objects.standing().filter(author=person, submitted_at__isnull=False, revealed_at=None)
    waiting = set(submitted.filter(round__state=Round.State.ANSWERING).values_list("round__assignment", flat=True))
    theirs = current_assignments(review).filter(
        is_unfinished(review), Q(first=person) | Q(second=person) | Q(third=person)
    )
    found = theirs.select_related("study__review", "first", "second", "third").order_by("study_id", "pk")
    return [each for each in found if each.pk not in waiting], [each for each in found if each.pk in waiting]


@dataclass
class Handover:
    moved: list[Assignment] = field(default_factory=list)
    left: dict[str, list[Assignment]] = field(default_factory=dict)  # By the reason why they could not be moved.


def hand_over(
    review: Review, person: User, *, successors: Sequence[User], by: User, reason: str, alone: bool = False
) -> Handover:
    """Share a person's unfinished forms among the successors. `alone` lets a partner finish where none can step in.

    A submitted sheet that waits for the partner's is finished work, which a replacement would put out of use: it stays.
    Each form is a transaction of its own, so that reviewers can go on saving meanwhile.
    """
    workers, spread, result = set(review.workers()), evenly(review, reviewers=successors, thirds=successors), Handover()
    chosen: dict[int, User] = {}
    for assignment in unfinished_work(review, person)[0]:
        team = assignment.team
        load = spread.third_load if team.third == person else spread.load
        free = [each for each in successors if each not in (team.first, team.second, person)]
        ranks = {each: (each == team.third, each != chosen.get(assignment.study_id), load[each]) for each in free}
        successor = min(free, key=ranks.__getitem__, default=None)
        try:
            team = _replace(team, person, successor) if successor else _without(team, person, alone=alone)
            reassign(assignment, team if team.third in workers else replace(team, third=None), by=by, reason=reason)
        except Refused as refusal:
            result.left.setdefault(str(refusal), []).append(assignment)
            continue
        result.moved.append(assignment)
        if successor:
            chosen[assignment.study_id] = successor
            load[successor] += 1
    return result


def _replace(team: Team, person: User, successor: User) -> Team:
    """A third reviewer who joins the pair leaves their own seat empty."""
    seats = (team.first, team.second, team.third)
    return Team(team.mode, *(successor if each == person else None if each == successor else each for each in seats))


def _without(team: Team, person: User, *, alone: bool) -> Team:
    if team.third == person or not alone:
        raise Refused("Everyone you ticked is already in the pair.")
    return Team(Mode.SINGLE, team.second if team.first == person else team.first, None, team.third)
