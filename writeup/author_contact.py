"""Contact with study authors: its own table, and the sentences that other exports take from it."""

from collections.abc import Iterator
from datetime import date

from django.utils.text import capfirst
from msgspec import Struct

from correspondence.models import Entry, Outcome
from correspondence.threads import Question, Thread, ids_of, threads_of
from exports.table import Cell, Note, Plain, Table
from reviews.models import Review
from writeup.deposit.privacy import without_addresses
from writeup.export import Export, Group
from writeup.material import Material, Source
from writeup.phrasing import counted, listed, studies, were

NAME = "author-contact"


class Asked(Struct):
    words: str
    status: str
    is_answered: bool


class Contacted(Struct):
    """Names no person, and holds no note: a reply is private correspondence."""

    label: str
    study: int | None
    citations: list[str]
    is_excluded: bool
    attempts: list[date | None]
    replies: list[date | None]
    questions: list[Asked]
    is_waiting: bool

    @property
    def place(self) -> str:
        return "Excluded" if self.is_excluded else "Included" if self.study else "Not classified"

    @property
    def summary(self) -> str:
        count = len(self.attempts)
        if not (count or self.replies):
            return ""
        times = {0: "", 1: " once", 2: " twice"}.get(count, f" {count} times")
        if not self.replies:
            return f"Authors contacted{times}; no reply {'yet' if self.is_waiting else 'received'}."
        answered = sum(each.is_answered for each in self.questions)
        share = f", and answered {answered} of {counted(len(self.questions), 'question')}" if self.questions else ""
        return f"Authors contacted{times}; they replied{share}."


def _days(entries: list[Entry]) -> list[date | None]:
    return sorted((each.day for each in entries), key=lambda day: day or date.min)


def _asked(question: Question) -> Asked:
    words = " · ".join(filter(None, [capfirst(question.about), question.first.topic, question.text]))
    return Asked(without_addresses(words), question.status, question.is_answered)


def _was_put(question: Question) -> bool:
    return question.is_sent or (question.outcome is not None and question.outcome.outcome != Outcome.DROPPED)


def _contacted(thread: Thread) -> Contacted:
    return Contacted(
        label=thread.label,
        study=ids_of(thread.subject)[0],
        citations=[str(each) for each in thread.reports],
        is_excluded=thread.is_excluded,
        attempts=_days(thread.attempts),
        replies=_days(thread.replies),
        questions=[_asked(each) for each in thread.questions if _was_put(each)],
        is_waiting=not thread.is_over,
    )


def _read(review: Review) -> list[Contacted]:
    return [_contacted(each) for each in threads_of(review, None) if each.attempts or each.replies]


CONTACTS = Source("contacts", "The contact with authors", list[Contacted], _read)


def contacts(material: Material) -> list[Contacted]:
    """None in a snapshot that has no log."""
    return [] if material.snapshot and CONTACTS.key not in material.stored else material[CONTACTS]


def by_study(material: Material) -> dict[int, str]:
    return {each.study: each.summary for each in contacts(material) if each.study}


def by_citation(material: Material) -> dict[str, str]:
    return {citation: each.summary for each in contacts(material) for citation in each.citations}


def sentences(found: list[Contacted]) -> Iterator[str]:
    """For the methods."""
    if not found:
        return
    kinds = {
        "Included": ("included study", "included studies"),
        "Not classified": ("report that we could not classify", "reports that we could not classify"),
        "Excluded": ("study that we excluded", "studies that we excluded"),
    }
    counts = {place: sum(each.place == place for each in found) for place in kinds}
    whose = listed(counted(count, *kinds[place]) for place, count in counts.items() if count)
    most = max(len(each.attempts) for each in found)
    tries = f", making {'up to ' * (len(found) > 1)}{most} attempts" if most > 1 else ""
    yield f"We contacted the authors of {whose} for further information{tries}."
    replied = sum(bool(each.replies) for each in found)
    yield f"The authors of {studies(replied)} replied." if replied else "We received no reply."
    questions = [question for each in found for question in each.questions]
    if answered := sum(each.is_answered for each in questions):
        yield f"Of {counted(len(questions), 'question')}, {answered:,} {were(answered)} answered."


def _dates(days: list[date | None]) -> str:
    return "; ".join(day.isoformat() for day in days if day)


def rows_of(found: list[Contacted]) -> list[tuple[Plain, ...]]:
    rows: list[tuple[Plain, ...]] = []
    for each in found:
        log = len(each.attempts), _dates(each.attempts), len(each.replies), _dates(each.replies)
        asked = [(question.words, question.status) for question in each.questions] or [("", "")]
        rows += [(each.label, each.place, *log, *question) for question in asked]
    return rows


def table(found: list[Contacted]) -> Table:
    head = ["Study", "In the review", "Attempts", "Written on", "Replies", "Replied on", "Question", "Outcome"]
    notes = [Note("A row a question. Attempts and replies are the study’s, and dates are given where they are known.")]
    return Table(NAME, "Contact with study authors", [list(map(Cell, head))], rows_of(found), notes=notes, prose=True)


EXPORTS = [
    Export(
        name=NAME,
        title="Contact with authors",
        summary="Whose authors were asked what, how often, and with what outcome. It holds no mail address.",
        group=Group.METHODS,
        table=lambda material: table(contacts(material)),
        is_sparse=True,
    )
]
