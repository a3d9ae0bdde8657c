"""What the write-up is made from: a review as it stands, or a snapshot of it. An export reads nothing else."""

import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, cast, get_args, get_origin

from msgspec import Raw, convert, msgpack

from consensus.agreed import agreed_data
from consensus.agreed_types import AgreedReview
from exports.table import Table
from reviews.models import Review
from reviews.refusal import Refused
from writeup.models import Snapshot

T = TypeVar("T")


@dataclass(frozen=True)
class Source(Generic[T]):
    """One reading of the database, as a typed value. Snapshots store it, so its key and field names are permanent."""

    key: str
    title: str
    type: type[T]
    read: Callable[[Review], T]

    def __post_init__(self) -> None:
        SOURCES[self.key] = self


SOURCES: dict[str, Source[Any]] = {}
AGREED = Source("agreed", "The agreed answers", AgreedReview, agreed_data)


class Material:
    """`material[source]` reads it once."""

    def __init__(self, review: Review, snapshot: Snapshot | None = None) -> None:
        self.review, self.snapshot = review, snapshot
        self.values: dict[str, Any] = {}
        self.tables: dict[str, list[Table]] = {}

    def __getitem__(self, source: Source[T]) -> T:
        if source.key not in self.values:
            self.values[source.key] = self._thawed(source) if self.snapshot else source.read(self.review)
        return cast(T, self.values[source.key])

    def has(self, source: Source[Any]) -> bool:
        return not self.snapshot or source.key in self.stored

    def once(self, key: str, compute: Callable[[], T]) -> T:
        """For what several exports compute from the sources. The key is not that of a source."""
        if key not in self.values:
            self.values[key] = compute()
        return cast(T, self.values[key])

    @cached_property
    def stored(self) -> dict[str, Raw]:
        return msgpack.decode(zlib.decompress(self.snapshot.content), type=dict[str, Raw]) if self.snapshot else {}

    def _thawed(self, source: Source[T]) -> T:
        if source.key not in self.stored:
            raise Refused(f"The snapshot “{self.snapshot}” was taken before Concord kept {source.title.lower()}.")
        return msgpack.decode(self.stored[source.key], type=source.type, dec_hook=_counter)

    def frozen(self) -> bytes:
        return zlib.compress(msgpack.encode({key: self[source] for key, source in SOURCES.items()}), 3)


def _counter(kind: Any, stored: Any) -> Any:
    if get_origin(kind) is not Counter:
        raise NotImplementedError(kind)
    return Counter({convert(key, get_args(kind)[0]): count for key, count in stored.items()})
