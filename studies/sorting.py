"""Sorting predictors into constructs and categories, and defining those."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from reviews.edits import edit
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Category, Construct, Predictor
from studies.names import fold, tidy


def unmerged(predictors: QuerySet[Predictor]) -> list[Predictor]:
    """Read afresh, since someone else may have merged one after the page was loaded."""
    found = list(predictors.select_related("merged_into", "category", "construct__category"))
    if gone := next((each for each in found if each.merged_into), None):
        raise Refused(f"“{gone}” has been merged into “{gone.merged_into}”. Tick that one instead.")
    return found


def _category(review: Review, name: str) -> Category | None:
    """One that differs from an existing one only in case or spacing is that one."""
    name = tidy(name)
    return review.categories.get_or_create(key=fold(name), defaults={"name": name})[0] if name else None


def _move(
    review: Review, moving: Iterable[Predictor | Construct], field: str, to: Category | Construct | None, by: User
) -> None:
    """`moving` are all of one kind."""
    by_origin = defaultdict(list)
    for each in moving:
        if (before := getattr(each, field)) != to:
            by_origin[before].append(each)
    for before, group in by_origin.items():
        names = "; ".join(each.name for each in group)
        record(review, by, f"set the {field} of {names}", before=str(before or ""), after=str(to or ""))
        type(group[0]).objects.filter(pk__in=[each.pk for each in group]).update(**{field: to})


@transaction.atomic
def categorise(review: Review, predictors: QuerySet[Predictor], *, category: str, by: User) -> None:
    """A construct moves as a whole, once all its predictors are chosen. An empty name clears the category."""
    lock(review)
    chosen = unmerged(predictors)
    if not chosen:
        return
    target = _category(review, category)
    constructs = {each.construct: None for each in chosen if each.construct and each.construct.category != target}
    others = review.predictors.filter(construct__in=constructs, merged_into=None).exclude(pk__in=predictors)
    if left := others.first():
        raise Refused(
            f"The construct “{left.construct}” has one category for all its predictors, and “{left}” is not ticked. "
            "Tick them all, or change the construct's category in the codebook."
        )
    _move(review, constructs, "category", target, by)
    _move(review, [each for each in chosen if not each.construct], "category", target, by)


@transaction.atomic
def put_in_construct(review: Review, predictors: QuerySet[Predictor], *, construct: str, by: User) -> None:
    """A new construct takes its predictors' category, if they have just one. An empty name takes them out."""
    lock(review)
    chosen, target = unmerged(predictors), None
    if name := tidy(construct):
        target, is_new = review.constructs.get_or_create(key=fold(name), defaults={"name": name})
        categories = {(each.construct or each).category for each in chosen} - {None}
        if is_new and len(categories) == 1:
            _move(review, [target], "category", categories.pop(), by)
    _move(review, chosen, "construct", target, by)


@transaction.atomic
def categorise_constructs(review: Review, constructs: QuerySet[Construct], *, category: str, by: User) -> None:
    lock(review)
    _move(review, constructs.select_related("category"), "category", _category(review, category), by)


@transaction.atomic
def define(grouping: Category | Construct, *, seen: Mapping[str, Any], wanted: Mapping[str, Any], by: User) -> None:
    """Change its name or definition."""
    review, kind = grouping.review, grouping._meta.verbose_name
    lock(review)
    siblings = type(grouping).objects.filter(review=review)
    if not siblings.filter(pk=grouping.pk).exists():
        raise Refused(f"The {kind} “{grouping}” has been removed.")
    if twin := siblings.filter(key=fold(wanted.get("name", ""))).exclude(pk=grouping.pk).first():
        raise Refused(f"There is already a {kind} “{twin}”. To join the two, move the predictors into it.")
    edit(grouping, seen=seen, wanted=wanted, review=review, by=by, called=f"the {kind} {grouping}")
    siblings.filter(pk=grouping.pk).update(key=fold(grouping.name))


@transaction.atomic
def remove(grouping: Category | Construct, *, by: User) -> None:
    """What it held stays in the vocabulary, and the history keeps its definition and contents."""
    review = grouping.review
    lock(review)
    if isinstance(grouping, Construct):
        members = list(grouping.predictors.all())
        _move(review, members, "construct", None, by)
        if grouping.category:
            _move(review, members, "category", grouping.category, by)
    else:
        _move(review, grouping.constructs.all(), "category", None, by)
        _move(review, grouping.predictors.all(), "category", None, by)
    record(review, by, f"removed the {grouping._meta.verbose_name} {grouping}", before=grouping.definition)
    grouping.delete()
