"""What matching reads from a record, in a form that can be compared."""

import re
from urllib.parse import unquote

from msgspec import Struct

from references.entry import Entry
from references.matching.authors import names_in
from references.matching.titles import Title, read_title

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_NUMBER = re.compile(r"0*(\d+)")
_PAGES = re.compile(r"(?:pp?\. ?)?([a-z]{0,3})\.?0*(\d{1,12})[a-z]?(?:\s*[-–—‐−]+\s*[a-z]{0,3}(\d{1,12}))?")
# A spreadsheet turns the pages 8-21 into a date, and which number came first is lost.
_DATE = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d[-/]\d+[-/]\d")
_PAGE_COUNT = re.compile(r"\d+ ?(?:pp?|pages)\.?")
_TRIAL = re.compile(r"\b(?:nct|isrctn|actrn|drks|umin|chictr|irct|euctr|ctri|ntr|pactr)[-/]?\d[\w/-]{3,}", re.I)
_THESIS = re.compile(r"dissertation|\bthes[ie]s\b|\bph\.? ?d\b", re.IGNORECASE)
_LETTER = re.compile(r"\b(?:letter|comment)\b", re.IGNORECASE)
_REPORT = re.compile(r"(?:technical |research )?report", re.IGNORECASE)
_FORMS = {
    "erratum": re.compile(r"errat|correction|retraction"),
    "preprint": re.compile(r"preprint|rxiv|ssrn|research square"),
    "abstract": re.compile(r"abstract|suppl|conference:|\bs\d"),
}


class Marks(Struct, frozen=True, order=True, gc=False):
    """What can show two records to be different publications. Nothing and 0 stand for unknown."""

    doi: str
    pmid: str
    trial: str  # The number of a registry record.
    year: int
    volume: str
    issue: str
    page: int
    last_page: int
    run: str  # The letters before the page: "s" in a supplement, "e" online, "cd" in the Cochrane Library.
    role: str
    part: str
    authors: str
    journal: str


class Profile(Struct, frozen=True, order=True, gc=False):
    title: Title
    marks: Marks
    form: str  # Such as "abstract", "erratum" or "letter", where the source gives a sign of it. Many give none.
    is_thesis: bool
    abstract: str


def profile_of(entry: Entry) -> Profile:
    title = read_title(entry.title)
    doi = _DOI.search(unquote(entry.doi).lower()) if entry.doi else None
    volume = _number(entry.volume)
    run, page, last_page = _pages(entry.pages.lower())
    if page == 1 and not volume:  # Ahead of print, every paper starts on page 1.
        page = last_page = 0
    # Some databases give the year where there is no volume, or only the end of "30 (Suppl 3)".
    if volume == str(entry.year) or entry.volume == f"{volume})":
        volume = ""
    trial = None if volume else _TRIAL.search(f"{entry.url} {entry.journal} {entry.authors[:40]}")
    marks = Marks(
        doi[0].rstrip(".,;") if doi else "",
        entry.pmid.lstrip("0") if entry.pmid.isdigit() else "",
        trial[0].lower() if trial else "",
        entry.year or 0,
        volume,
        _number(entry.issue) if len(entry.issue) < 25 else "",
        page,
        last_page,
        run,
        title.role,
        title.part,
        " ".join(names_in(entry.authors)),
        entry.journal,
    )
    return Profile(title, marks, title.note or _form(entry), _is_thesis(entry), entry.abstract)


def _number(text: str) -> str:
    found = _NUMBER.search(text)
    return found[1] if found else ""


def _pages(text: str) -> tuple[str, int, int]:
    found = _PAGES.match(text)
    if not found or _DATE.search(text) or _PAGE_COUNT.fullmatch(text):
        return "", 0, 0
    first, last = found[2], found[3] or ""
    # MEDLINE writes 1312-1317 as 1312-7.
    return found[1], int(first), int(first[: max(len(first) - len(last), 0)] + last) if last else 0


def _is_thesis(entry: Entry) -> bool:
    return bool(_THESIS.search(f"{entry.kind} {entry.journal} {entry.volume}"))


def _form(entry: Entry) -> str:
    signs = f"{entry.kind} {entry.journal} {entry.volume} {entry.issue}".lower()
    if form := next((form for form, pattern in _FORMS.items() if pattern.search(signs)), ""):
        return form
    return "letter" if _LETTER.search(entry.kind) else "report" if _REPORT.fullmatch(entry.kind) else ""
