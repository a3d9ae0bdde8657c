"""Numbers, lists and names as a journal prints them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from exports import text
from exports.prose import Passage


def counted(count: int, noun: str, plural: str = "") -> str:
    return re.sub("^0 ", "no ", text.counted(count, noun, plural))


def studies(count: int) -> str:
    return counted(count, "study", "studies")


def were(count: int) -> str:
    return "was" if count == 1 else "were"


def are(count: int) -> str:
    return "is" if count == 1 else "are"


def listed(parts: Iterable[str]) -> str:
    *rest, last = [each for each in parts if each] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def rounded(value: float, places: int) -> Decimal:
    """Halves go up, as they do by hand, and nothing is "-0.00"."""
    return Decimal(f"{value:.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0


def percent(value: float) -> str:
    """Only all is 100%, and only none is 0%."""
    whole = rounded(value, 0)
    return "over 99%" if whole == 100 and value < 100 else "under 1%" if whole == 0 and value else f"{whole}%"


def initials(names: Mapping[int, str]) -> dict[int, str]:
    """People who share their initials are named in full."""
    short = {
        pk: "".join(word[0] for word in re.findall(r"[^\W\d_][\w'’]*", re.sub(r"\(.*?\)|@.*", "", name))).upper()
        for pk, name in names.items()
    }
    uses = Counter(short.values())
    return {pk: each if each and uses[each] == 1 else names[pk] for pk, each in short.items()}


def paragraph(sentences: Iterable[str]) -> str:
    return " ".join(each[0].upper() + each[1:] for each in sentences if each)


def passages(*parts: tuple[str, Iterable[str]]) -> list[Passage]:
    """Each heading with its paragraphs, unless it has none."""
    found = (Passage(heading, [each for each in paragraphs if each]) for heading, paragraphs in parts)
    return [each for each in found if each.paragraphs]
