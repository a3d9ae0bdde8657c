"""Reading any export. The format is told from the content, never from the name."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO

from references.readers import bibtex, endnote_tagged, endnote_xml, medline, pubmed_xml, ris, web_of_science
from references.readers.decoding import open_text
from references.readers.headings import is_heading
from references.readers.limits import MAX_FILE_BYTES
from references.readers.reading import Reading, Unreadable
from references.readers.rows import open_grid, text_grid
from references.readers.spreadsheet import read_spreadsheet
from references.readers.workbooks import COMPOUND_FILE, ZIP
from references.readers.xml_records import root_name

_EXPORT_AGAIN = "Export the records from the database, as RIS for example."
_OTHER_FILES: dict[bytes | tuple[bytes, ...], str] = {
    b"%PDF": f"This is a PDF, not an export. {_EXPORT_AGAIN}",
    b"{\\rtf": f"This is a word processor's document (RTF), not an export. {_EXPORT_AGAIN}",
    b"SQLite format 3": "This is an EndNote or Zotero library, not an export. Choose File > Export there, and RIS.",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"PK\x05\x06"): "This is an archive, not an export. Unpack it first.",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): f"This is a picture, not an export. {_EXPORT_AGAIN}",
}
_TAGGED: dict[re.Pattern[str], Callable[[Iterable[str]], Reading]] = {
    ris.SIGN: ris.read_ris,
    medline.SIGN: medline.read_medline,
    web_of_science.SIGN: web_of_science.read_web_of_science,
    endnote_tagged.SIGN: endnote_tagged.read_endnote_tagged,
    bibtex.SIGN: bibtex.read_bibtex,
}
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|head|body|script|meta)\b", re.I)
_HEAD = 1 << 16  # Characters in which a format must show itself.


def read_file(path: Path, mapping: Sequence[str] | None = None, *, keeps_cells: bool = False) -> Reading:
    """`mapping` gives, for each column of a spreadsheet, the field of `Entry` that it goes into, or ""."""
    try:
        reading = _read(path, mapping, keeps_cells)
    except OSError as error:
        raise Unreadable(f"This file cannot be opened: {error.strerror}.") from error
    if not reading.entries and not reading.needs_mapping:
        cause = f" At {reading.damage[0]}" if reading.damage else " Check that some were selected for the export."
        raise Unreadable(f"This file has no records.{cause}")
    return reading


def _read(path: Path, mapping: Sequence[str] | None, keeps_cells: bool) -> Reading:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"This file is larger than {MAX_FILE_BYTES // 10**6} MB. Export it in several parts.")
    with path.open("rb") as file:
        start = file.read(16)
    for signs, message in _OTHER_FILES.items():
        if start.startswith(signs):
            raise Unreadable(message)
    if start.startswith((ZIP, COMPOUND_FILE)):
        with open_grid(path, is_heading) as grid:
            return read_spreadsheet(grid, mapping, keeps_cells)
    with open_text(path) as text:
        return _read_text(text, mapping, keeps_cells)


def _read_text(text: TextIO, mapping: Sequence[str] | None, keeps_cells: bool) -> Reading:
    head = text.read(_HEAD).lstrip("\ufeff")
    text.seek(0)
    opening = head.lstrip()
    if not opening:
        raise Unreadable("This file is empty. Download or export it again.")
    if opening.startswith("<") and not re.match(r"<\d+>", opening):  # Ovid numbers its records so.
        return _read_xml(text, head)
    if opening.startswith(('{"', "[{", "{\n", "[\n")):
        raise Unreadable(f"This is JSON, which Concord does not read. {_EXPORT_AGAIN}")
    if web_of_science.TAB_SIGN.match(opening):
        grid = text_grid(text, is_heading, has_quoting=False)
        grid.format = "Web of Science tab-delimited"
        return read_spreadsheet(grid, mapping, keeps_cells)
    # One format can be quoted in the notes of another, so the first sign counts.
    signs = {found.start(): read for sign, read in _TAGGED.items() if (found := sign.search(head))}
    if signs and not _is_in_a_cell(head[: min(signs)]):
        return signs[min(signs)](chain([text.readline().lstrip("\ufeff") or "\n"], text))
    return read_spreadsheet(text_grid(text, is_heading), mapping, keeps_cells)


def _is_in_a_cell(before: str) -> bool:
    return before.count('"') % 2 == 1 and any(map(is_heading, re.split(r"[,;\t]", before.partition("\n")[0])))


def _read_xml(text: TextIO, head: str) -> Reading:
    if _WEB_PAGE.search(head[:2000]):
        raise Unreadable(
            "This is a web page, not an export: perhaps the database's sign-in page. Sign in, and export again."
        )
    root = root_name(head)
    if root in pubmed_xml.ROOTS:
        return pubmed_xml.read_pubmed_xml(text, root)
    if root in endnote_xml.ROOTS:
        return endnote_xml.read_endnote_xml(text)
    raise Unreadable(f"This XML is neither PubMed's nor EndNote's. {_EXPORT_AGAIN}")
