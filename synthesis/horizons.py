"""Which prediction horizons are the same, however they were typed."""

import re
from fractions import Fraction
from functools import lru_cache

from studies.names import fold, tidy

_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_WORDS.split(), 1)}
_UNITS = {  # A month is no whole number of days, so there are two scales.
    "y(?:ea)?rs?|y": (Fraction(12), "months"),
    "months?|mos?|mths?": (Fraction(1), "months"),
    "w(?:ee)?ks?|w": (Fraction(7), "days"),
    "days?|d": (Fraction(1), "days"),
    "h(?:ou)?rs?|h": (Fraction(1, 24), "days"),
}
_DAYS_IN_A_YEAR = (364, 365)  # 52 weeks is how trials write a year.
_SPAN = re.compile(
    rf"(?:(?:at|within|after) )?(\d{{1,6}}(?:\.\d{{1,4}}|,\d{{1,2}})?|{'|'.join(_NUMBERS)})[ ‐‑–-]*([a-z]+)\.?"
)


@lru_cache(maxsize=1024)
def horizon_key(typed: str) -> str:
    """Equal for "2 years", "two-year" and "24 months". Anything but a plain span of time equals only itself."""
    if span := _SPAN.fullmatch(tidy(typed).casefold()):
        number = Fraction(_NUMBERS.get(span[1], span[1]).replace(",", "."))
        for spelling, (size, scale) in _UNITS.items():
            if re.fullmatch(spelling, span[2]):
                length = number * size
                for year in _DAYS_IN_A_YEAR if scale == "days" else ():
                    if length % year == 0:
                        return f"{length / year * 12} months"
                return f"{length} {scale}"
    return fold(typed)
