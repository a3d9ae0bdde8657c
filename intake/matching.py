"""Which of a review's studies a file means. Forgiving about spelling, but it never chooses between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from string import ascii_lowercase

from studies.labels import as_label
from studies.names import fold

Dois = Mapping[str, Collection[str]]  # By label, in lower case.


class Ambiguous(ValueError):
    """The message names the candidates."""


def loosely(label: str) -> str:
    """The same for "Müller et al., 2018", "Muller_2018" and "MULLER (2018)"."""
    bare = re.sub(r"\bet\.? ?al\b|\band colleagues\b", "", (as_label(label) or label).replace("_", " ").casefold())
    words = re.findall(r"\d+(?:[.\-/]\d+)*|[^\W\d_]", unicodedata.normalize("NFKD", bare))
    return " ".join(words) or fold(label)


def _lettered(label: str) -> list[str]:
    key = loosely(label)
    return [f"{key} {letter}" for letter in ascii_lowercase] if key[-1].isdigit() else []


def match_studies(written: Dois, known: Dois) -> dict[str, str]:
    """The review's label for each of the file's that it has: by label, then by DOI, then by a looser spelling."""
    exact = {fold(label): label for label in known}
    found = {label: exact[fold(label)] for label in written if fold(label) in exact}

    def candidates(ours: Callable[[str], Iterable[str]], theirs: Callable[[str], Iterable[str]]) -> Dois:
        free, taken = defaultdict(list), set(found.values())
        for label in known:
            for key in () if label in taken else ours(label):
                free[key].append(label)
        return {
            label: sorted(others)
            for label in written
            if label not in found
            and (others := {each for key in theirs(label) for each in free[key] if not are_apart(label, each)})
        }

    def are_apart(label: str, other: str) -> bool:
        return bool(written[label] and known[other]) and set(written[label]).isdisjoint(known[other])

    by_doi = candidates(known.__getitem__, written.__getitem__)
    for label, others in by_doi.items():  # One report can describe several studies, and then says nothing.
        if len(others) == 1 and list(by_doi.values()).count(others) == 1:
            [found[label]] = others
    claimed: dict[str, str] = {}
    for label, (other, *more) in candidates(lambda each: [loosely(each)], lambda each: [loosely(each)]).items():
        if more:
            raise _ambiguous(label, [other, *more])
        if claimed.setdefault(other, label) != label:
            raise Ambiguous(f"“{claimed[other]}” and “{label}” could both be {other}. Give it one label in the file.")
        found[label] = other
    for label, others in candidates(lambda each: [loosely(each)], _lettered).items():
        raise _ambiguous(label, others)
    return found


def _ambiguous(label: str, others: Collection[str]) -> Ambiguous:
    return Ambiguous(
        f"“{label}” could be {' or '.join(others)}. In the file, give it the label that it has in the review, "
        "or a new one if it is another study."
    )
