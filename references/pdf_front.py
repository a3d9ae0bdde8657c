"""What a PDF says about itself: its metadata and its first pages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import NamedTuple

_REFERENCES = re.compile(r"\W*(?:\d\W*)?(?:references?|bibliography|literature cited|works cited)\W*", re.I)
_COVER_LENGTH = 1500  # Characters. A first page with fewer may be a library's cover sheet.


class Line(NamedTuple):
    text: str
    size: float  # Of its type, in points.


@dataclass(frozen=True)
class Front:
    name: str
    title: str = ""  # From the metadata, like `about`.
    about: str = ""
    pages: tuple[tuple[Line, ...], ...] = ()

    @property
    def is_scan(self) -> bool:
        return not any(self.pages)

    def own_pages(self) -> list[list[Line]]:
        """The pages that can hold its title, up to any list of references."""
        pages = []
        for page in self.pages:
            own = list(takewhile(lambda line: not _REFERENCES.fullmatch(line.text), page))
            pages.append(own)
            if len(own) < len(page) or sum(len(line.text) for line in page) > _COVER_LENGTH:
                break
        return [page for page in pages if page]


def headings_of(page: list[Line]) -> list[Line]:
    """Each run of lines in one size that stands out from the page's text."""
    lengths = Counter[float]()
    for line in page:
        lengths[line.size] += len(line.text)
    body = lengths.most_common(1)[0][0]
    if body == max(lengths) and lengths[body] < 400:  # A title page, where the title is most of the text.
        body = min(lengths)
    runs = groupby(page, key=lambda line: line.size)
    return [Line(" ".join(line.text for line in run), size) for size, run in runs if size > 1.1 * body]
