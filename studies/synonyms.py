"""Merging predictors that mean the same, and undoing that. No answer is ever rewritten."""

from django.db import transaction
from django.db.models import QuerySet

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Predictor
from studies.names import fold, tidy
from studies.sorting import unmerged


def _kept(predictor: Predictor) -> Predictor:
    while predictor.merged_into:
        predictor = predictor.merged_into
    return predictor


@transaction.atomic
def merge(review: Review, predictors: QuerySet[Predictor], *, name: str, by: User) -> Predictor:
    """`name` is that of any predictor, or of a synonym of a chosen one, or new."""
    lock(review)
    chosen, name = unmerged(predictors), tidy(name)
    if not name:
        raise Refused("Type the name that the merged predictor is to have.")
    kept, _ = review.predictors.get_or_create(key=fold(name), defaults={"name": name, "is_coined": True})
    if kept.merged_into:
        if (owner := _kept(kept)) not in chosen:
            raise Refused(f"“{kept}” is a synonym of “{owner}”. Merge under that name, or tick it too.")
        kept.merged_into, kept.construct, kept.category = None, owner.construct, owner.category
    others = [each for each in chosen if each != kept]
    if not others and name == kept.name:
        raise Refused(f"Only “{kept}” is ticked. Tick its synonyms too, or type another name for it.")
    if not others:
        record(review, by, "respelled a predictor", before=kept.name, after=name)
        kept.name = name
    places = {(each.construct, None if each.construct else each.category) for each in others} - {(None, None)}
    if not (kept.construct or kept.category) and len(places) == 1:
        kept.construct, kept.category = places.pop()
    kept.save()
    if others:
        review.predictors.filter(pk__in=[each.pk for each in others]).update(merged_into=kept)
        record(review, by, "merged predictors", before="; ".join(each.name for each in others), after=kept.name)
    return kept


@transaction.atomic
def unmerge(review: Review, predictors: QuerySet[Predictor], *, by: User) -> None:
    """Each is a predictor again, with the synonyms, construct and category that it had before its merge."""
    lock(review)
    synonyms = list(predictors.exclude(merged_into=None).select_related("merged_into"))
    if not synonyms:
        raise Refused("That merge has already been undone.")
    for each in synonyms:
        record(review, by, "undid a merge of predictors", before=str(each.merged_into), after=each.name)
    review.predictors.filter(pk__in=[each.pk for each in synonyms]).update(merged_into=None)
    review.predictors.filter(pk__in=[each.merged_into_id for each in synonyms], is_coined=True, synonyms=None).delete()


@transaction.atomic
def keep_apart(review: Review, predictors: QuerySet[Predictor], *, by: User) -> None:
    """The two are no longer offered as synonyms. They can still be merged."""
    lock(review)
    pair = unmerged(predictors)
    if len(pair) != 2:
        raise Refused("Choose the two predictors that are different.")
    pair[0].unlike.add(pair[1])
    record(review, by, f"marked the predictors {pair[0]} and {pair[1]} as different")


def kept_apart(review: Review) -> set[tuple[int, int]]:
    """Each pair of ids, both ways round."""
    return set(review.predictors.filter(unlike__isnull=False).values_list("pk", "unlike"))
