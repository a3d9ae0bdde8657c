"""The review's shared list of predictors."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from studies.models import Predictor
from studies.names import fold, tidy


def add_predictors(review: Review, names: Iterable[str]) -> None:
    """Enter the names that are new. Every member can read the vocabulary, so never pass a blind name."""
    entries = {fold(name): name for name in reversed(list(names))}
    Predictor.objects.bulk_create(
        [Predictor(review=review, name=name, key=key) for key, name in sorted(entries.items())], ignore_conflicts=True
    )


@transaction.atomic
def add_to_vocabulary(review: Review, *, names: Sequence[str], category: str, by: User) -> list[str]:
    """Enter names on purpose, and return those that were new. One that is there keeps its category, if it has one."""
    lock(review)
    known = set(review.predictors.values_list("key", flat=True))
    new = [name for name in names if fold(name) not in known]
    add_predictors(review, new)
    if new:
        record(review, by, f"added {len(new)} predictor{pluralize(len(new))}", after="; ".join(new))
    if category:
        categorise(review, review.predictors.filter(key__in=map(fold, names), category=""), category=category, by=by)
    return new


def categories_of(review: Review) -> list[str]:
    return sorted(set(review.predictors.exclude(category="").values_list("category", flat=True)), key=fold)


@transaction.atomic
def categorise(review: Review, predictors: QuerySet[Predictor], *, category: str, by: User) -> None:
    """A category that differs from an existing one only in case or spacing is that one. An empty one clears it."""
    lock(review)
    category = next((known for known in categories_of(review) if fold(known) == fold(category)), tidy(category))
    changing = predictors.exclude(category=category)
    for before, group in groupby(changing.order_by("category", "key"), attrgetter("category")):
        names = "; ".join(predictor.name for predictor in group)
        record(review, by, f"set the category of {names}", before=before, after=category)
    changing.update(category=category)
