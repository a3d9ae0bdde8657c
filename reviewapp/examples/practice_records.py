"""The invented records of the practice review, and how its partners read them."""

from functools import cache

import msgspec
from msgspec import Struct

from references.entry import Entry
from reviewapp.examples.answers import read_toml
from reviewapp.examples.practice_studies import DATA
from screening.rules import Choice
from studies.names import fold


class PracticeRecord(Struct, forbid_unknown_fields=True):
    title: str
    authors: str
    year: int
    abstract: str = ""
    is_pilot: bool = False
    votes: dict[str, tuple[Choice, str]] = {}  # On its abstract, by partner, each with a note.
    full_text: str = ""  # The reason for excluding it, if a careful reader would.

    @property
    def entry(self) -> Entry:
        citation = {name: getattr(self, name) for name in ("title", "authors", "year", "abstract")}
        return Entry(journal="Journal of Invented Medicine", **citation)


class PracticeScreening(Struct, forbid_unknown_fields=True):
    reasons: list[str]
    criteria: dict[str, str]
    records: list[PracticeRecord]


@cache
def practice_screening() -> PracticeScreening:
    return msgspec.convert(read_toml(DATA / "screening.toml"), PracticeScreening)


def prepared(title: str) -> PracticeRecord | None:
    """There is none for a record that somebody has added."""
    return next((each for each in practice_screening().records if fold(each.title) == fold(title)), None)
