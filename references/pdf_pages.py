"""Drawing a PDF's pages, and finding the words on them. Only references.pdf_child imports this."""

import ctypes
import io
import math
import sys
from collections.abc import Iterator
from contextlib import closing
from time import monotonic

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from references.pdf_process import MOST_PAGES
from references.pdf_words import WHOLE, Word, by_column, mend
from references.readers.reading import Unreadable

_MOST_PIXELS = 12_000_000
_MOST_CHARACTERS = 50_000  # Of a page.
_MOST_WORDS = 300_000  # Of a file.
_TEXT_SECONDS = 10


def sizes(pdf: pdfium.PdfDocument) -> list[tuple[float, float]]:
    """In points, as each page is shown: cropped and rotated."""
    if len(pdf) > MOST_PAGES:
        raise Unreadable(f"It has {len(pdf):,} pages, and Concord shows {MOST_PAGES:,} at most. Upload a part of it.")
    return [pdf.get_page_size(number) for number in range(len(pdf))]


def image(pdf: pdfium.PdfDocument, number: int, width: int) -> bytes:
    page, content = pdf[number - 1], io.BytesIO()
    across, down = page.get_size()
    scale = min(width / across, math.sqrt(_MOST_PIXELS / (across * down)), 4 * width / down)
    page.render(scale=scale, rev_byteorder=True).to_pil().save(content, "JPEG", quality=85)
    return content.getvalue()


class _Shown:
    """From a page's own coordinates to those of the page as it is shown."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.left, self.bottom, self.right, self.top = page.get_bbox()
        self.turns: int = page.get_rotation() // 90

    def point(self, x: float, y: float) -> tuple[int, int]:
        across, down = (x - self.left) / (self.right - self.left), (self.top - y) / (self.top - self.bottom)
        for _ in range(self.turns):
            across, down = 1 - down, across
        return round(min(max(across, 0), 1) * WHOLE), round(min(max(down, 0), 1) * WHOLE)


def _characters(text: pdfium.PdfTextPage) -> str:
    codes = (raw.FPDFText_GetUnicode(text, at) for at in range(min(text.count_chars(), _MOST_CHARACTERS)))
    return "".join(chr(code) if 0 < code <= sys.maxunicode else " " for code in codes)


def _spans(characters: str) -> Iterator[tuple[int, int]]:
    start = 0
    for at, character in enumerate(f"{characters} "):
        # PDFium joins a line that ends in a hyphen to the next, and marks the place with U+0002.
        if character.isspace() or character == "\x02":
            if (end := at + (character == "\x02")) > start:
                yield start, end
            start = at + 1


def _words(page: pdfium.PdfPage) -> list[Word]:
    text, shown, words = page.get_textpage(), _Shown(page), list[Word]()
    if shown.right <= shown.left or shown.top <= shown.bottom:
        return words
    characters, box, matrix = _characters(text), raw.FS_RECTF(), raw.FS_MATRIX()
    for start, end in _spans(characters):
        corners = []
        for at in (start, end - 1):
            raw.FPDFText_GetLooseCharBox(text, at, ctypes.byref(box))
            corners += [shown.point(box.left, box.top), shown.point(box.right, box.bottom)]
        (left, *_, right), (top, *_, bottom) = map(sorted, zip(*corners, strict=True))
        if left == right or top == bottom:  # Cropped away.
            continue
        raw.FPDFText_GetMatrix(text, start, matrix)
        turns = (shown.turns - round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))) % 4
        # Characters beyond the basic plane, such as mathematical italics, come as pairs of surrogates.
        printed = characters[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        word = Word(printed.replace("\x02", "-"), left, top, right - left, bottom - top, turns)
        if words and not _in_line(words[-1], word):
            words[-1].after = "\n"
        words.append(word)
    return by_column(words)


def _in_line(first: Word, second: Word) -> bool:
    if first.turns % 2:
        return abs(2 * (first.left - second.left) + first.width - second.width) < max(first.width, second.width)
    return abs(2 * (first.top - second.top) + first.height - second.height) < max(first.height, second.height)


def words(pdf: pdfium.PdfDocument) -> list[list[Word]]:
    """By page. Of a very long file, those of its first pages."""
    pages, count, deadline = list[list[Word]](), 0, monotonic() + _TEXT_SECONDS
    while len(pages) < min(len(pdf), MOST_PAGES) and count < _MOST_WORDS and monotonic() < deadline:
        try:
            with closing(pdf[len(pages)]) as page:
                pages.append(_words(page))
        except pdfium.PdfiumError:  # One damaged page leaves the others searchable.
            pages.append([])
        count += len(pages[-1])
    mend(pages)
    return pages
