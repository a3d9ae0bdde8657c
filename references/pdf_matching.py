"""Finding the report that a PDF is. A wrong match costs more than a question, so any doubt leaves it to a person."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from references.citations import Citation, first_surname, split_doi
from references.matching.folding import words_of
from references.matching.titles import Likeness, Title, likeness, read_title
from references.pdf_front import Front, Line, headings_of

MOST_SUGGESTIONS = 3
_TOP_LINES = 12
_TITLE_WORDS = 6  # A heading with fewer is more likely a section's, or the kind of article.
_NAME_PREFIX = re.compile(r"^.{0,60}?(?:19|20)\d\d[a-z]?[ _.)-]+")  # A reference manager's "Author - 2014 - ".
_MASTHEAD = re.compile(r"\b(?:journal|annals|archives|proceedings|university|repository)\b", re.I)
_SEQUEL = re.compile(r"\b(?:protocol|rationale|follow.?up|update|secondary analysis|part \w+)\b", re.I)


class Match(NamedTuple):
    report: int | None
    by: str  # "doi" or "title".
    suggestions: list[int]


def _key(text: str) -> str:
    return "".join(words_of(text))


def _dois_in(text: str) -> set[str]:
    return {split_doi(text[found.start() :][:400])[0].lower() for found in re.finditer(r"\b10\.\d{4,9}/", text)} - {""}


def _printed_titles(page: list[Line]) -> list[str]:
    """The largest long heading, with and without a subtitle, and any shorter one that is larger still."""
    headings = headings_of(page)
    long = [each for each in headings if len(each.text.split()) >= _TITLE_WORDS and not _MASTHEAD.search(each.text)]
    least, titles = max((each.size for each in long), default=0), []
    for heading, following in pairwise([*headings, Line("", 0)]):
        if heading.size >= least:
            titles.append(f"{heading.text} {following.text}")
            if not _SEQUEL.search(following.text):
                titles.append(heading.text)
    return titles


class _Paper:
    """A PDF's front, in the terms that it is compared in."""

    def __init__(self, front: Front) -> None:
        pages = front.own_pages()
        text = "\n".join(line.text for page in pages for line in page)
        self.name = re.sub(r"(?: ?\(\d+\))?\.pdf$", "", unquote(front.name), flags=re.I)
        self.text, self.words = _key(text), set(words_of(re.sub(r"\d", " ", text)))
        self.printed = [read_title(each) for page in pages for each in _printed_titles(page)]
        self.given = [read_title(each) for each in (front.title, self.name, _NAME_PREFIX.sub("", self.name))]
        self.top = [line.text for line in pages[0][:_TOP_LINES]] if pages else []
        self.printed_dois, self.given_dois = _dois_in(text), _dois_in(f"{front.title} {front.about}")
        self.has_title = any(len(each.text.split()) >= _TITLE_WORDS for each in self.printed)
        titles = [*self.printed, *self.given, *map(read_title, self.top)]
        self.roles = {each.role for each in titles} - {""}

    def is_named(self, doi: str) -> bool:
        """A file's name cannot hold a slash, so people put anything in its place."""
        return bool(doi) and _key(self.name).removeprefix("https").removeprefix("doi").removeprefix("org") == _key(doi)

    def starts_with(self, title: Title, surname: list[str]) -> bool:
        """A manuscript has one size of type, so its title is the lines before its authors."""
        return bool(surname) and any(
            _key(" ".join(self.top[:end])).removeprefix("title") == title.key
            and surname[-1] in words_of(re.sub(r"\d", " ", self.top[end]))
            for end in range(1, len(self.top))
        )

    def identifies(self, citation: Citation, title: Title) -> str:
        """What shows that it is this report, if anything does."""
        if (self.roles or title.role) and title.role not in self.roles:
            return ""
        doi, surname = citation.doi.lower(), words_of(first_surname(citation.authors))
        is_printed = any(each.key == title.key or likeness(each, title) is Likeness.SAME for each in self.printed)
        is_printed = is_printed or self.starts_with(title, surname)
        is_near = is_printed or any(fuzz.ratio(each.key, title.key) >= 90 for each in self.printed)
        if self.is_named(doi) or self.given_dois == {doi}:
            is_other = title.key and self.has_title and not is_near and title.key not in self.text
            return "" if is_other and doi not in self.printed_dois else "doi"
        own_dois = self.given_dois or self.printed_dois
        # A DOI on the page may be one that the paper cites, and a similar title may be the paper that cites it.
        if title.key and doi in own_dois and is_printed:
            return "doi"
        if not title.telling or (doi and own_dois and doi not in own_dois):
            return ""
        if self.words and surname and surname[-1] not in self.words and _key(" ".join(surname)) not in self.text[:3000]:
            return ""
        # Metadata and names are often stale, so they count only where the page shows no title.
        is_given = not self.has_title and any(each.key == title.key for each in self.given)
        return "title" if is_printed or (is_given and (len(self.text) < 300 or title.key in self.text[:600])) else ""

    def hints_at(self, citation: Citation, title: Title) -> int:
        surname, name = _key(first_surname(citation.authors)), _key(self.name)
        has_doi = citation.doi.lower() in self.given_dois | self.printed_dois or self.is_named(citation.doi)
        is_named = len(surname) > 1 and name.startswith(surname)
        has_year = is_named and str(citation.year) in name
        return 70 * has_doi + 60 * (title.telling and title.key in self.text) + 40 * is_named + 40 * has_year


class Matcher:
    def __init__(self, reports: Mapping[int, Citation]) -> None:
        self.reports = reports
        self.titles = {pk: read_title(each.title) for pk, each in reports.items()}
        self.keys = {pk: each.key for pk, each in self.titles.items() if each.key}

    def match(self, front: Front) -> Match:
        paper = _Paper(front)
        nearness: dict[int, float] = {}
        for key in {each.key for each in [*paper.printed, *paper.given, read_title(" ".join(paper.top[:2]))]}:
            for _, score, pk in process.extract(key, self.keys, scorer=fuzz.ratio, score_cutoff=65, limit=20):
                nearness[pk] = max(nearness.get(pk, 0), score)
        scores = {pk: nearness.get(pk, 0) + paper.hints_at(each, self.titles[pk]) for pk, each in self.reports.items()}
        likely = sorted(filter(scores.__getitem__, scores), key=scores.__getitem__, reverse=True)
        signs = {pk: paper.identifies(self.reports[pk], self.titles[pk]) for pk in likely}
        found = [pk for pk in likely if signs[pk] == "doi"] or [pk for pk in likely if signs[pk]]
        if len(found) == 1:
            return Match(found[0], signs[found[0]], likely[:MOST_SUGGESTIONS])
        return Match(None, "", likely[:MOST_SUGGESTIONS])
