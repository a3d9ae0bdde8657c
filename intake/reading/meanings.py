"""What a cell in a column of choices means, where its own words settle that."""

import re
from functools import lru_cache
from typing import NamedTuple

from consensus.definition import Item, Kind
from consensus.values import State
from exports.csv_writer import unguarded
from intake.reading.labels import read_kind
from intake.reading.targets import KINDS, NO_ANSWER, NOTE, RATINGS, SIGNALS, Target
from intake.reading.vocabulary import OPTIONS
from intake.reading.words import plain_words, without_asides
from studies.names import tidy

NO_INFORMATION = "no_information"
_LONGEST_CODE = 20  # Longer text is prose, and is kept as a note without a question.
_DASHES = str.maketrans("−–—‐‑‒＋", "------+")
_ABOUT_RATINGS = re.compile(r"\b(?:risks?|of|bias|ro ?b|concerns?|applicability|regarding|for|about)\b")
_UNTOLD = r"ni|nr|n r|no info(?:rmation)?|not (?:reported|stated|specified|described|mentioned)|unreported"
_DOUBT = r"u|uc|unclear|uncertain|unknown|unsure|not clear"
_SCALES = {
    RATINGS: {"low": r"l|low|lr", "high": r"h|high|hr", "unclear": _DOUBT, NO_INFORMATION: _UNTOLD},
    SIGNALS: {
        "yes": r"y|yes|true|y (?:or )?py|yes (?:or )?probably yes",
        "probably_yes": r"py|p y|prob(?:ably|able)? y(?:es)?|likely yes",
        "probably_no": r"pn|p n|prob(?:ably|able)? no?t?|likely no",
        "no": r"n|no|false|n (?:or )?pn|no (?:or )?probably no",
        NO_INFORMATION: f"{_UNTOLD}|{_DOUBT}",
    },
}
_EITHER = r"[yn] (?:or )?p[yn]|(?:yes|no) (?:or )?probably (?:yes|no)"  # Two answers that a team does not tell apart.
_STATES = {
    State.NOT_REPORTED: _UNTOLD,
    State.UNCLEAR: _DOUBT.removeprefix("u|uc|"),
    State.NOT_APPLICABLE: "not applicable",
}
_EXPLAINED = re.compile(r"(.{1,30}?)(?:\s*[:;,(\n]|\.\s|\s[-–—]\s)(.+)", re.DOTALL)


class Reading(NamedTuple):
    meaning: str  # Empty if it has to be asked. Several options are separated by spaces.
    is_whole: bool = True  # Otherwise the cell says more than its meaning, and is kept as a note too.


@lru_cache(maxsize=16_384)
def code_of(text: str) -> str:
    """One spelling for each code, so that it is asked about once."""
    code = tidy(unguarded(text)).translate(_DASHES).rstrip("*†‡") or text
    return "NA" if plain_words(code) in ("na", "n a") else code.upper() if len(code) < 4 else code.capitalize()


def is_absent(text: str) -> bool:
    """Whether a cell says that there is no such figure."""
    return code_of(text) in {"No", "NO", "N", "NA", "None", "-", "Not evaluated", "Not assessed"}


def read_state(text: str) -> State | None:
    words = plain_words(text)
    return next((state for state, pattern in _STATES.items() if re.fullmatch(pattern, words)), None)


@lru_cache(maxsize=16_384)
def on_scale(scale: str, text: str) -> Reading:
    """A rating or a signalling answer, alone or with a reason after it."""
    if meaning := _word(scale, text):
        return Reading(meaning, is_whole=not re.fullmatch(_EITHER, plain_words(text)))
    if (explained := _EXPLAINED.fullmatch(text)) and (meaning := _word(scale, explained[1])):
        second = _word(scale, explained[2])
        return Reading(meaning if second in ("", meaning) else "", second == meaning)
    bracketed = re.fullmatch(r"\W?\d? ?[(=:] ?([^()]+)\)?", text)  # As in "1 = low" and "+ (low)".
    return Reading(_word(scale, bracketed[1]) if bracketed else "")


def _word(scale: str, text: str) -> str:
    words = plain_words(text)
    if ("?" in text and words != "unclear") or re.fullmatch(r"\W*\d.*", text, re.DOTALL):
        return ""
    if words == "not applicable":
        return State.NOT_APPLICABLE.value
    words = _ABOUT_RATINGS.sub("", words).strip() if scale == RATINGS else words
    return next((meaning for meaning, pattern in _SCALES[scale].items() if re.fullmatch(pattern, words)), "")


@lru_cache(maxsize=16_384)
def read_choice(target: Target, text: str) -> Reading:
    if target.scale == KINDS or target.item is None:
        return Reading(read_kind(text))
    words = plain_words(text)
    for option in target.item.options:
        if words and words in map(plain_words, (option.label, option.code, *option.aliases)) and "?" not in text:
            return Reading(option.code)
    if target.scale in _SCALES:
        return _scaled(target, text)
    if state := read_state(text):
        return Reading(state.value if target.item.takes_states else NOTE)
    if "yes" in target.meanings and (found := on_scale(SIGNALS, text)).meaning in target.meanings:
        return found
    if code_of(text) == "NA" or not re.search(r"[^\W\d]{2}", text):
        return Reading("")
    return Reading(_described(target.item, text), is_whole=False)


def _scaled(target: Target, text: str) -> Reading:
    found = on_scale(target.scale, text)
    if not found.meaning:
        return Reading(NOTE if len(text) > _LONGEST_CODE else "", is_whole=False)
    nearest = "unclear" if found.meaning == NO_INFORMATION else found.meaning.removeprefix("probably_")
    if found.meaning in target.meanings:
        return found
    if nearest in target.meanings:
        return Reading(nearest, found.is_whole and nearest == "unclear")
    return Reading(NOTE, is_whole=False)


def _described(item: Item, text: str) -> str:
    """The options that free text names. If it is not plain which, Other or only a note."""
    words = plain_words(without_asides(text)) or plain_words(text)
    named = [option.code for option in item.options if re.search(_pattern(option.code, option.label), words)]
    if re.search(r"\b(?:no|not|without)\b", words):
        return next((code for code in named if code.startswith("none")), NOTE)
    if len(named) == 1 or (named and item.kind is Kind.CHOICES):
        return " ".join(named)
    return "other" if item.option("other") and words != "yes" else NOTE


def _pattern(code: str, label: str) -> str:
    own = OPTIONS.get(code)
    guarded = own and own.startswith(("(?<!", "^"))  # Its label is then part of another's, as Linear is of Non-linear.
    return rf"\b(?:{own if guarded else '|'.join(filter(None, [own, re.escape(plain_words(label)) + 's?']))})\b"


def is_valid(target: Target, meaning: str) -> bool:
    several = meaning.split() if target.item and target.item.kind is Kind.CHOICES and target.item.options else []
    if len(several) > 1:
        return all(target.item and target.item.option(code) for code in several)
    return meaning in target.meanings or meaning == NO_ANSWER
