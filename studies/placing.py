"""Deciding what each pasted line becomes, given the studies that the review already has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count, product
from string import ascii_lowercase

from references.citations import Citation, first_surname
from studies.names import fold
from studies.pasting import Line


class Outcome(StrEnum):
    NEW_STUDY = "new_study"
    FURTHER_REPORT = "further_report"
    KNOWN_STUDY = "known_study"
    KNOWN_REPORT = "known_report"


@dataclass(frozen=True)
class Placement:
    line: Line
    label: str
    outcome: Outcome
    first_line: int | None
    """Which line of the list brought the study or report in, or None if the review had it before."""

    @property
    def in_review(self) -> bool:
        return self.first_line is None


class _Reports:
    """Finds a report again by its DOI, or by its first author, year and title unless the DOIs differ."""

    def __init__(self) -> None:
        self.by_doi: dict[str, int] = {}
        self.by_text: dict[str, tuple[str, int]] = {}

    @staticmethod
    def _text(citation: Citation, label: str) -> str:
        # Without an author, a title such as "Study protocol" names a report only within its study.
        who = first_surname(citation.authors) or label
        return fold(f"{who}|{citation.year}|{citation.title.rstrip('.') or citation}")

    def add(self, citation: Citation, label: str, place: int) -> None:
        if citation.doi:
            self.by_doi.setdefault(citation.doi.lower(), place)
        self.by_text.setdefault(self._text(citation, label), (citation.doi, place))

    def find(self, citation: Citation, label: str) -> int | None:
        if citation.doi.lower() in self.by_doi:
            return self.by_doi[citation.doi.lower()]
        doi, place = self.by_text.get(self._text(citation, label), ("", None))
        return None if doi and citation.doi else place


def _lettered(label: str) -> Iterator[str]:
    stem = label if label[-1].isdigit() else f"{label} "
    for length in count(1):
        yield from (stem + "".join(letters) for letters in product(ascii_lowercase, repeat=length))


def _labels(lines: Mapping[int, Line], known: Mapping[str, Sequence[Citation]]) -> dict[int, str]:
    """Each line's label. A suggested one gets a letter where it would put different references in one study."""
    given = [line for line in lines.values() if not line.is_suggested]
    has_report = {fold(label) for label in known if known[label]} | {
        fold(line.label) for line in given if line.citation
    }
    taken = {fold(label) for label in known} | {fold(line.label) for line in lines.values()}
    suggested = [fold(line.label) for line in lines.values() if line.is_suggested]
    labels = {}
    for at, line in lines.items():
        key = fold(line.label)
        labels[at] = line.label
        if line.is_suggested and (key in has_report or suggested.count(key) > 1 or f"{key}a" in has_report):
            spent = taken | {f"{key}a"} if key in has_report else taken
            labels[at] = next(label for label in _lettered(line.label) if fold(label) not in spent)
            taken.add(fold(labels[at]))
    return labels


def place(lines: Sequence[Line], known: Mapping[str, Sequence[Citation]]) -> list[Placement]:
    """One placement a line. `known` holds the reports of each study in the review, by its label."""
    old = list(known)
    reports = _Reports()
    for at, label in enumerate(old):
        for citation in known[label]:
            reports.add(citation, label, at)
    repeats = {}
    for at, line in enumerate(lines, len(old)):
        if line.citation and (first := reports.find(line.citation, line.label)) is not None:
            repeats[at] = first
        elif line.citation:
            reports.add(line.citation, line.label, at)
    numbered = dict(enumerate(lines, len(old)))
    labels = dict(enumerate(old)) | _labels({at: numbered[at] for at in numbered if at not in repeats}, known)

    firsts = {fold(label): at for at, label in enumerate(old)}
    placements = []
    for at, line in numbered.items():
        if at in repeats:
            first, outcome = repeats[at], Outcome.KNOWN_REPORT
        elif (first := firsts.setdefault(fold(labels[at]), at)) == at:
            outcome = Outcome.NEW_STUDY
        else:
            outcome = Outcome.FURTHER_REPORT if line.citation else Outcome.KNOWN_STUDY
        label = labels[firsts[fold(labels[first])]]
        placements.append(Placement(line, label, outcome, first - len(old) if first >= len(old) else None))
    return placements
