"""Reads an estimate as a paper prints it, such as "0.72 (95% CI 0.69–0.76)"."""

import re
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from consensus.parsing import AS_PRINTED, Ambiguous, Unreadable, clean_text, read_number

MAX_PRINTED = 160
FIGURES = ("value", "lower", "upper", "se", "sd")  # The parts that are on the estimate's own scale.


class Percent(Enum):
    """What to do with a figure that has a percent sign."""

    ASK = auto()
    KEEP = auto()
    AS_PROPORTION = auto()


class Printed(NamedTuple):
    """Each part has the digits that were printed, with an ASCII point and minus, or is empty."""

    value: str = ""
    lower: str = ""
    upper: str = ""
    level: str = ""
    se: str = ""
    sd: str = ""
    p: str = ""  # Such as "0.01" or "<0.001".
    name: str = ""  # What the figure was called, such as "AUC" or "OR".
    was_scaled: bool = False  # Percentages were turned into proportions.

    def __str__(self) -> str:
        """The figures, in a form that reads back one way only."""
        level = f"{self.level}% CI " if self.level else ""
        beside = [self.lower and f"{level}{self.lower} to {self.upper}", self.se and f"SE {self.se}"]
        beside += [self.sd and f"SD {self.sd}", self.p and f"P {'= ' * self.p[0].isdigit()}{self.p}"]
        return f"{self.value} ({'; '.join(filter(None, beside))})".strip() if any(beside) else self.value


_DIGITS = r"(?:\d+(?:[.,]\d+)*|[.,]\d+)(?:[eE][-+]?\d{1,2})?"
_NUMBER = rf"[-+]?{_DIGITS}"
_IS_NUMBER = re.compile(_NUMBER, re.ASCII).fullmatch
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_POWER = re.compile(r"(?<=\d)\s*[×x]\s*10(?:\^|(?=[-⁰¹²³⁴-⁹⁻⁺]))([-+⁻⁺]?[\d⁰¹²³⁴-⁹]{1,2})")
_FOOTNOTE = re.compile(r"(?<=[\d)\]%])(?:\s*,?[*∗†‡§¶‖#ᵃᵇᶜᵈᵉᶠᵍʰ⁰¹²³⁴-⁹])+|(?<=[\d)\]%])[a-f](?:,[a-f])*(?=$|[\s(\[])")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[\u2009\u202f\u00a0'’]\d{3})+(?!\d)")
_LEVEL = re.compile(
    r"(?:(\d\d(?:[.,]\d+)?) ?%[ -]?)?"
    r"(?<![a-z])(?:CI|C\.I\.|CrI|IC|(?:confidence|credible) (?:interval|limits))(?![a-z])"
    r"(?: ?[\[(]CI[\])])?(?: ?(\d\d) ?%(?= ?[:=,]| [-+]?[\d.,]+%? ?(?:-|to|[,;] )))? ?(?:[:=]|,(?!\d)|of|from)?",
    re.IGNORECASE,
)
_BESIDE = {
    "se": re.compile(rf"(?:± ?)?\b(?:SEM?|s\.e\.|standard error) ?[:=,]? ?({_DIGITS})", re.IGNORECASE),
    "sd": re.compile(rf"(?:± ?)?\b(?:SD|s\.d\.|standard deviation) ?[:=,]? ?({_DIGITS})", re.IGNORECASE),
    "p": re.compile(rf"\bp(?:[- ]value)? ?(?:[=:]|(?=[<>≤≥])) ?([<>≤≥]? ?{_DIGITS})", re.IGNORECASE),
}
# Without a sign after it, a word such as "below" or "Table" would pass for a name.
_NAME = re.compile(
    r"([^\W\d][^=:()\[\]<>≤≥]{0,40}?) ?[=:] ?|((?:a?[A-Z][A-Z\d²/-]*|[βb]|(?i:auc|auroc|c[- ](?:statistic|index)|beta"
    r"|sensitivity|specificity|accuracy|mean|slope|coefficient|(?:odds|hazard|risk) ratio))),? (?:(?:of|was) )?"
)
_SEPARATOR = re.compile(r" ?(?:-|to|and|[;,~]) ?| ")
_OTHER_SPREAD = re.compile(r"\b(IQR|interquartile range|range)\b", re.IGNORECASE)
_USUAL_LEVELS = (80, 90, 95, 99)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_estimate(text: str, percent: Percent = Percent.ASK) -> Printed:
    """The parts of a printed estimate. An interval may stand alone. Raises `Ambiguous` where it reads in two ways."""
    typed = " ".join(clean_text(text, MAX_PRINTED).split())
    if not typed:
        return Printed()
    if re.search(r"(?<![\d.,×x])(?<![×x] )10[⁰¹²³⁴-⁹]", typed):
        raise Unreadable(f"“{typed}” may have a power or a footnote mark. Type the number in full.")
    rest = _plainly(text)
    level = _LEVEL.search(rest)
    if not (level and level[1]) or re.search(r"[\d(\[]", rest[: level.start()]):
        return _read(typed, rest, percent)
    # In "88% CI 80%-92%", the first figure may be the estimate and not the level.
    interval, figure = _read(typed, rest, Percent.KEEP), Decimal(read_number(level[1]))
    if interval.value or not interval.lower:
        return _read(typed, rest, percent)
    is_within = Decimal(interval.lower) <= figure <= Decimal(interval.upper) <= 100
    is_usual = figure in _USUAL_LEVELS
    if not is_within and (is_usual or "%" not in rest[level.end() :]):
        return _read(typed, rest, percent)
    as_value = re.sub("%[ -]?", "% (", rest, count=1)
    if is_within and not is_usual:
        return _read(typed, as_value, percent)
    readings = []
    for each in (rest, as_value):
        try:
            readings.append(str(_read(typed, each, percent)))
        except Ambiguous as doubt:
            readings += doubt.readings
    raise Ambiguous(f"“{typed}” does not say whether {level[1]}% is the estimate or the confidence level.", readings)


def _read(typed: str, rest: str, percent: Percent) -> Printed:
    parts = {}
    if level := _LEVEL.search(rest):
        parts["level"] = read_number(figure) if (figure := level[1] or level[2]) else ""
        rest = f"{rest[: level.start()]} ( {rest[level.end() :]}"
    is_percent, rest = "%" in rest, re.sub(" ?%", "", rest)
    for part, pattern in _BESIDE.items():
        if found := pattern.search(rest):
            parts[part], rest = found[1].replace(" ", ""), rest[: found.start()] + rest[found.end() :]
    if sign := re.fullmatch(r"(\D?)(.+)", parts.get("p", "").replace(",", ".")):
        parts["p"] = read_number(sign[0]) if sign[1] in ("", ".") else sign[1] + read_number(sign[2])
    if name := _NAME.match(rest):
        parts["name"], rest = name[1] or name[2], rest[name.end() :]
    rest = re.sub(r"[\s.,;:()\[\]]+$", "", rest).strip()
    rest = re.sub(r"[(\[][\s,;()\[\]]*(?:[,;] |[(\[])", "(", rest)  # What is left where a part was taken out.
    readings, doubt = _readings(rest, Printed()._replace(**parts), is_named=bool(level))  # type: ignore[arg-type]
    readings = [each for reading in readings for each in _with_points(reading)]
    if not readings:
        raise Unreadable(f"“{typed}” is not a number. Type one such as 0.72, or with its interval: 0.72 (0.69–0.76).")
    if is_percent and any(map(_is_mixed, readings)):
        raise Unreadable(f"“{typed}” mixes a proportion with percentages. Type all its figures in one way.")
    if is_percent and percent is not Percent.KEEP:
        scaled = [_as_proportion(reading) for reading in readings]
        readings = scaled if percent is Percent.AS_PROPORTION else [*scaled, *readings]
    if doubt or len(readings) > 1:
        cause = doubt or ("is a percentage" if is_percent and percent is Percent.ASK else "can be read in several ways")
        raise Ambiguous(f"“{typed}” {cause}.", [str(reading) for reading in readings])
    return readings[0]


def _plainly(text: str) -> str:
    """The text without its typography and footnote marks."""
    text = re.sub("[\u200b-\u200f\u2060\ufeff\u00ad]", "", text).translate(AS_PRINTED).replace("+/-", "±")
    text = _POWER.sub(lambda power: f"e{power[1].translate(_SUPERSCRIPTS)}", text)
    text = _GROUPED.sub(lambda digits: re.sub(r"\D", "", digits[0]), _FOOTNOTE.sub("", text))
    return re.sub(r"(^|[(\[=:;,] ?|to |- ?)([-+]) (?=[\d.])", r"\1\2", " ".join(text.split()))


def _readings(text: str, known: Printed, *, is_named: bool) -> tuple[list[Printed], str]:
    """Every way to read a figure and what follows it, and any cause to ask even if there is only one."""
    if _IS_NUMBER(text):
        return [known._replace(value=text)], ""
    found = re.fullmatch(rf"(?:({_NUMBER})[,;:]? *)?([(\[±][(\[ ]*)(.+)", text, re.ASCII)
    found = found or re.fullmatch(rf"({_NUMBER})[,;]?( )(?!to|- )(.+(?:-|to).+)", text, re.ASCII)
    value, opening, rest = found.groups("") if found else ("", "", text)
    known = known._replace(value=value)
    if value and (other := _OTHER_SPREAD.search(rest)):
        return [known], f"gives the {other[1]}, which is no confidence interval"
    limits = _limits(rest) if "±" not in opening and (opening or re.search(r"\d ?(-|to)", rest)) else []
    intervals = [known._replace(lower=lower, upper=upper) for lower, upper in limits]
    if len(limits) == 1 and rest.count(",") > 1 and rest == ",".join(limits[0]):
        return intervals, "has commas both within its numbers and between them"
    if value and not is_named and re.fullmatch(_DIGITS, rest, re.ASCII) and _with_points(Printed(rest)):
        spreads = [known._replace(se=rest), known._replace(sd=rest)]
        return [*spreads, *intervals, known], f"does not say what {rest} is"
    return intervals, ""


def _limits(text: str) -> list[tuple[str, str]]:
    cuts = [cut for start in range(1, len(text)) if (cut := _SEPARATOR.match(text, start))]
    cuts += re.finditer(" ", text)
    sides = dict.fromkeys((text[: cut.start()], text[cut.end() :]) for cut in cuts)
    pairs = [pair for pair in sides if all(map(_IS_NUMBER, pair))]
    readable = {pair: found[0] for pair in pairs if (found := _with_points(Printed("", *pair)))}
    in_order = [pair for pair, each in readable.items() if Decimal(each.lower) <= Decimal(each.upper)]
    return in_order or list(readable)  # A misprint is kept as it is, for the form's checks to flag.


def _with_points(printed: Printed) -> list[Printed]:
    """With decimal points. The figures beside "1,234" may show what its comma is; if none does, it reads two ways."""
    figures = {part: text for part in FIGURES if (text := getattr(printed, part))}
    sure = [text for text in figures.values() if not _EITHER_WAY.fullmatch(text)]
    has_point = any("." in text or text.count(",") > 1 for text in sure)
    has_comma = any(text.count(",") == 1 and "." not in text for text in sure)
    marks = ["", "."] if has_point == has_comma else ["" if has_point else "."]
    try:
        readings = [
            {part: read_number(text if text in sure else text.replace(",", mark)) for part, text in figures.items()}
            for mark in marks
        ]
    except Unreadable:
        return []
    return list(dict.fromkeys(printed._replace(**each) for each in readings))  # type: ignore[arg-type]


def _is_mixed(printed: Printed) -> bool:
    if not (printed.value and printed.lower):
        return False
    value, lower, upper = map(Decimal, printed[:3])
    return not lower <= value <= upper and any(lower <= value.scaleb(power) <= upper for power in (2, -2))


def _as_proportion(printed: Printed) -> Printed:
    scaled = {part: f"{Decimal(text).scaleb(-2):f}" for part in FIGURES if (text := getattr(printed, part))}
    return printed._replace(**scaled, was_scaled=True)
