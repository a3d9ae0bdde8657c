"""What every reader does with the fields that it finds: the same cleaning, limits and reports."""

import re
from unicodedata import normalize

from references.citations import split_doi
from references.entry import Entry
from references.readers.authors import normal_authors
from references.readers.limits import MAX_FIELD_LENGTH, MAX_RECORDS
from references.readers.plain import plain_line, plain_lines, visible_line
from references.readers.reading import Damage, Reading, Unreadable

Fields = dict[str, str]  # Text as the file has it, by the name of its field in `Entry`.

_YEAR = re.compile(r"(?<!\d)(1\d{3}|2[01]\d\d|2200)(?:[01]\d[0-3]\d)?(?!\d)", re.A)
_PMID = re.compile(r"(?:(?:pubmed|pmid|medline|nlm)\W{0,3})?([1-9]\d{0,8})(?:[.,]0+)?(?:$|[ ;]|, )", re.I | re.A)
# A spreadsheet can show a year as "2,020", or a PMID as "30 922 926".
_THOUSANDS = re.compile(r"\d{1,3}(?:[,.' ]\d{3})+")
_LABELLED_PMID = re.compile(
    r"(?:\b(?:pubmed(?: id)?|pmid|medline):? ?(?:NLM)?|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)(\d{1,9})\b", re.I
)
_DOI_LINK = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/\S+", re.I)
_DASH = re.compile(r" ?[-‐‑–—]+(?: -+)* ?")
_FROM_PUBMED = re.compile(r"pubmed|medline|\bnlm\b", re.I)


def add_entry(reading: Reading, fields: Fields, position: str, problem: str = "") -> None:
    """Adds the record, and reports `problem` or any other that it has."""
    if max(len(reading.entries), len(reading.damage)) >= MAX_RECORDS:
        raise Unreadable(f"This file has more than {MAX_RECORDS:,} records. Export it in several parts.")
    for name, text in fields.items():
        if len(text) > MAX_FIELD_LENGTH:
            fields[name] = text[:MAX_FIELD_LENGTH]
            problem += f" Its {name} field was cut at {MAX_FIELD_LENGTH:,} characters."
    entry = _entry(fields)
    is_kept = bool(entry.title) or entry != Entry(kind=entry.kind)
    if is_kept:
        reading.entries.append(entry)
    else:
        problem += " It has no title, author or other detail, and was left out."
    if problem:
        reading.damage.append(Damage(position, problem.strip(), is_kept))


def cut_short(position: str) -> Unreadable:
    return Unreadable(f"This file is cut short (truncated): it ends at {position}. Download or export it again.")


def page_range(first: str, last: str) -> str:
    first, last = first.strip(), last.strip()
    return f"{first}-{last}" if first and last and last != first and "-" not in first else first or last


def labelled_pmid(text: str) -> str:
    """From "PUBMED 123", "PMID: 123" or a link to PubMed."""
    found = _LABELLED_PMID.search(text)
    return found[1] if found else ""


def accession_pmid(accession: str, database: str) -> str:
    """An accession number is a PMID only if it, or its database's name, says so."""
    if accession.strip().isdecimal():
        return accession if _FROM_PUBMED.search(database) and "embase" not in database.lower() else ""
    return labelled_pmid(accession)


def linked_doi(links: str) -> str:
    """Only a link to doi.org counts: a publisher's link has more after the DOI, and CENTRAL's has one of its own."""
    found = _DOI_LINK.search(links)
    return found[0] if found else ""


def _entry(fields: Fields) -> Entry:
    get = fields.get
    year = _YEAR.search(_number(get("year", "")))
    pmid = _PMID.match(_number(get("pmid", "")))
    links = visible_line(get("url", ""))
    doi = split_doi(visible_line(get("doi", "")))[0] or split_doi(linked_doi(links))[0]
    url = links.partition(" ")[0].rstrip(";")
    return Entry(
        record_id=visible_line(get("record_id", "")),
        title=plain_line(get("title", "")),
        authors=normal_authors(plain_line(get("authors", "").strip().replace("\n", ";"))),
        year=int(year[1]) if year else None,
        journal=plain_line(get("journal", "")),
        volume=plain_line(get("volume", "")),
        issue=plain_line(get("issue", "")),
        pages=_DASH.sub("-", plain_line(get("pages", ""))),
        doi=doi,
        abstract=_abstract(get("abstract", "")),
        pmid=pmid[1] if pmid else labelled_pmid(links),
        kind=_listed(get("kind", "")),
        keywords=_listed(get("keywords", "")),
        url=url,
        notes=plain_lines(get("notes", "")),
    )


def _number(text: str) -> str:
    text = normalize("NFKC", visible_line(text))
    return "".join(filter(str.isdecimal, text)) if _THOUSANDS.fullmatch(text) else text


def _abstract(text: str) -> str:
    text = plain_lines(text)
    return "" if text == "[No abstract available]" else text  # Scopus's placeholder.


def _listed(text: str) -> str:
    items = plain_lines(text.replace("\n", ";")).replace("\n", ";").split(";")
    return "; ".join(dict.fromkeys(filter(None, map(str.strip, items))))
