"""The headings that producers give their columns."""

import re
from collections.abc import Sequence

# For each field, the likeliest heading comes first. Two capitals are Web of Science's tags.
_HEADINGS = {
    "record_id": "record_id",
    "title": "title|article title|document title|study title|item title|primary title|paper title|brief title"
    "|public title|TI|titles|official title|scientific title|original title",
    "authors": "AF|author full names|authors|author|author(s)|author names|author name|AU|first authors|creator"
    "|contributors|author, analytic|first author",
    "year": "year|publication year|published year|year published|pub year|year of publication|PY|YR|publication date"
    "|pubdate|date of publication|date published|cover date|first posted|date|early access date|EA",
    "journal": "journal|source title|journal/book|publication title|journal title|journal name|pubtitle|publication"
    "|secondary title|periodical|JN|SO|source|book title",
    "volume": "volume|journal volume|vol|VL|VO",
    "issue": "issue|journal issue|issue number|IS|IP|number",
    "pages": "pages|page range|pagination|page|page numbers",
    "first_page": "page start|start page|first page|BP",
    "last_page": "page end|end page|last page|EP",
    "article_number": "art. no.|article number|AR",
    "doi": "doi|DI|DO|item doi|digital object identifier|doi link|doi url",
    "abstract": "abstract|abstract note|AB|brief summary|summary|abstracts|original abstract",
    "pmid": "pmid|pubmed id|medline pmid|PM",
    "kind": "kind|document type|publication type|item type|reference type|content type|study type|DT|doctypes"
    "|document identifier|type",
    "keywords": "keywords|author keywords|DE|index keywords|keywords plus|mesh terms|ieee terms|manual tags"
    "|automatic tags|subject terms|subjects|identifier keywords|emtree medical index terms (major focus)"
    "|emtree drug index terms (major focus)|conditions|key words",
    "url": "url|link|study url|document url|embase link|pdf link|article url|plink|links",
    "notes": "notes|tags|note|research notes|comments",
    "citation": "citation",
    "extra": "extra",  # Zotero keeps the PMID there.
}
JOINED = ("keywords", "notes")  # Every such column is read. Of the others, a record takes the first that it fills.
_NOT_LETTERS = re.compile(r"[\W_]+")
_LONGEST = 60


def _key(heading: str) -> str:
    heading = heading.strip()
    return heading.upper() if len(heading) == 2 else _NOT_LETTERS.sub("", heading).lower()


_KNOWN = {
    _key(heading): (field, rank)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split("|"))
}


def is_heading(text: str) -> bool:
    return len(text) < _LONGEST and _key(text) in _KNOWN


def known_columns(header: Sequence[str]) -> dict[str, list[int]]:
    """For each field, its columns, the likeliest first."""
    keys = [_key(heading) for heading in header]
    if "TI" not in keys:  # In a team's own sheet, "AF" or "PM" is no tag.
        keys = [key if len(key) > 2 else "" for key in keys]
    columns: dict[str, list[int]] = {}
    for (field, _), index in sorted((_KNOWN[key], index) for index, key in enumerate(keys) if key in _KNOWN):
        # Beside a journal's own column, "Source" is the database (Scopus) or a whole citation (Embase).
        if not (keys[index] in ("source", "number", "date", "type") and field in columns):
            columns.setdefault(field, []).append(index)
    if "UT" in keys and "ID" in keys:  # Only at Web of Science does this mean Keywords Plus.
        columns.setdefault("keywords", []).append(keys.index("ID"))
    return columns
