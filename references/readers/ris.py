"""RIS, in which each vendor has its own choice of tags."""

import re
from collections.abc import Iterable, Iterator

from references.citations import split_doi
from references.readers.entries import (
    Fields,
    accession_pmid,
    add_entry,
    cut_short,
    labelled_pmid,
    linked_doi,
    page_range,
)
from references.readers.reading import Reading
from references.readers.sources import Clues
from references.readers.tags import Tags, place

SIGN = re.compile(r"^[ \t]*TY[ \xa0]{1,2}[-–—]", re.M)
OWN_PROVIDER = "Concord"  # In DP. Only then is ID a `record_id`: other programs number every file from 1.
KINDS = {
    "JOUR": "Journal Article", "EJOUR": "Journal Article", "ABST": "Abstract", "BOOK": "Book", "CHAP": "Book Section",
    "CONF": "Conference Proceedings", "CPAPER": "Conference Paper", "THES": "Thesis", "RPRT": "Report",
    "UNPB": "Unpublished Work", "INPR": "In Press", "NEWS": "Newspaper Article", "MGZN": "Magazine Article",
    "PAT": "Patent", "DATA": "Dataset",
}  # fmt: skip

# Tags with one value that can run on over several lines. `_NEXT` parts it from a repeat of the tag.
_WRAPPED = frozenset(["TI", "T1", "CT", "TT", "ST", "BT", "JF", "T2", "JO", "JA", "J2", "J1"])
_NEXT = "\r"  # No line holds one, since line ends are translated.
_LOOSE_TAG = re.compile(r"[\ufeff \t]*([A-Z][A-Z0-9])([ \xa0]{1,2}[-–—])(?:\s|$)")
_OVID_MEDLINE = re.compile(r"[?&]D=(?:med|prem|mes)\w{0,9}&\S{0,99}?AN=(\d+)")
_COPYRIGHT = re.compile(r"Copyright of .{1,300} is the property of ")  # EBSCO adds it as a second abstract.


def read_ris(lines: Iterable[str]) -> Reading:
    reading, clues = Reading("RIS"), Clues()
    for tags, position, problem in _records(lines):
        titles = tags.get("TI") or tags.get("T1") or ()
        if not problem and _NEXT in titles and len(tags.get("PY") or tags.get("Y1") or ()) > 1:
            problem = "It has two titles and two years, so two records may have run together. The first title was kept."
        add_entry(reading, _fields(tags), position, problem)
        clues.add(tags.every("DB", "DP", "L2", "UR", "AN"))
    reading.source = clues.source
    return reading


def _records(lines: Iterable[str]) -> Iterator[tuple[Tags, str, str]]:
    tags: Tags | None = None
    values: list[str] = []
    count, position, problem, line = 0, "", "", ""
    is_regular = True  # Where a record's tags have the standard two spaces, "ER - visits" is running text.
    for number, line in enumerate(lines, 1):
        if line[2:5] == "  -" and line[0].isupper():
            tag, value = line[:2], line[5:]
        elif (found := _LOOSE_TAG.match(line)) and (tags is None or not is_regular or len(found[2]) == 3):
            tag, value = found[1], line[found.end() :]
        else:
            if tags is not None:
                values.append(line)
            continue
        if tag == "TY" and tags is not None and "TY" not in tags and len(tags) < 3 and not tags.first("TI", "T1"):
            problem = ""  # Some programs put an ID before TY.
        elif tag == "TY" or tags is None:
            if tags is not None:
                yield tags, position, "It has no ER line at its end, so part of it may be missing."
            count += 1
            tags, position, is_regular = Tags(), place(count, number), line[2:5] == "  -"
            problem = "" if tag == "TY" else "It has no TY line at its start, so part of it may be missing."
        if tag == "ER":
            yield tags, position, problem
            tags = None
        else:
            values = tags.setdefault(tag, [])
            if tag in _WRAPPED and values:
                values.append(_NEXT)
            values.append(value)
    if tags is not None:
        raise cut_short(f"{position}, which has no ER line")
    if line and "TY  -".startswith(line):
        raise cut_short(place(count + 1, number))


def _fields(tags: Tags) -> Fields:
    kind, database, links = tags.first("TY"), tags.every("DB", "DP"), tags.every("UR", "L2", "LK")
    is_own = database == OWN_PROVIDER
    title = _whole(tags, "TI", "T1", "CT")
    # Ovid's CENTRAL can repeat the title in T2, and give the journal in JA.
    secondary = () if _whole(tags, "T2") == title and not is_own else ("T2",)
    container = _whole(tags, "JF", *secondary, "JO", "JA", "J2", "J1", "BT")
    if not title and kind in ("BOOK", "UNPB") and not is_own:
        title, container = _whole(tags, "BT"), _whole(tags, "T2")
    abstract = tags.get("AB", []) if tags.first("AB") else tags.get("N2", [])
    return {
        "record_id": tags.first("ID") if is_own else "",
        "title": title or _whole(tags, "TT", "ST"),
        "authors": tags.every("AU") or tags.every("A1"),
        "year": tags.every("PY", "Y1", "DA", "YR"),
        "journal": container,
        "volume": tags.first("VL", "VO"),
        "issue": tags.first("IS", "CP"),
        "pages": page_range(tags.first("SP"), tags.first("EP")) or tags.first("C7"),
        "doi": tags.first("DO", "DI") or _stray_doi(tags) or linked_doi(links),
        "abstract": "\n".join([part.strip() for part in abstract if not _COPYRIGHT.match(part.lstrip())]),
        "pmid": _pmid(tags, database, links),
        "kind": _kind(tags) or ("" if is_own else KINDS.get(kind, "")),
        "keywords": tags.every("KW"),
        "url": tags.first("UR", "L2", "LK"),
        "notes": tags.every("N1", "RN"),
    }


def _whole(tags: Tags, *names: str) -> str:
    """The first value, with the lines on which it runs on."""
    for name in names:
        if name in tags and (text := "".join(tags[name]).lstrip(_NEXT + " \n").partition(_NEXT)[0].strip()):
            return text
    return ""


def _stray_doi(tags: Tags) -> str:
    """EBSCO puts it in L3, and older EndNote styles in M3."""
    return split_doi(tags.every("L3", "M3"))[0]


def _kind(tags: Tags) -> str:
    return "\n".join(line for line in tags.every("M3", "PT").split("\n") if not split_doi(line)[0])


def _pmid(tags: Tags, database: str, links: str) -> str:
    if "embase.com" in links and tags.first("C5").isdecimal():
        return tags.first("C5")
    if ("Scopus" in database or "scopus.com" in links) and tags.first("C2").isdecimal():
        return tags.first("C2")
    if found := _OVID_MEDLINE.search(links):
        return found[1]
    return (
        tags.first("PM")
        or accession_pmid(tags.first("AN"), database)
        or labelled_pmid(tags.first("C3"))
        or (tags.first("ID") if "Ovid MEDLINE" in database else "")
        or (labelled_pmid(tags.every("N1")) if "EBSCO" in database else "")
    )
