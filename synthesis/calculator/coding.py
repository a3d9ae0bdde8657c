"""Words in a predictor's row which say that its weight applies to something other than the plain value."""

import re
from collections.abc import Iterator
from decimal import Decimal

# Powers and products that belong to a unit: kg/m², ×10⁹/L.
_IN_A_UNIT = re.compile(
    r"(?<![a-z])[cdkmµμ]?m(\^|\*\*)?[-−⁻]?[23²³]|[×x*]?\s*10\s*(\^|\*\*?)?[\d⁰¹²³⁴⁵⁶⁷⁸⁹]+\s*/", re.I
)
_TRANSFORMED = re.compile(
    r"\b(log(?!ist)\w*|ln|sqrt|exp|exponential|squared?|roots?|cub(e|ed|ic)|quadratic|polynomials?|fp\d?|splines?|rcs"
    r"|knots?|inverse|reciprocal|power of|transform\w*|non-?linear|piecewise|doubling|\w+-fold|truncated|capped"
    r"|winsori\w+|box-cox|min-max|normali[sz]ed(?! ratio)|rescaled|m(ax|in)(?=\())\b|[√^²³×*]|\sx\s|\b1\s*/\s*[a-z(]"
    r"|['′]$",
    re.I,
)
_STANDARDISED = re.compile(r"\b(standardi[sz]ed|z[- ]?scored?s?)\b", re.I)
_CENTRED = re.compile(r"\b(cent(e?red|e?ring)|minus|subtract\w*)\b|\s[-−–]\s*\d|\b(above|over|below) \d", re.I)
_DIVIDED = re.compile(r"\b(SDs?|standard deviations?|IQR|interquartile|decades?|divided|scaled)\b|÷", re.I)
_STEP = re.compile(r"(?:\b(?:per|each|every|units of)\s+|/\s*)(\d+(?:[.,]\d+)?)(?![\d.,]*\s*m(?:²|2|\^2))", re.I)
_CODES = re.compile(r"\b[01]\s*/\s*[012]\b")


def unread_coding(words: str, *, centre: Decimal | None, divisor: Decimal | None) -> Iterator[str]:
    """What these words ask for that the row's numbers do not supply."""
    if _TRANSFORMED.search(_IN_A_UNIT.sub(" ", words)):
        yield f"“{words}” describes a transformation, spline or product in words, which cannot be computed"
        return
    is_standardised = _STANDARDISED.search(words)
    if centre is None and (is_standardised or _CENTRED.search(words)):
        yield f"“{words}” implies centring, but “Centred on” is empty"
    step = _STEP.search(_CODES.sub(" ", words))
    if divisor is None and (is_standardised or _DIVIDED.search(words)):
        yield f"“{words}” implies scaling, but “Divided by” is empty"
    elif step and not _DIVIDED.search(words) and Decimal(step[1].replace(",", ".")) != (divisor or 1):
        yield f"“{words}” implies a weight per {step[1]}, but “Divided by” is {'empty' if divisor is None else divisor}"
