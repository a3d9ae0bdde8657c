"""Entries as RIS or CSV, in pieces, so that a download can start before the last entry is fetched."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from msgspec import structs

from exports.csv_writer import guarded
from exports.text import as_text
from references.entry import FIELDS, Entry
from references.readers.ris import OWN_PROVIDER

T = TypeVar("T")

_BATCH = 200
# The first that matches an entry's kind is its RIS type. Anything else is an article.
_TYPES = {
    "JOUR": re.compile(r"journal|\barticle", re.I),
    "CHAP": re.compile(r"chapter|book ?section|incollection|inbook", re.I),
    "BOOK": re.compile(r"\bbook\b(?! review)", re.I),
    "THES": re.compile(r"thesis|dissertation", re.I),
    "CONF": re.compile(r"proceedings|conference ?paper", re.I),
    "RPRT": re.compile(r"^(?:tech(?:nical )?)?report$", re.I),
}
_PAGE_RANGE = re.compile(r"([^\s,;-]+)-([^\s,;-]+)")
_LIKE_A_TAG = re.compile(r"\n(?=[A-Z][A-Z0-9] +-)")


def to_ris(entries: Iterable[Entry]) -> Iterator[bytes]:
    # Without the byte-order mark, EndNote on Windows can take the file for the local code page.
    yield codecs.BOM_UTF8
    for batch in _batches(map(_ris_record, entries)):
        yield "".join(batch).replace("\n", "\r\n").encode()


def to_csv(entries: Iterable[Entry], groups: Sequence[object] | None = None) -> Iterator[bytes]:
    rows: Iterator[tuple[object, ...]] = map(structs.astuple, entries)
    header = FIELDS
    if groups is not None:
        header, rows = (*FIELDS, "group_id"), ((*row, group) for row, group in zip(rows, groups, strict=True))
    yield codecs.BOM_UTF8 + _csv_rows([header])  # Excel needs the mark too.
    yield from map(_csv_rows, _batches(rows))


def _batches(items: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(items, _BATCH)):
        yield batch


def _csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(
        [guarded(as_text(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return output.getvalue().encode()


def _ris_record(entry: Entry) -> str:
    span = _PAGE_RANGE.fullmatch(entry.pages)
    first, last = span.groups() if span and span[1] != span[2] else (entry.pages, "")
    tags = [
        ("TY", next((name for name, words in _TYPES.items() if words.search(entry.kind)), "JOUR")),
        ("TI", entry.title),
        *(("AU", _ris_author(author)) for author in entry.authors.split("; ")),
        ("PY", str(entry.year or "")),
        ("T2", entry.journal),
        ("VL", entry.volume),
        ("IS", entry.issue),
        ("SP", first),
        ("EP", last),
        ("DO", entry.doi),
        ("AB", entry.abstract),
        ("AN", entry.pmid and f"PMID:{entry.pmid}"),
        ("M3", entry.kind),
        *(("KW", keyword) for keyword in entry.keywords.split("; ")),
        ("UR", entry.url),
        ("N1", entry.notes),
        ("ID", entry.record_id),
        ("DP", OWN_PROVIDER),
    ]
    # A field's later lines have no tag. One that looks as if it had is indented.
    lines = [f"{tag}  - " + _LIKE_A_TAG.sub("\n ", as_text(text)) + "\n" for tag, text in tags if text]
    return "".join(lines) + "ER  - \n\n"


def _ris_author(name: str) -> str:
    """Without a comma at its end, EndNote would turn "Example Study Group" into "Group, E. S."."""
    return f"{name}," if " " in name and "," not in name else name
