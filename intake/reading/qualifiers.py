"""What a header says of its figures besides naming them: their stage, their unit and their horizon."""

import re
from functools import lru_cache
from typing import NamedTuple

from intake.reading.words import plain_words

APPARENT, RESAMPLED, SPLIT, INTERNAL, EXTERNAL = "apparent", "resampled", "split", "internal", "external"
UNSETTLED = "validation"  # Internal or external: it has to be asked.
PERCENT = "%"
# For each stage: a measure's stage and sample, as the form has them. “Internal” alone does not say which sample.
AS_ANSWERS = {
    APPARENT: ("apparent", "development"),
    RESAMPLED: ("internal", "development"),
    SPLIT: ("internal", "internal"),
    INTERNAL: ("internal", ""),
    EXTERNAL: ("external", "external"),
}
_WORDS = {  # The first that fits decides, so an external test set is external.
    EXTERNAL: r"ext|external(?:ly)?|temporal|geographic(?:al)?",
    RESAMPLED: r"bootstrap\w*|cross validat\w+|cv|optimism (?:corrected|adjusted)",
    SPLIT: r"(?<!lemeshow )(?<!hl )(?<!h l )test(?:ing)?|hold ?out|held out",
    INTERNAL: r"int|internal(?:ly)?",
    APPARENT: r"train(?:ing)?|dev|development|derivation|apparent",
    UNSETTLED: r"val|valid|validat\w+",
}
_STAGE_WORDS = re.compile(rf"\b(?:{'|'.join(_WORDS.values())})\b(?: (?:set|cohort|sample|data|dataset)\b)?")
_TIME = r"(?:hour|day|week|month|year)s?"
_SHORT = {"h": "hour", "hr": "hour", "d": "day", "wk": "week", "mo": "month", "mth": "month", "y": "year", "yr": "year"}


class Qualifiers(NamedTuple):
    stage: str = ""
    cohort: str = ""  # Tells “external validation 1” from “external validation 2”.
    unit: str = ""
    horizon: str = ""


def read_stage(text: str) -> str:
    words = plain_words(text)
    found = [stage for stage, pattern in _WORDS.items() if re.search(rf"\b(?:{pattern})\b", words)]
    is_mixed = (EXTERNAL in found and {INTERNAL, APPARENT} & set(found)) or found == [APPARENT, UNSETTLED]
    return UNSETTLED if is_mixed else next(iter(found), "")


def without_stage(text: str) -> str:
    return " ".join(_STAGE_WORDS.sub(" ", plain_words(text)).split())


@lru_cache(maxsize=4096)
def read_qualifiers(header: str, above: str = "") -> Qualifiers:
    """An upper header gives a stage only if it says little else: “Model development” heads a part of a checklist."""
    words, stage = plain_words(header), read_stage(header)
    if not stage and re.fullmatch(r"(?:performance|results?|\d| )*", without_stage(above)):
        stage, words = read_stage(above), f"{words} {plain_words(above)}"
    horizon = re.search(rf"\b(\d+(?:\.\d+)?)[ -]?({_TIME})\b", header.casefold())
    numbered = re.search(rf"\b(?:validation|external|cohort|set) (\d)\b(?! {_TIME})", words)
    aside = next((each for each in re.findall(r"\(([^()]*)\)", header) if read_stage(each) == EXTERNAL), "")
    named = re.split(r"[,:;] ?", aside)[-1]
    cohort = f"Cohort {numbered[1]}" if numbered else "" if read_stage(named) or re.search(r"\d", named) else named
    return Qualifiers(stage, cohort, _unit(header), f"{horizon[1]} {horizon[2]}" if horizon else "")


def _unit(header: str) -> str:
    words = plain_words(re.sub(r"(?i)\d\d ?%|\b(?:n|no\.?) ?[(/,] ?%|\d[ -]?[a-z]+", " ", header)).split()
    if {"percent", "percentage", "pct"} & set(words):
        return PERCENT
    units = (_SHORT.get(word.removesuffix("s"), word.removesuffix("s")) for word in words[1:])
    return next((f"{unit}s" for unit in units if re.fullmatch(_TIME, unit)), "")


def with_time_unit(text: str, unit: str) -> str:
    """Unless the text has a unit of its own."""
    words = set(re.findall(r"[^\W\d]+", text.casefold()))
    is_bare = re.search(r"\d", text) and words <= {"median", "mean", "iqr", "sd", "range", "to", "up", "max", "min"}
    if unit in ("", PERCENT) or not is_bare:
        return text
    return f"{text} {unit.removesuffix('s') if text == '1' else unit}"
