"""How a de-duplication compares with labels."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from references.entry import Entry
from references.readers.files import read_file

SETS = ("tafenoquine", "copper", "diabetes", "stroke", "haematology", "digital_work")


class Score(NamedTuple):
    records: int
    removable: int
    found: int
    false_merges: int
    with_doubts: int  # Found, once a person has answered each doubt as the labels do.
    doubts: int
    queued: int  # Records that a doubt names.


def labelled_set(shared: Path, name: str) -> tuple[list[Entry], list[str]]:
    path = shared / "data" / "duplicates" / f"{name}.csv"
    with path.open(newline="", encoding="utf-8") as file:
        labels = {row["record_id"]: row["group_id"] for row in csv.DictReader(file)}
    entries = read_file(path).entries
    return entries, [labels[entry.record_id] for entry in entries]


def score(labels: Sequence[object], groups: Sequence[int], doubts: Sequence[tuple[int, int]]) -> Score:
    """A piece is the part of one labelled work that lies in one group."""
    pieces = len(set(zip(labels, groups, strict=True)))
    answered = list(groups)
    for first, second in doubts:
        kept, gone = answered[first], answered[second]
        if labels[first] == labels[second] and kept != gone:
            answered = [kept if group == gone else group for group in answered]
    return Score(
        records=len(labels),
        removable=len(labels) - len(set(labels)),
        found=len(labels) - pieces,
        false_merges=pieces - len(set(groups)),
        with_doubts=len(labels) - len(set(zip(labels, answered, strict=True))),
        doubts=len(doubts),
        queued=len({record for doubt in doubts for record in doubt}),
    )


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))
