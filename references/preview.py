"""What a lead is shown of a file before importing it."""

from msgspec import Struct, structs

from references.entry import Entry
from references.readers.reading import Column, Damage, Reading

SAMPLES = 3
MOST_DAMAGE = 1000


class Preview(Struct):
    refusal: str = ""
    format: str = ""
    count: int = 0
    samples: list[Entry] = []
    lacking: dict[str, int] = {}
    damage: list[Damage] = []
    damaged: int = 0
    columns: list[Column] = []
    needs_mapping: bool = False

    @property
    def is_ready(self) -> bool:
        return self.count > 0


def preview_of(reading: Reading) -> Preview:
    entries = reading.entries
    wanted = {"a title": "title", "an abstract": "abstract", "a DOI": "doi"}
    return Preview(
        format=reading.format,
        count=len(entries),
        samples=[structs.replace(each, abstract="", notes="") for each in entries[:SAMPLES]],
        lacking={label: sum(not getattr(each, name) for each in entries) for label, name in wanted.items()},
        damage=reading.damage[:MOST_DAMAGE],
        damaged=len(reading.damage),
        columns=reading.columns,
        needs_mapping=reading.needs_mapping,
    )
