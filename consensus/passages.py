"""Where in a study's PDFs a quotation stands.

`Value.passages` holds one "document:page:boxes" for each page of each passage, separated by spaces. A box is
"left,top,width,height" in ten-thousandths of the page as it is shown, so it depends on no zoom and no text extractor.
Document 0, with no boxes, is a page number that came without its file.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_BOX = r"[0-9]{1,5}(?:,[0-9]{1,5}){3}"
_PASSAGE = re.compile(rf"[0-9]{{1,18}}:[1-9][0-9]{{0,4}}:(?:{_BOX}(?:;{_BOX})*)?")
MOST_CHARACTERS = 40_000


class Passage(NamedTuple):
    page: int
    code: str


def is_well_formed(passages: str) -> bool:
    return len(passages) <= MOST_CHARACTERS and all(map(_PASSAGE.fullmatch, passages.split()))


def each_passage(passages: str) -> list[Passage]:
    return [Passage(int(code.split(":")[1]), code) for code in passages.split()]


def pages_in(passages: str) -> str:
    """As in "3; 5"."""
    return "; ".join(map(str, dict.fromkeys(each.page for each in each_passage(passages))))


def on_pages(pages: Iterable[int]) -> str:
    """The passages of a quotation of which only the pages are known."""
    return " ".join(f"0:{page}:" for page in pages)
