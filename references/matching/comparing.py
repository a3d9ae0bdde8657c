"""Whether two records are one publication."""

from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel

from references.matching.authors import same_authors
from references.matching.folding import without_markup, words_of
from references.matching.journals import is_meeting, same_journal
from references.matching.profiles import Marks, Profile
from references.matching.titles import Likeness, likeness

NEAR_PAGES = 100  # How far apart a supplement may print one abstract twice.
_FOLLOWS = "one may be an erratum, a comment or a reply"


class Level(IntEnum):
    DOUBTFUL = 0
    FITTING = 1  # Nothing disagrees, but the record could fit another publication as well.
    PINNED = 2  # An identifier or a page says which publication it is.


class Verdict(NamedTuple):
    level: Level
    likeness: float
    reason: str = ""  # For a doubt.


def conflict(first: Marks, second: Marks) -> str:
    """What forbids an automatic merge, directly or through other records, as the end of a sentence."""
    if first.role != second.role:
        return _FOLLOWS
    if _differ(first.doi, second.doi):
        return "the DOIs differ"
    if _differ(first.pmid, second.pmid):
        return "the PubMed IDs differ"
    if _differ(first.trial, second.trial):
        return "the registration numbers differ"
    if _differ(first.part, second.part):
        return "they are different parts"
    same_page = _same_page(first, second)
    # An identifier outweighs a slip in a citation, but a DOI is sometimes copied to a record from another issue.
    elsewhere = same_page is False and (_differ(first.volume, second.volume) or _differ(first.issue, second.issue))
    if _agree(first.pmid, second.pmid) or (_share_identifier(first, second) and not elsewhere):
        return ""
    if same_page is False and not _short_items_of_one_issue(first, second):
        return "the pages differ"
    # Every version of a Cochrane review has the same number in place of pages.
    if "cd" in (first.run, second.run) and (_differ(first.year, second.year) or _differ(first.issue, second.issue)):
        return "they may be different versions"
    if _differ(first.volume, second.volume) and not (same_page and first.year == second.year):
        return "the volumes differ"
    if _differ(first.issue, second.issue) and not same_page:
        return "the issues differ"
    if _differ(first.year, second.year) and abs(first.year - second.year) > 1 + (same_page is True):
        return "the years differ"
    # A journal may go by its name in another language, and a team's paper by the team's name or its members'.
    same_issue = _agree(first.volume, second.volume) and _agree(first.issue, second.issue)
    if not (same_page or same_issue) and same_journal(first.journal, second.journal) is False:
        return "the journals differ"
    if not (same_page and _longer_than_letters(first, second)) and same_authors(first.authors, second.authors) is False:
        return "the authors differ"
    return ""


def compare(first: Profile, second: Profile) -> Verdict | None:
    """None for different publications."""
    a, b = first.marks, second.marks
    identified, title = _share_identifier(a, b), likeness(first.title, second.title)
    page, volume, year = _same_page(a, b), _agree(a.volume, b.volume), _agree(a.year, b.year)
    if not (title or identified or (page and volume)):
        return None
    is_near = title is Likeness.NEAR
    if is_near:
        title = Likeness.SAME if _is_slip(first, second) else Likeness.SIMILAR
    authors, journal = same_authors(a.authors, b.authors), same_journal(a.journal, b.journal)
    facts = _Facts(identified, title, authors, journal, year, volume, page)
    agreeing = sum({True: 1.0, None: 0.5, False: 0.0}[each] for each in (authors, journal, year, volume, page))
    score = (5 * Indel.normalized_similarity(first.title.key, second.title.key) + agreeing + 2 * identified) / 12
    obstacle = conflict(a, b)
    if not obstacle:
        if _pinned(first, second, facts):
            return Verdict(Level.PINNED, score)
        if _fitting(first, second, facts):
            return Verdict(Level.FITTING, score)
    if _doubtful(first, second, facts._replace(title=Likeness.SAME) if is_near else facts):
        if (first.form == "erratum") != (second.form == "erratum"):
            obstacle = _FOLLOWS
        return Verdict(Level.DOUBTFUL, score, _reason(facts, obstacle))
    return None


class _Facts(NamedTuple):
    """Whether each agrees. None if either record is silent."""

    identified: bool
    title: Likeness
    authors: bool | None
    journal: bool | None
    year: bool | None
    volume: bool | None
    page: bool | None


def _pinned(first: Profile, second: Profile, facts: _Facts) -> bool:
    a, b = first.marks, second.marks
    identified, title, authors, journal, year, volume, page = facts
    telling = first.title.telling and second.title.telling
    # Abstracts and letters share a page, and a whole supplement can share a DOI. Papers share neither.
    paper = bool(page) and a.last_page == b.last_page and _several_pages(a, b)
    if _agree(a.pmid, b.pmid) or _agree(a.trial, b.trial):
        return bool(title or authors or page) or not (first.title.key and second.title.key)
    abstract = _same_abstract(first, second)
    if title is not Likeness.SAME and not paper:
        if abstract is False and title:
            return False
        if not abstract and _may_be_neighbours(first, second):
            return False
    if abstract is False and not identified and "cd" in (a.run, b.run):
        return False
    # Only the authors tell a letter from its reply.
    if not authors and not abstract and "letter" in (first.form, second.form):
        return False
    if authors is False and not abstract and not _longer_than_letters(a, b):
        return False
    if identified:
        # Two abstracts in one supplement, or an abstract that was given its paper's DOI.
        if page is False and (_same_abstract(first, second) is False or _abstract_and_paper(first, second)):
            return False
        if title is Likeness.SAME and telling:
            return bool(authors or paper or (authors is None and page is not False) or _same_abstract(first, second))
        if title >= Likeness.EXTENDED:
            return page is not False and bool(authors or (authors is None and (page or telling)))
        if authors and page is not False and "abstract" not in (first.form, second.form):
            return paper or first.title.translated != second.title.translated or _same_abstract(first, second) is True
        return False
    if not page or not (
        journal or (volume and year is not False) or (year and journal is None) or (paper and (year or volume))
    ):
        return False
    if title is Likeness.SAME:
        if telling:
            return authors is not False or (paper and bool(volume))
        return bool(authors and (journal or paper)) or (authors is None and paper and bool(journal and volume))
    if not authors:
        return False
    if title is Likeness.EXTENDED:
        return paper or bool(telling and journal)
    if title is Likeness.SIMILAR and not paper:
        return bool(journal and volume and _several_pages(a, b) and _same_abstract(first, second))
    if title is Likeness.SIMILAR:
        return bool(year and (journal or volume))
    # A translated or missing title. Some journals number the pages of each issue from 1.
    in_issue = _agree(a.issue, b.issue)
    return paper and bool(year and journal and (volume or in_issue)) and in_issue is not False and a.page > 1


def _fitting(first: Profile, second: Profile, facts: _Facts) -> bool:
    _, title, authors, journal, year, volume, page = facts
    if title is not Likeness.SAME or authors is False:
        return False
    if page is False:  # A meeting's supplement prints an abstract twice when it is both a talk and a poster.
        is_twice = _short_items_of_one_issue(first.marks, second.marks) and _same_abstract(first, second) is not False
        is_alike = first.title.key == second.title.key and _same_form(first, second)
        return bool(is_twice and is_alike and authors and journal and first.title.telling)
    if first.is_thesis and second.is_thesis:  # An index of theses lists one in the year after its university does.
        return bool(authors and first.title.telling)
    if any(a.is_thesis and b.marks.journal for a, b in ((first, second), (second, first))):
        return False
    if "cd" in (first.marks.run, second.marks.run) and _same_abstract(first, second) is False:
        return False
    issue = _agree(first.marks.issue, second.marks.issue)
    if journal is False:  # The journal may go by its name in another language.
        return bool(first.title.telling and authors and year and volume and issue and first.form == second.form)
    if not (first.title.telling and second.title.telling):
        # A column has the same title and author in every issue.
        return bool(journal and year) and sum(map(bool, (authors, issue, _same_abstract(first, second)))) >= 2
    if authors is None:
        abstract = year is not False and first.form == second.form and _same_abstract(first, second)
        return bool(abstract or (year and journal and volume and "letter" not in (first.form, second.form)))
    if first.form != second.form:
        if {first.form, second.form} not in ({"", "abstract"}, {"", "letter"}):
            return False
        unmarked = second if first.form else first
        if _several_pages(unmarked.marks):
            return False
        one_page = unmarked.marks.page == unmarked.marks.last_page > 0
        return bool(journal and (volume or (year and (one_page or _same_abstract(first, second)))))
    if journal and volume:
        return True
    if year:
        return bool(volume) or _same_abstract(first, second) is not False
    # A paper is often online in the year before its issue, and proceedings come out in the year after the meeting.
    ahead_of_print = bool(first.marks.volume) != bool(second.marks.volume) and first.form != "abstract"
    proceedings = not first.form and (is_meeting(first.marks.journal) or is_meeting(second.marks.journal))
    abstract = _same_abstract(first, second)
    if year is None:
        return bool(abstract or (journal and abstract is None))
    return bool(journal and (ahead_of_print or proceedings)) and abstract is not False


def _doubtful(first: Profile, second: Profile, facts: _Facts) -> bool:
    a, b = first.marks, second.marks
    identified, title, authors, journal, year, volume, page = facts
    if identified:
        return bool(
            title >= Likeness.EXTENDED
            or (page is not False and (authors or not first.title.key or not second.title.key))
            or _agree(a.pmid, b.pmid)
        )
    if _differ(a.trial, b.trial) or _differ(a.part, b.part):
        return False
    if page is False and _differ(a.doi, b.doi) and a.role == b.role:
        return False
    if page is False and _abstract_and_paper(first, second):
        return False
    if page and volume and journal is not False and not _differ(a.issue, b.issue):
        if title:
            return bool(authors) or title >= Likeness.EXTENDED or (authors is None and _several_pages(a, b))
        # Unlike titles on one page are neighbouring abstracts, unless one is missing or translated.
        unread = any(each.title.translated or not each.title.key for each in (first, second))
        return bool(authors and (unread or _several_pages(a, b))) and not _differ(a.doi, b.doi)
    if not title or authors is False:
        return False
    if _differ(a.doi, b.doi) or _differ(a.pmid, b.pmid) or a.role != b.role:
        return title >= Likeness.EXTENDED and first.title.telling and bool(authors and journal and (volume or page))
    if year is False and abs(a.year - b.year) > 1:
        return False
    against = sum(each is False for each in (journal, year, volume, page))
    if not (first.title.telling and second.title.telling):
        return bool(authors and title >= Likeness.EXTENDED and not against and not _differ(a.issue, b.issue))
    return against <= (1 if title >= Likeness.EXTENDED else 0) and (bool(authors) or title is Likeness.SAME)


def _reason(facts: _Facts, obstacle: str) -> str:
    if facts.title is Likeness.SAME:
        alike = "The titles match"
    elif facts.identified:
        alike = "They share an identifier"
    else:
        alike = "The titles are alike" if facts.title else "The authors, volume and page match"
    differences = {
        "the authors differ": facts.authors is False,
        "the journals differ": facts.journal is False,
        "the years differ": facts.year is False,
        "the pages differ": facts.page is False,
        "the titles are not the same": facts.title is not Likeness.SAME and (facts.identified or not facts.title),
        "some words differ": facts.title is not Likeness.SAME,
    }
    found = next((words for words, differs in differences.items() if differs), "there is too little else to go on")
    return f"{alike}, but {obstacle or found}."


def _agree(first: str | int, second: str | int) -> bool | None:
    return first == second if first and second else None


def _differ(first: str | int, second: str | int) -> bool:
    return bool(first and second and first != second)


def _share_identifier(first: Marks, second: Marks) -> bool:
    return bool(_agree(first.doi, second.doi) or _agree(first.pmid, second.pmid) or _agree(first.trial, second.trial))


def _same_page(first: Marks, second: Marks) -> bool | None:
    if not first.page or not second.page:
        # Some databases put an article's number where the issue belongs.
        page, issue = (first.page, second.issue) if first.page else (second.page, first.issue)
        return (page >= 100 and str(page) == issue) or None
    # Two papers of several pages each do not end on the same one.
    same_end = first.last_page == second.last_page > 0 and all(abs(m.last_page - m.page) > 2 for m in (first, second))
    return first.page == second.page or (same_end and first.issue == second.issue)


def _several_pages(*records: Marks) -> bool:
    return any(each.last_page - each.page >= 2 for each in records)


def _longer_than_letters(*records: Marks) -> bool:
    """A letter and its reply can share a title, a DOI and a few pages."""
    return any(each.last_page - each.page >= 4 for each in records)


def _short_items_of_one_issue(first: Marks, second: Marks) -> bool:
    if not _agree(first.volume, second.volume) or first.issue != second.issue or not _agree(first.year, second.year):
        return False
    near = first.run == second.run and abs(first.page - second.page) <= NEAR_PAGES
    return near and not first.role and not _several_pages(first, second)


def _is_slip(first: Profile, second: Profile) -> bool:
    """Whether the rest shows that titles a letter or two apart name one work."""
    a, b = first.marks, second.marks
    page, abstract = _same_page(a, b), _same_abstract(first, second)
    if page is False or abstract is False:
        return False
    if _may_be_neighbours(first, second):
        return bool(page and abstract)
    return bool(page or abstract or _share_identifier(a, b))


def _may_be_neighbours(first: Profile, second: Profile) -> bool:
    """One team's abstracts are printed side by side, with like titles, on one page and under one DOI."""
    a, b = first.marks, second.marks
    if _several_pages(a, b) or a.role == b.role == "erratum":
        return False
    one_page = bool(a.page or b.page) and all(each.last_page <= each.page for each in (a, b))
    return one_page or "abstract" in (first.form, second.form) or "s" in (a.run, b.run)


def _same_form(first: Profile, second: Profile) -> bool:
    """Many sources do not mark an abstract, which then shows only by starting and ending on one page."""
    one, other = (
        each.form or ("abstract" if each.marks.page == each.marks.last_page > 0 else "") for each in (first, second)
    )
    return first.form == second.form or one == other


def _abstract_and_paper(first: Profile, second: Profile) -> bool:
    others = [each.marks for each in (first, second) if each.form != "abstract"]
    return len(others) == 1 and _several_pages(*others)


def _same_abstract(first: Profile, second: Profile) -> bool | None:
    if min(len(first.abstract), len(second.abstract)) < 100:  # "No abstract available."
        return None
    one, other = (set(words_of(without_markup(each.abstract[:1000]))) for each in (first, second))
    return len(one & other) >= 0.85 * min(len(one), len(other)) > 0
