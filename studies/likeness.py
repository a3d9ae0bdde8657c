"""Predictors whose names are spelled alike. Only a person can tell whether they mean the same."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process

from studies.codebook import Entry

LEAST_SCORE = 85  # One slip in a name of seven letters.
MOST_A_NAME = 5
_FILLERS = frozenset({"a", "an", "the", "of", "at", "in", "for", "to", "number"})


def _spelling(name: str) -> str:
    """Its words in order of the alphabet, without case, accents, punctuation, fillers or a unit in brackets."""
    text = "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each))
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\s)\([^()]*\)\s*$", "", text))
    kept = [word for word in words[:-1] if word not in _FILLERS] + words[-1:]  # The A of "Vitamin A" is no filler.
    return " ".join(sorted(kept))


def likely_synonyms(entries: Sequence[Entry], unlike: Collection[tuple[int, int]] = ()) -> list[tuple[Entry, Entry]]:
    """The closest first. Names with different numbers, such as IL-6 and IL-8, are never paired."""
    groups: dict[tuple[str, ...], list[tuple[str, Entry]]] = {}
    for entry in entries:
        for spelling in filter(None, dict.fromkeys(map(_spelling, entry.names))):
            groups.setdefault(tuple(re.findall(r"\d+", spelling)), []).append((spelling, entry))
    scores: dict[tuple[Entry, Entry], float] = {}
    for group in groups.values():
        spellings = [spelling for spelling, _ in group]
        for at, (spelling, entry) in enumerate(group, 1):
            close = process.extract(spelling, spellings[at:], scorer=fuzz.ratio, score_cutoff=LEAST_SCORE, limit=None)
            others = [(group[at + index][1], score) for _, score, index in close]
            offered = [each for each in others if each[0] is not entry and (entry.id, each[0].id) not in unlike]
            for other, score in offered[:MOST_A_NAME]:
                scores[entry, other] = max(score, scores.get((entry, other), 0))
    return sorted(scores, key=lambda pair: -scores[pair])
