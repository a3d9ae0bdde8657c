"""The synonyms, constructs and categories of the example `depression-relapse`."""

from pathlib import Path

import msgspec
from django.db.models import QuerySet
from msgspec import Struct

from reviewapp.examples.answers import read_toml
from reviews.models import Review, User
from studies import sorting
from studies.models import Category, Construct, Predictor
from studies.names import fold
from studies.synonyms import merge
from studies.vocabulary import add_predictors


class _Grouping(Struct, forbid_unknown_fields=True):
    definition: str
    predictors: list[str]
    constructs: dict[str, "_Grouping"] = {}


class _File(Struct, forbid_unknown_fields=True):
    credit: str
    synonyms: dict[str, list[str]]
    categories: dict[str, _Grouping]


def _named(review: Review, names: list[str]) -> QuerySet[Predictor]:
    return review.predictors.filter(key__in=[fold(name) for name in names])


def _define(grouping: Category | Construct, data: _Grouping, lead: User) -> None:
    sorting.define(grouping, seen={"definition": ""}, wanted={"definition": data.definition}, by=lead)


def sort_predictors(review: Review, path: Path, lead: User) -> None:
    data = msgspec.convert(read_toml(path), _File)
    for name, synonyms in data.synonyms.items():
        add_predictors(review, synonyms)
        merge(review, _named(review, synonyms), name=name, by=lead)
    for category, sorted_ in data.categories.items():
        sorting.categorise(review, _named(review, sorted_.predictors), category=category, by=lead)
        for name, construct in sorted_.constructs.items():
            sorting.put_in_construct(review, _named(review, construct.predictors), construct=name, by=lead)
            _define(review.constructs.get(name=name), construct, lead)
        constructs = review.constructs.filter(name__in=sorted_.constructs)
        sorting.categorise_constructs(review, constructs, category=category, by=lead)
        _define(review.categories.get(name=category), sorted_, lead)
    review.source = f"{review.source} {data.credit}"  # Every export prints the source.
    review.save(update_fields=["source"])
