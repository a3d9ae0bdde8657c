"""Giving out many studies at once: new ones, or those that someone leaves unfinished."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from consensus.assigning import reassign
from consensus.locking import lock, lock_as_lead
from consensus.models import Assignment, Dispute, Round, Sheet
from consensus.modes import Mode, Team
from consensus.rounds import note, outline_of
from consensus.scope import Scope
from consensus.spreading import Pair, Spread, draw
from consensus.versions import current_version
from reviews.locking import lock as lock_review
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Study


@dataclass(frozen=True)
class Plan:
    mode: Mode
    dual_percent: int = 0  # A random share of the studies is done by two reviewers, whatever the mode.

    @property
    def takes_two(self) -> bool:
        return self.mode.takes_two or self.dual_percent > 0


@dataclass
class Load:
    """How many forms one person has."""

    as_reviewer: int = 0
    as_third: int = 0
    unfinished: int = 0  # In either role.


def _assignments(review: Review) -> QuerySet[Assignment]:
    return Assignment.objects.filter(study__in=review.studies.included())


def _is_unfinished() -> Q:
    rounds = Round.objects.filter(assignment=OuterRef("pk"), state__in=[Round.State.ANSWERING, *Round.SETTLING])
    disputes = Dispute.objects.filter(evaluation__study=OuterRef("study"), state__in=Dispute.UNSETTLED)
    return Q(Exists(rounds)) | Q(Exists(disputes))


def loads(review: Review) -> dict[User, Load]:
    """The load of everyone who is or was in the team."""
    people = {user.pk: user for user in User.objects.filter(memberships__review=review).order_by("name", "pk")}
    found = {user: Load() for user in people.values()}
    seats = _assignments(review).annotate(is_open=_is_unfinished()).values_list("first", "second", "third", "is_open")
    for first, second, third, is_open in seats:
        for pk in filter(None, (first, second, third)):
            load = found[people[pk]]
            load.as_reviewer += pk != third
            load.as_third += pk == third
            load.unfinished += is_open
    return found


def evenly(review: Review, *, reviewers: Sequence[User], thirds: Sequence[User]) -> Spread[User]:
    """A spread that counts what each person has already."""
    present = loads(review).items()
    as_reviewer = Counter({user: load.as_reviewer for user, load in present})
    return Spread(reviewers, thirds, as_reviewer, Counter({user: load.as_third for user, load in present}))


@transaction.atomic
def share_out(
    review: Review,
    studies: Collection[Study],
    plans: Mapping[str, Plan],
    *,
    people: Pair[User] | Spread[User],
    by: User,
) -> list[Assignment]:
    """Assign these forms wherever they are not assigned yet. A study's forms go to the same people."""
    if not people.has_two and any(plan.takes_two for plan in plans.values()):
        raise Refused("That mode takes two reviewers.")
    lock_review(review)
    taken = set(Assignment.objects.filter(study__review=review).values_list("study", "key"))
    free = {key: tuple(study for study in studies if (study.pk, key) not in taken) for key in plans}
    wanted = sorted(set().union(*free.values()), key=lambda study: study.pk)  # Studies are always locked in this order.
    if not wanted:
        raise Refused("Those forms are already assigned. To change a study's people, open it and choose Reassign.")
    # Forms with the same studies and share get the same subsample, so that one pair reads each drawn study.
    draw_once = cache(lambda population, percent: draw(population, percent, random.Random()))
    drawn = {key: draw_once(free[key], plan.dual_percent) for key, plan in plans.items()}

    made = []
    for study in wanted:
        keys = [key for key in plans if (study.pk, key) not in taken]
        modes = {key: Mode.DUAL if study in drawn[key] else plans[key].mode for key in keys}
        pair = people.take(len(modes), sum(mode.takes_two for mode in modes.values()))
        for key, mode in modes.items():
            team = Team(mode, pair.first, pair.second, pair.third) if mode.takes_two else Team(mode, pair.first)
            made.append(Assignment(study=study, key=key, sampled=study in drawn[key]))
            made[-1].seat(team)
    _store(review, made, by)

    for key, plan in plans.items():  # One study can be an exception, so it changes no plan that the review has.
        fields = {"mode": plan.mode, "dual_percent": plan.dual_percent}
        review.form_plans.update_or_create(key=key, defaults=fields if len(wanted) > 1 else {}, create_defaults=fields)
    return made


def _store(review: Review, assignments: list[Assignment], by: User) -> None:
    """What `assigning.assign` does for one, in bulk: a few hundred of those would hold the database for seconds."""
    lock_as_lead(assignments[0].study, by)
    outlines = {}
    for study in dict.fromkeys(each.study for each in assignments):
        lock(study)
        outlines[study] = outline_of(study)
    people = {person for each in assignments for person in (each.first, each.second, each.third) if person}
    if strangers := people - set(review.workers()):
        raise Refused(f"{strangers.pop()} is not a lead or reviewer of this review.")
    versions = {key: current_version(review, key) for key in {each.key for each in assignments}}
    forms = {key: version.form for key, version in versions.items()}

    rounds = []
    for each in Assignment.objects.bulk_create(assignments):
        covers = Scope.everything(forms[each.key], outlines[each.study]).to_json()
        rounds.append(Round(assignment=each, number=1, form_version=versions[each.key], covers=covers))
        rounds[-1].seat(each.team)
        note(each, by, "assigned {}", after=str(each.team))
    Sheet.objects.bulk_create(
        Sheet(round=each, author_id=author, blind=True)
        for each in Round.objects.bulk_create(rounds)
        for author in (each.pair_ids if each.mode == Mode.DUAL else [each.first_id])
    )


def unfinished_work(review: Review, person: User) -> tuple[list[Assignment], list[Assignment]]:
    """The forms that still need this person, and those where their sheet is submitted and waits for the partner's."""
    submitted = Sheet.objects.standing().filter(author=person, submitted_at__isnull=False, revealed_at=None)
    waiting = set(submitted.filter(round__state=Round.State.ANSWERING).values_list("round__assignment", flat=True))
    theirs = _assignments(review).filter(_is_unfinished(), Q(first=person) | Q(second=person) | Q(third=person))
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
