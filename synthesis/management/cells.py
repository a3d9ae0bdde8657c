"""The figures in one cell of a table of results."""

import re
from collections.abc import Iterable

from consensus.parsing import Ambiguous, Unreadable
from consensus.printed import Percent, Printed, read_estimate
from synthesis.management.headings import COUNTS, Column
from synthesis.statistics.measures import Measure

_NOT_REPORTED = re.compile(
    r"(?i)[-–—−.?]*|#?n[./]?[ard]\.?|nan|null|none|missing|unclear|unknown|not (reported|applicable|available|stated)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_WHOLE = ("n_participants", *COUNTS)
_AMOUNTS = (*_WHOLE, "n_events", "expected_events")  # Events can be a risk times the participants.
_RISKS = ("observed_risk", "expected_risk", "observed_risk_se")
_ON_THE_MEASURES_SCALE = ("value", "interval", "se", "ci_lower", "ci_upper")


def is_blank(text: str) -> bool:
    return bool(_NOT_REPORTED.fullmatch(text))


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that the table's unmistakable decimals use, or nothing if they use both or there are none."""
    decimals = re.compile(r"(?<![\d.,])(?:0([.,])\d+|\d+([.,])(?:\d{1,2}|\d{4,}))(?![\d.,])")
    marks = {first or second for cell in cells for first, second in decimals.findall(cell)}
    return marks.pop() if len(marks) == 1 else ""


def read_cell(text: str, column: Column, measure: str, mark: str) -> tuple[dict[str, float], bool]:
    """Its figures by field, and whether they were percentages. Raises `Unreadable`."""
    field = column.field
    if field in _AMOUNTS:
        return {field: _amount(text, column, mark)}, False
    if field == "ci_level":
        level = float(_printed(text.removesuffix("%"), column, mark).value or 0)
        if not (0.5 <= level < 1 or 50 <= level < 100):
            raise Unreadable(f"“{text}” is not a confidence level, such as 0.95 or 95.")
        return {field: level / 100 if level > 1 else level}, False
    if field == "interval" and re.fullmatch(r"[-−]?[\d.,]+[,;] [-−]?[\d.,]+", text):
        text = f"({text})"
    printed = _printed(f"{text}%" if column.is_percent and "%" not in text else text, column, mark)
    if printed.sd:
        raise Unreadable(f"“{text}” gives a standard deviation. If it is the estimate's standard error, write SE.")
    parts = {"value": printed.value, "ci_lower": printed.lower, "ci_upper": printed.upper, "se": printed.se}
    figures = {name: float(figure) for name, figure in parts.items() if figure}
    if field not in ("value", "interval"):
        if list(figures) != ["value"]:
            raise Unreadable(f"“{text}” is more than one number. Leave just the one that the heading names.")
        figures = {field: figures["value"]}
    for name, figure in figures.items():
        _check_range(text, name, figure, measure)
    if level := float(printed.level or column.level or 0):
        figures["ci_level"] = level / 100
    return figures, printed.was_scaled


def _printed(text: str, column: Column, mark: str) -> Printed:
    try:
        return read_estimate(text, Percent.AS_PROPORTION)
    except Ambiguous as doubt:
        readings = doubt.readings
        if mark == "," and "several ways" in doubt.cause and all("SE" not in each for each in readings):
            readings = [each for each in readings if "." in each]
        elif re.search(r"(?i)\(SE\)", column.heading):
            readings = [each for each in readings if "(SE " in each]
        if len(readings) != 1:
            raise
        return read_estimate(readings[0], Percent.AS_PROPORTION)


def _amount(text: str, column: Column, mark: str) -> float:
    if "%" in text or (column.is_percent and "n" not in re.findall(r"\w+", column.heading.casefold())):
        raise Unreadable(f"“{text}” is or has a percentage, and a number of people is needed. Give just that.")
    if grouped := _GROUPED.fullmatch(text):
        could_be_decimal = grouped[1] in ",." and not grouped[2] and column.field not in _WHOLE
        is_doubtful = could_be_decimal and not mark and (grouped[1] == "." or column.field == "expected_events")
        if is_doubtful or (grouped[1] == mark == "." and column.field in _WHOLE and not grouped[2]):
            raise Ambiguous(
                f"“{text}” can be read in two ways.", [text.replace(grouped[1], each) for each in ("", ".")]
            )
        text = text.replace(grouped[1], "." if could_be_decimal and grouped[1] == mark else "")
    printed = read_estimate(text)
    if printed != Printed(printed.value):
        raise Unreadable(f"“{text}” is more than one number. Leave just the one that the heading names.")
    amount = float(printed.value)
    if amount < 0 or (column.field in _WHOLE and not amount.is_integer()):
        raise Unreadable(f"“{text}” is not a number of people.")
    return amount


def _check_range(text: str, field: str, figure: float, measure: str) -> None:
    is_c = measure == Measure.C_STATISTIC and field in _ON_THE_MEASURES_SCALE
    is_limit = field.startswith("ci_")  # A Wald interval for a proportion can pass 0 or 1.
    if (is_c or field in _RISKS) and figure > 1 + is_limit:
        raise Unreadable(f"“{text}” is above 1. If it is a percentage, add % to it or (%) to the heading.")
    if is_c and field == "se" and figure > 0.5:
        raise Unreadable(f"“{text}” is too large for the standard error of a C-statistic. Is it a sensitivity?")
    can_be_negative = is_limit or (field == "value" and measure not in (Measure.C_STATISTIC, Measure.OE_RATIO))
    if figure < 0 and not can_be_negative:
        raise Unreadable(f"“{text}” is negative, which this figure cannot be.")
