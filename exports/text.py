"""A value as the text that every writer shows."""

import hashlib
import re
from decimal import Decimal

from exports.table import Plain

# Neither XML nor most CSV readers accept these. Unicode has a visible picture for each, from U+2400 on.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")

MOST_DECIMALS = 30  # As many as an Excel number format can show.


def as_text(value: Plain) -> str:
    if isinstance(value, str):
        if value.isprintable():
            return value
        lines = value.replace("\r\n", "\n").replace("\r", "\n")
        return _CONTROL.sub(lambda found: chr(0x2400 + ord(found[0])), lines)
    if isinstance(value, Decimal) and abs(value.adjusted()) < MOST_DECIMALS:
        return f"{value:f}"
    return "" if value is None else str(value)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or f'{noun}s'}"


def digest(*parts: object) -> str:
    """A short name for these values, by which a page can say what it showed."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
