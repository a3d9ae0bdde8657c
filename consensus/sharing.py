"""Giving out many studies at once, with an even load."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from consensus.assigning import assign_all
from consensus.models import Assignment, Dispute, Round
from consensus.modes import Mode, Team
from consensus.relevance import kinds_in_use, studies_needing
from consensus.spreading import Pair, Spread, draw
from consensus.versions import instruments_of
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


def current_assignments(review: Review) -> QuerySet[Assignment]:
    """Those of forms in use, for the included studies that need them."""
    needed = (Q(key=key, study__in=studies_needing(review, key)) for key in instruments_of(review))
    return Assignment.objects.filter(reduce(or_, needed))


def is_unfinished(review: Review) -> Q:
    rounds = Round.objects.filter(assignment=OuterRef("pk"), state__in=[Round.State.ANSWERING, *Round.SETTLING])
    disputes = Dispute.objects.filter(evaluation__study=OuterRef("study"), state__in=Dispute.UNSETTLED)
    return Q(Exists(rounds)) | Q(Exists(disputes.filter(evaluation__kind__in=kinds_in_use(review))))


def loads(review: Review) -> dict[User, Load]:
    """The load of everyone who is or was in the team."""
    people = {user.pk: user for user in User.objects.filter(memberships__review=review).order_by("name", "pk")}
    found = {user: Load() for user in people.values()}
    seats = (
        current_assignments(review)
        .annotate(is_open=is_unfinished(review))
        .values_list("first", "second", "third", "is_open")
    )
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
    assign_all(made, by=by)

    for key, plan in plans.items():  # One study can be an exception, so it changes no plan that the review has.
        fields = {"mode": plan.mode, "dual_percent": plan.dual_percent}
        review.form_plans.update_or_create(key=key, defaults=fields if len(wanted) > 1 else {}, create_defaults=fields)
    return made
