"""Two records field by field, with the words that differ marked."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from references.entry import Entry

COMPARED = {
    "title": "Title", "authors": "Authors", "year": "Year", "journal": "Journal", "volume": "Volume", "issue": "Issue",
    "pages": "Pages", "doi": "DOI", "pmid": "PMID", "kind": "Type", "abstract": "Abstract",
}  # fmt: skip
_TOKEN = re.compile(r"\w+|\W+")
MOST_TOKENS = 3000  # Comparing takes quadratic time at worst.

Marked = list[tuple[str, bool]]  # Each stretch of text, and whether the other side lacks it.


class Line(NamedTuple):
    label: str
    sides: tuple[Marked, Marked]

    @property
    def differs(self) -> bool:
        return any(marked for side in self.sides for _, marked in side)


def compare_entries(first: Entry, second: Entry) -> list[Line]:
    texts = ((label, *(str(getattr(each, name) or "") for each in (first, second))) for name, label in COMPARED.items())
    return [compare_texts(label, one, other) for label, one, other in texts if one or other]


def compare_texts(label: str, first: str, second: str) -> Line:
    """Case, spacing and punctuation do not count. A side that is empty is no difference."""
    tokens = [_TOKEN.findall(text) for text in (first, second)]
    words = [
        [(at, each.casefold()) for at, each in enumerate(side[:MOST_TOKENS]) if each[0].isalnum()] for side in tokens
    ]
    lone: tuple[set[int], set[int]] = set(), set()
    if first and second:
        ours, theirs = ([word for _, word in side] for side in words)
        matcher = SequenceMatcher(None, ours, theirs)
        for change, start, end, other_start, other_end in matcher.get_opcodes():
            for found, run in zip(lone, (words[0][start:end], words[1][other_start:other_end]), strict=True):
                if run and change != "equal":
                    found.update(range(run[0][0], run[-1][0] + 1))
    return Line(label, (_stretches(tokens[0], lone[0]), _stretches(tokens[1], lone[1])))


def _stretches(tokens: list[str], marked: set[int]) -> Marked:
    runs = groupby(range(len(tokens)), marked.__contains__)
    return [("".join(tokens[at] for at in run), is_marked) for is_marked, run in runs]
