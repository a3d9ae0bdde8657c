"""EndNote's XML, which Mendeley and Zotero also write."""

from typing import TextIO
from xml.etree.ElementTree import Element

from references.readers.entries import Fields, accession_pmid, add_entry
from references.readers.reading import Reading
from references.readers.sources import Clues
from references.readers.xml_records import every_text, first_text, records

ROOTS = ("xml", "records")


def read_endnote_xml(text: TextIO) -> Reading:
    reading, clues = Reading("EndNote XML"), Clues()
    for record, position in records(text, "records"):
        database = f"{first_text(record, 'remote-database-name')} {first_text(record, 'remote-database-provider')}"
        fields = _fields(record, database)
        clues.add(database, fields["url"])
        add_entry(reading, fields, position)
    reading.source = clues.source
    return reading


def _fields(record: Element, database: str) -> Fields:
    kind = record.find("ref-type")
    if record.find("source-app") is None:  # Mendeley names no program, and keeps the PMID as the accession number.
        database += " PubMed"
    links = (every_text(group, "url") for tag in ("related-urls", "web-urls") for group in record.iter(tag))
    return {
        "title": first_text(record, "title", "translated-title"),
        "authors": "\n".join(every_text(authors, "author") for authors in record.iter("authors")),
        "year": first_text(record, "year", "date"),
        "journal": first_text(record, "secondary-title", "full-title", "alt-title", "abbr-1"),
        "volume": first_text(record, "volume"),
        "issue": first_text(record, "number", "issue"),
        "pages": first_text(record, "pages", "custom7"),
        "doi": first_text(record, "electronic-resource-num"),
        "abstract": first_text(record, "abstract"),
        "pmid": accession_pmid(first_text(record, "accession-num"), database),
        "kind": first_text(record, "work-type") or ("" if kind is None else kind.get("name", "")),
        "keywords": every_text(record, "keyword"),
        "url": "\n".join(links),
        "notes": every_text(record, "notes") + "\n" + every_text(record, "research-notes"),
    }
