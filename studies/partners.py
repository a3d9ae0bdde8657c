"""Signs that two reports describe the same study."""

import re
from typing import NamedTuple

from references.citations import first_surname
from references.matching.authors import names_in

_REGISTRATION = re.compile(
    r"\b(?:(?:NCT|ISRCTN|ACTRN|DRKS|NTR|UMIN|PACTR|KCT|TCTR|CRD)[ :-]{0,2}\d{3,}|ChiCTR[-A-Z]*\d{6,}|IRCT\d+N\d+"
    r"|CTRI/\d{4}/\d+/\d+|20\d\d-\d{6}-\d\d)\b",
    re.I,
)


class Marks(NamedTuple):
    first_author: str
    authors: frozenset[str]
    registrations: frozenset[str]


class Signs(NamedTuple):
    """A greater one is a likelier partner."""

    registrations: int
    weight: int
    words: list[str]


def marks_of(authors: str, text: str) -> Marks:
    people = re.split(";" if ";" in authors else ",| and | & ", authors)
    surnames = [" ".join(names_in(first_surname(each.strip()))) for each in people]
    numbers = (re.sub(r"[ :]|(?<=[A-Z])-", "", each.upper()) for each in _REGISTRATION.findall(text))
    return Marks(surnames[0], frozenset(filter(None, surnames)), frozenset(numbers))


def signs_between(one: Marks, other: Marks) -> Signs:
    numbers, shared = sorted(one.registrations & other.registrations), len(one.authors & other.authors)
    same_first = bool(one.first_author) and one.first_author == other.first_author
    words = [f"Registration {each}" for each in numbers] + ["Same first author"] * same_first
    if shared > same_first:
        words.append(f"{shared} shared author{'s' * (shared > 1)}")
    return Signs(len(numbers), shared + 2 * same_first, words)
