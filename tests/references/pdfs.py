"""Small fictional PDFs."""

import ctypes
import io

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from django.core.files.base import ContentFile

BODY = [(9, "Adults were followed for two years, and the outcome was recorded at each visit by a nurse.")] * 8


def pdf(*lines):
    """One page, from (size, text) pairs. With none, it is as blank to a program as a scan."""
    document, content = pdfium.PdfDocument.new(), io.BytesIO()
    page, top = document.new_page(595, 842), 800
    for size, text in lines:
        line = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 1)
        buffer = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(line, ctypes.cast(buffer, raw.FPDF_WIDESTRING))
        top -= size * 1.4
        raw.FPDFPageObj_Transform(line, size, 0, 0, size, 30, top)
        raw.FPDFPage_InsertObject(page, line)
    page.gen_content()
    document.save(content)
    return content.getvalue()


def paper(report, name="paper.pdf"):
    return ContentFile(pdf((15, report.title), (10, report.authors), *BODY), name=name)
