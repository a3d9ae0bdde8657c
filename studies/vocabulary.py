"""The review's shared list of predictors."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.template.defaultfilters import pluralize

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from studies.codebook import Codebook, Definition, Entry, Synonym
from studies.models import Predictor
from studies.names import fold, in_order
from studies.sorting import categorise


def add_predictors(review: Review, names: Iterable[str]) -> None:
    """Enter the names that are new. Every member can read the vocabulary, so never pass a blind name."""
    entries = {fold(name): name for name in reversed(list(names))}
    Predictor.objects.bulk_create(
        [Predictor(review=review, name=name, key=key) for key, name in sorted(entries.items())],
        update_conflicts=True,
        unique_fields=["review", "key"],
        update_fields=["is_coined"],  # A name that is now in use outlives the merge that coined it.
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
        unsorted = review.predictors.filter(key__in=map(fold, names), category=None, construct=None, merged_into=None)
        categorise(review, unsorted, category=category, by=by)
    return new


def codebook_of(review: Review) -> Codebook:
    categories = {each.pk: Definition(each.pk, each.name, each.definition) for each in review.categories.all()}
    category_names: dict[int | None, str] = {pk: each.name for pk, each in categories.items()}
    constructs: dict[int | None, Definition] = {
        each.pk: Definition(each.pk, each.name, each.definition, category_names.get(each.category_id, ""))
        for each in review.constructs.all()
    }
    predictors = sorted(review.predictors.all(), key=lambda each: in_order(each.name))
    merged: dict[int | None, list[Predictor]] = {}
    for each in predictors:
        merged.setdefault(each.merged_into_id, []).append(each)
    entries = []
    for each in merged.get(None, []):
        family = list(merged.get(each.pk, []))
        for synonym in family:  # It grows as it is read.
            family += merged.get(synonym.pk, [])
        synonyms = tuple(Synonym(one.pk, one.name, one.merged_into_id == each.pk) for one in family)
        if construct := constructs.get(each.construct_id):
            entries.append(Entry(each.pk, each.name, synonyms, construct.name, construct.category))
        else:
            entries.append(Entry(each.pk, each.name, synonyms, "", category_names.get(each.category_id, "")))
    return Codebook(entries, list(constructs.values()), list(categories.values()))
