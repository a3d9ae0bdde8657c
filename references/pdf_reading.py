"""Opening a PDF. Only references.pdf_child imports this."""

import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import median_low

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from references.pdf_front import Front, Line
from references.readers.reading import Unreadable

PAGES = 2
_MOST_CHARACTERS = 20_000  # Of a page.


def _size(text: pdfium.PdfTextPage, index: int) -> float:
    """Many producers set all type in one point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    return round(float(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d), 1)


def _lines(page: pdfium.PdfPage) -> tuple[Line, ...]:
    text = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(text, at) for at in range(min(text.count_chars(), _MOST_CHARACTERS)))
    characters = "".join(chr(code) if code <= sys.maxunicode and not 0xD800 <= code < 0xE000 else " " for code in codes)
    lines = []
    for line in re.finditer(r"\S[^\r\n]*", characters):
        sizes = [_size(text, line.start() + word.start()) for word in re.finditer(r"\S+", line[0])]
        # PDFium joins a line that ends in a hyphen to the next, and marks the place with U+0002.
        lines.append(Line(line[0].replace("\x02", "-").strip(), median_low(sizes)))
    return tuple(lines)


@contextmanager
def opened(path: str) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as pdf:
            yield pdf
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("It is encrypted, and opens only with a password. Upload a copy without one.") from error
        raise Unreadable("It is damaged, or its download was cut short. Download it again.") from error


def front(pdf: pdfium.PdfDocument) -> Front:
    """Without the file's name, which the stored file does not have."""
    metadata = pdf.get_metadata_dict()
    pages = tuple(_lines(pdf[number]) for number in range(min(len(pdf), PAGES)))
    return Front("", metadata["Title"], f"{metadata['Subject']} {metadata['Keywords']}", pages)
