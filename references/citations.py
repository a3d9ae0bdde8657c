"""Reading a reference as people type it, in Vancouver, APA or Harvard style.

Text that fits no style stays whole, as the title.
"""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

YEAR = r"(?:1[89]|20)\d\d"
# The DOI Handbook: "10.", a registrant's code, a slash, and any suffix. Case does not count.
_DOI = re.compile(
    r"(?:\bdoi\s?:?\s?)?(?P<url>(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(?<![\w.])(?P<doi>10\.\d{4,9}(?:/|%2F)\S+)",
    re.I,
)
DOI_LENGTH = 300

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я]"
_WORD = rf"(?:[a-z]{{1,2}}['’-])?{_CAPITAL}(?:[^\W\d_]|['’‐-])++"
PARTICLE = r"(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|ten|ter|el|al|op|['’]t)"
SURNAME = rf"(?:{PARTICLE} ){{0,3}}{_WORD}(?: (?:{PARTICLE} ){{0,2}}{_WORD}){{0,2}}?"
_INITIALS = rf"(?:{_CAPITAL}\.(?:[ -]?{_CAPITAL}\.){{0,3}}|{_CAPITAL}(?:-?{_CAPITAL}){{0,3}}\b)"
_PERSON = rf"{SURNAME},? {_INITIALS}(?:,? (?:Jr|Sr|2nd|3rd)\b)?"
_AND = r"(?:[,;]? (?:&|and) |[,;] (?:(?:\. ?\. ?\.|…) ?)?)"
ET_AL = r",? et\.? al\b\.?"
_PEOPLE = (
    rf"{_PERSON}(?:{_AND}{_PERSON})*(?:{ET_AL})?(?:; [^.;]+(?=\. ))?"  # Vancouver names a group after a semicolon.
)
_LONE_SURNAME = rf"{SURNAME}(?:{ET_AL}|(?=,? {YEAR}[a-z]?[.,] ))"
_AUTHORS = re.compile(rf"(?:{_PEOPLE}|{_LONE_SURNAME})(?:(?<=\.)|(?=[.,:;(]| \(?{YEAR}|$))")
_AUTHORS_THEN_DATE = re.compile(rf"(?P<authors>[^()\d]+?) ?\((?P<year>{YEAR})[a-z]?\)[.,:]? (?P<rest>.+)")
_LEADING_DATE = re.compile(rf"(?P<year>{YEAR})[a-z]?[.,] ")
# A year is most surely one where Vancouver puts it, before the volume; page numbers can look like years.
_DATES = [
    re.compile(rf"(?<![\w:–-])({YEAR})(?= ?(?:[A-Z][a-z]{{2}}[^;.]{{0,10}})?;)"),
    re.compile(rf"\(({YEAR})\)"),
    re.compile(rf"(?<![\w:/–-])({YEAR})(?![\w/–-])"),
]


@dataclass(frozen=True)
class Citation:
    authors: str = ""
    year: int | None = None
    title: str = ""
    journal: str = ""
    doi: str = ""


def split_doi(text: str) -> tuple[str, str]:
    """The first DOI in the text, bare, and the text without it."""
    found = _DOI.search(text)
    if not found or len(found["doi"]) > DOI_LENGTH:
        return "", text
    doi = (unquote(found["doi"]) if found["url"] else found["doi"]).rstrip(".,;")
    before = text[: found.start()]
    for opening, closing in zip("[(<", "])>", strict=True):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi, before = doi[:-1].rstrip(".,;"), before.removesuffix(opening)
    if not doi.isprintable():
        return "", text
    return doi, f"{before.rstrip()} {text[found.end() :].lstrip()}".strip(" ,;")


def is_author_list(text: str) -> bool:
    return bool(_AUTHORS.fullmatch(text) or _AUTHORS.fullmatch(text.rstrip(".")))


def is_surname(text: str) -> bool:
    return bool(re.fullmatch(SURNAME, text)) and not is_author_list(text)


def first_surname(authors: str) -> str:
    """From "van Loo HM, …", "van Loo, H. M., …" or "H. M. van Loo and …"."""
    first = re.split(rf"[,;]| & | and |{ET_AL}", authors)[0].strip()
    first = re.sub(rf"^(?:{_CAPITAL}\.[ -]?)+| {_INITIALS}(?: (?:Jr|Sr|2nd|3rd))?\.?$", "", first).strip(" .") or first
    return first[:1].upper() + first[1:]


def _year_in(text: str) -> int | None:
    return next((int(found[1]) for pattern in _DATES if (found := pattern.search(text))), None)


def _with_source(citation: Citation, text: str) -> Citation:
    """Share what follows the authors between the title and the journal."""
    quoted = re.fullmatch(r"[\"'“‘](.+?)(?:[.,][\"'”’]|[\"'”’][.,]) (.+)", text)
    parts = quoted.groups() if quoted else re.split(r"(?<!\bvs)(?<!\b[A-Z])(?<!\bSt)\. |(?<=\?) ", text, maxsplit=1)
    title, journal = parts[0], "".join(parts[1:])
    year = citation.year or _year_in(journal) or _year_in(title)
    if not citation.year:
        journal = re.sub(rf"[.,]?(?:^| ){year}(?:; ?|\.?$)", " ", journal, count=1)
    return replace(citation, year=year, title=title.strip(" ."), journal=journal.strip(" ."))


def read_citation(text: str) -> Citation:
    """`text` is one line, with single spaces."""
    doi, text = split_doi(text)
    listed = _AUTHORS.match(text)
    rest = text[listed.end() :].lstrip(" .,:;") if listed else ""
    dated = _AUTHORS_THEN_DATE.fullmatch(text)
    if dated and (not listed or ". " not in re.sub(rf"\b{_CAPITAL}\.", "", dated["authors"][listed.end() :])):
        return _with_source(Citation(dated["authors"], int(dated["year"]), doi=doi), dated["rest"])
    if listed and (date := _LEADING_DATE.match(rest)):
        return _with_source(Citation(listed[0].rstrip(","), int(date["year"]), doi=doi), rest[date.end() :])
    if listed:
        return _with_source(Citation(listed[0].rstrip("."), doi=doi), rest)
    return Citation(year=_year_in(text), title=text.rstrip("."), doi=doi)
