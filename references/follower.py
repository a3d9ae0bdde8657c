"""Screening lies above this package, and must follow the records. The settings name the module that does that."""

from collections.abc import Collection
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings
from django.db.models import QuerySet

from references.models import Record
from reviews.models import Review


class Follower(Protocol):
    def count_voted_on(self, records: QuerySet[Record]) -> int: ...

    def furthest(self, records: Collection[int]) -> list[int]: ...

    def follow(self, review: Review, records: QuerySet[Record]) -> None: ...


def follower() -> Follower:
    return cast(Follower, import_module(settings.RECORD_FOLLOWER))
