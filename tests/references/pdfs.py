"""Small fictional PDFs."""

import ctypes
import io

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from django.core.files.base import ContentFile

BODY = [(9, "Adults were followed for two years, and the outcome was recorded at each visit by a nurse.")] * 8


def pdf(*lines):
    """One page, from (size, text) pairs. With none, it is as blank to a program as a scan."""
    return pdf_of([column(lines)])


def column(lines, left=30):
    """(size, text) pairs as (size, text, left, bottom), from the top of the page down."""
    placed, bottom = [], 800
    for size, text in lines:
        bottom -= size * 1.4
        placed.append((size, text, left, bottom))
    return placed


def pdf_of(pages, rotation=0, crop=None):
    document, content = pdfium.PdfDocument.new(), io.BytesIO()
    for lines in pages:
        page = document.new_page(595, 842)
        for size, text, left, bottom in lines:
            line = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 1)
            buffer = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(line, ctypes.cast(buffer, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(line, size, 0, 0, size, left, bottom)
            raw.FPDFPage_InsertObject(page, line)
        page.set_rotation(rotation)
        if crop:
            page.set_cropbox(*crop)
        page.gen_content()
    document.save(content)
    return content.getvalue()


def paper(report, name="paper.pdf"):
    return ContentFile(pdf((15, report.title), (10, report.authors), *BODY), name=name)
