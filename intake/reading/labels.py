"""The many ways of writing which study, and which evaluation in it, a row is about."""

import re
from typing import NamedTuple

from intake.reading.words import plain_words
from studies.kinds import EvaluationKind
from studies.names import tidy

BOTH = "both"  # One set of answers for a development and its external validation.

_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)[a-z]?(?![a-z])"
_NUMBERED = re.compile(r"^(?:#?\d{1,3} ?[-–.:)] ?|\[\d{1,3}\] ?)(?=[^\W\d])")
_DATED = re.compile(rf"(?P<author>[^\W\d].*?)[ ,_(\[]*(?P<year>{_YEAR})[)\]]?(?P<rest>.*)")
_OTHERS = re.compile(r",? (?:et\.? al\b\.?|and colleagues)", re.IGNORECASE)
_CITED = re.compile(r"^ ?(?:\[[\d, ]+\]|\(\d+\))")
_BRACKETED = re.compile(r"(.+?) ?\((.+)\)")
_INTERNAL = re.compile(r"\b(?:internal(?:ly)?|int) (?:and |(?=ext)|(?:validation|validated|val|v)\b)")
_DEVELOPMENT = re.compile(r"\b(?:d|dev|devel|develop\w+|deriv\w*|train\w*)\b")
_VALIDATION = re.compile(r"\b(?:v|ev|val|valid\w*|ext|external\w*|extval|evaluation|eval)\b")
_DENIED = re.compile(r"\b(?:no|not|without) (?:ext\w* )?val\w*")
# Initials: development, then validation that is internal, external or both.
_INITIALS = re.compile(r"(d?)(v?)(i?)(e?)v?")
_KIND_WORDS = re.compile(
    r"(?:(?:dev|development|derivation|training|temporal|val|validation|ext|external"
    r"|internal|and|only|study|studies|cohort|set) ?)+"
)


class Name(NamedTuple):
    study: str
    model: str = ""
    kind: str = ""
    stage: str = ""  # The words that gave the kind.


def is_dated(text: str) -> bool:
    """Whether this looks like "Alder 2019"."""
    found = len(text) < 120 and _DATED.fullmatch(_NUMBERED.sub("", tidy(text)))
    return bool(found and len(found["author"].split()) <= 6)


def read_name(text: str, year: str = "") -> Name:
    """ "3 - Alder et al., 2019; short model (validation)" is Alder 2019, with a model and a kind."""
    text = _NUMBERED.sub("", tidy(text))
    if dated := _DATED.fullmatch(text):
        author, year, rest = dated["author"], dated["year"], _CITED.sub("", dated["rest"])
    elif (bracketed := _BRACKETED.fullmatch(text)) and stated_kind(bracketed[2].split(",")[-1]):
        author, rest = bracketed[1], bracketed[2]
    else:
        author, rest = text, ""
    model = rest.strip(" ,;:_-–.")
    model = model[1:-1] if model.startswith("(") and model.endswith(")") else model
    study = _OTHERS.sub("", author).strip(" ,")
    return Name(f"{study} {year}".strip() if study else "", *read_model(model))


def read_model(text: str) -> tuple[str, str, str]:
    """A model's name, and any kind after it with the words for that, as in "Nomogram (external validation)"."""
    *others, last = re.split(r"([,;:(\[] ?| [-–—] )", text)
    kind = stated_kind(last)
    return ("".join(others).strip(" ,;:([-–—"), kind, last) if kind else (text, "", "")


def reference_in(text: str) -> str:
    """The number in "Alder 2019 [12]", which tells two papers of one year apart."""
    found = re.search(r"\[\d{1,3}(?:[, ]+\d{1,3})*\]", text)
    return found[0] if found else ""


def stated_kind(text: str) -> str:
    """The kind that a text names, if it says nothing else."""
    return read_kind(text) if _KIND_WORDS.fullmatch(plain_words(text)) else ""


def read_kind(text: str) -> str:
    """A kind, `BOTH`, or nothing. Internal validation is part of a development."""
    words = plain_words(text)
    if words == BOTH:
        return BOTH
    if words != "dev" and (initials := _INITIALS.fullmatch(words.replace(" ", ""))):
        develops, validates, internal, external = map(bool, initials.groups())
        validates = external or (validates and not internal)
    else:
        rest, count = _INTERNAL.subn("", _DENIED.sub("", words))
        validates = bool(_VALIDATION.search(rest))
        develops = bool(_DEVELOPMENT.search(rest) or (count and not validates))
    if develops:
        return BOTH if validates else EvaluationKind.DEVELOPMENT.value
    return EvaluationKind.VALIDATION.value if validates else ""
