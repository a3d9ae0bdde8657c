"""PubMed's own format (.nbib), as in NLM's "MEDLINE/PubMed Data Element (Field) Descriptions"."""

import re
from collections.abc import Iterable, Iterator

from references.readers.entries import Fields, add_entry, cut_short
from references.readers.reading import Reading
from references.readers.tags import Tags, place, run_on

SIGN = re.compile(r"^PMID- ?\d|^OWN - \w", re.M)  # ERIC's .nbib has no PMID.


def read_medline(lines: Iterable[str]) -> Reading:
    reading = Reading("MEDLINE")
    tags, position, has_pmids, has_sources = Tags(), "", False, False
    for tags, position in _records(lines):
        has_pmids |= "PMID" in tags
        has_sources |= "SO" in tags
        problem = ""
        if has_pmids and "PMID" not in tags:
            problem = "It has no PMID line, so part of it may be missing."
        elif len(tags.get("TI", ())) > 1:
            problem = "It has two titles, so two records may have run together. The first title was kept."
        add_entry(reading, _fields(tags), position, problem)
    # PubMed ends an article with SO, and a book with its dates and identifiers.
    if (has_sources or (has_pmids and "STAT" in tags)) and "SO" not in tags and not ("BTI" in tags and "EDAT" in tags):
        raise cut_short(f"{position}, which has no SO line")
    reading.source = "PubMed" if has_pmids else tags.first("OWN")
    return reading


def _records(lines: Iterable[str]) -> Iterator[tuple[Tags, str]]:
    tags, values = Tags(), [""]
    count = start = 0
    follows_gap = False
    for number, line in enumerate(lines, 1):
        if line[4:5] not in ("-", "–", "—") or not line[0].isupper():
            if line.isspace():
                follows_gap = True
                continue
            if not line.startswith("\ufeffPMID-"):
                run_on(values, " " + line.strip())
                continue
            line = line[1:]
        tag = line[:4].rstrip()
        if not count or tag == "PMID" or (follows_gap and ("SO" in tags or (tag == "OWN" and tag in tags))):
            if count:
                yield tags, place(count, start)
            tags, count, start = Tags(), count + 1, number
        follows_gap = False
        values = tags.setdefault(tag, [])
        # An author is given in full, in short, or as a group. One list keeps their order.
        if tag == "CN" or tag == "FAU":
            values = tags.setdefault("authors", [])
        values.append(line[5:].strip())
    if count:
        yield tags, place(count, start)


def _fields(tags: Tags) -> Fields:
    identifiers = [*tags.get("LID", ()), *tags.get("AID", ())]
    return {
        "title": tags.first("TI", "BTI", "TT"),
        "authors": tags.every("authors") if "FAU" in tags else tags.every("AU", "authors"),
        "year": tags.first("DP", "DEP"),
        "journal": tags.first("JT", "TA") or (tags.first("BTI") if "TI" in tags else ""),
        "volume": tags.first("VI"),
        "issue": tags.first("IP"),
        "pages": tags.first("PG"),
        "doi": next((text for text in identifiers if text.endswith("[doi]") or "doi.org/" in text), ""),
        "abstract": tags.every("AB") or tags.first("OAB"),
        "pmid": tags.first("PMID"),
        "kind": tags.every("PT"),
        "keywords": tags.every("MH", "OT"),
        "notes": tags.every("GN"),
    }
