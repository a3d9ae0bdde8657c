"""Assigning many studies at once."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction

from consensus.assigning import assign
from consensus.models import Assignment
from consensus.modes import Mode, Team
from consensus.spreading import Spread, draw
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Study


@dataclass(frozen=True)
class Plan:
    mode: Mode
    dual_percent: int = 0  # A random share of the studies is done by two reviewers, whatever the mode.


def loads(review: Review) -> tuple[Counter[int], Counter[int]]:
    """How many forms each person has as a reviewer, and as the third reviewer, by user id."""
    seats = Assignment.objects.filter(study__in=review.studies.included()).values_list("first", "second", "third")
    return Counter(pk for each in seats for pk in each[:2] if pk), Counter(each[2] for each in seats if each[2])


@transaction.atomic
def share_out(
    review: Review,
    studies: Sequence[Study],
    plans: Mapping[str, Plan],
    *,
    reviewers: Sequence[User],
    thirds: Sequence[User],
    by: User,
    keep_order: bool = False,
) -> list[Assignment]:
    """Assign these forms wherever they are not assigned yet. `keep_order` makes the first reviewer always go first."""
    if len(reviewers) < 2 and any(plan.mode.takes_two or plan.dual_percent for plan in plans.values()):
        raise Refused("That mode takes two reviewers.")
    taken = set(Assignment.objects.filter(study__review=review).values_list("study", "key"))
    studies = sorted((each for each in studies if any((each.pk, key) not in taken for key in plans)), key=_pk)
    # Forms with the same share get the same subsample, so that one pair reads each drawn study.
    samples = {plan.dual_percent: draw(len(studies), plan.dual_percent, random.Random()) for plan in plans.values()}
    people = {person.pk: person for person in (*reviewers, *thirds)}
    spread = Spread([person.pk for person in reviewers], [person.pk for person in thirds], *loads(review))

    made = []
    for position, study in enumerate(studies):
        drawn = {key: position in samples[plan.dual_percent] for key, plan in plans.items()}
        modes = {key: Mode.DUAL if drawn[key] else plans[key].mode for key in plans if (study.pk, key) not in taken}
        seats = spread.take(len(modes), sum(mode.takes_two for mode in modes.values()))
        first, second, third = (people[pk] if pk else None for pk in seats)
        if keep_order:
            first, second, third = (*reviewers, None)[0], (*reviewers, None)[1], (*thirds, None)[0]
        for key, mode in modes.items():
            team = Team(mode, first, second, third) if mode.takes_two else Team(mode, first)
            made.append(assign(study, key, team, by=by, sampled=drawn[key]))

    for key, plan in plans.items():
        fields = {"mode": plan.mode, "dual_percent": plan.dual_percent}
        review.form_plans.update_or_create(key=key, defaults=fields if len(studies) > 1 else {}, create_defaults=fields)
    return made


def _pk(study: Study) -> int:
    return study.pk  # Studies are always locked in this order.
