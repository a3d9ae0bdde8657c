"""A page's words in reading order, each with its place, as they should be searched and quoted."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

WHOLE = 10_000  # Places are in ten-thousandths of the page as it is shown, from its top left.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_BROKEN = re.compile(r"(.*\w)([-\u2010\u2013\xad])")
_GUTTER = WHOLE // 60
_PROSE_WORDS = 5  # With fewer on either side of a gap, a line is more likely a table's row.


class Word(Struct, array_like=True):
    text: str
    left: int
    top: int
    width: int
    height: int
    turns: int = 0  # Quarter turns clockwise from upright.
    after: str = " "  # A line break at the end of a line, and nothing where the word goes on in the next.


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in words:
        line.append(word)
        if word.after == "\n":
            yield line
            line = []
    if line:
        yield line


def _gutter(line: list[Word]) -> int:
    """How many of its words are left of a gap in the middle of the page with prose on both sides, or 0."""
    gaps = [
        (at, second.left)
        for at, (first, second) in enumerate(pairwise(line), 1)
        if second.left - first.left - first.width > _GUTTER
    ]
    if len(gaps) != 1:
        return 0
    [(at, left)] = gaps
    return at if 0.45 < left / WHOLE < 0.58 and _PROSE_WORDS <= at <= len(line) - _PROSE_WORDS else 0


def by_column(words: list[Word]) -> list[Word]:
    """Most PDFs draw one column and then the other. This reorders those that draw each line across both."""
    ordered: list[Word] = []
    for is_split, group in groupby(_lines(words), key=lambda line: bool(_gutter(line))):
        lines = list(group)
        if is_split and len(lines) > 2:
            lines = [line[: _gutter(line)] for line in lines] + [line[_gutter(line) :] for line in lines]
        for line in lines:
            line[-1].after = "\n"
            ordered += line
    return ordered


def _bare(text: str) -> str:
    return text.strip(".,;:()[]“”\"'").lower()


def mend(pages: list[list[Word]]) -> None:
    """Spell out ligatures, and join the words that line ends broke."""
    for page in pages:
        for word in page:
            word.text = word.text.translate(_LIGATURES)
    whole = {
        _bare(word.text)
        for page in pages
        for before, word in zip([None, *page], page, strict=False)
        if not (before and _BROKEN.fullmatch(before.text))
    }
    for page in pages:
        for word, following in pairwise(page):
            if word.after == "\n" and (broken := _BROKEN.fullmatch(word.text)):
                word.after = ""
                if broken[2] == "\xad" or (broken[2] != "\u2013" and _is_one_word(broken[1], following.text, whole)):
                    word.text = broken[1]


def _is_one_word(start: str, end: str, whole: set[str]) -> bool:
    """Whether the hyphen is only the typesetter's. The paper's own spelling elsewhere decides."""
    if not (start[-1].isalpha() and end[0].islower()):
        return False
    start, end = _bare(start), _bare(end)
    if start + end in whole:
        return True
    return f"{start}-{end}" not in whole and len(start) > 1 and not (start in whole and end in whole)
