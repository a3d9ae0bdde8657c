"""The questions and the log of each study or report, as one person may see them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import cached_property

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from correspondence.blinding import visible_entries, visible_marks
from correspondence.models import Entry, Mark, Outcome
from references.models import Report
from reviews.models import Review, User
from screening.rules import Choice
from studies.adding import citation_of
from studies.excluding import absorbed
from studies.labels import suggest_label
from studies.models import Study
from studies.names import fold, in_order

Subject = Study | Report
Kind = Entry.Kind
_Ids = tuple[int | None, int | None]


class Standing(Enum):
    """The most pressing first."""

    DUE = "Reminder due"
    REPLIED = "Reply to go through"
    TO_WRITE = "To write"
    WAITING = "Waiting for a reply"
    CLOSED = "Nothing open"
    EXCLUDED = "Excluded"


@dataclass
class Question:
    """Everyone's marks on one item, which are asked once."""

    marks: list[Mark]
    outcome: Entry | None
    is_sent: bool

    @property
    def first(self) -> Mark:
        return self.marks[0]

    @property
    def about(self) -> str:
        if (each := self.first.evaluation) is None:
            return ""
        return f"the {each.kind} of {each.model}" + (f" ({each.cohort})" if each.cohort else "")

    @property
    def text(self) -> str:
        return wording_of(self.marks)

    @property
    def is_blind(self) -> bool:
        return all(map(is_blind, self.marks))

    @property
    def status(self) -> str:
        return str(self.outcome) if self.outcome else "Asked" if self.is_sent else "Not asked yet"

    @property
    def is_answered(self) -> bool:
        return self.outcome is not None and self.outcome.outcome == Outcome.ANSWERED


def wording_of(marks: list[Mark]) -> str:
    return " ".join(dict.fromkeys(mark.text for mark in marks if mark.text))


def is_blind(mark: Mark) -> bool:
    return mark.sheet is not None and mark.sheet.revealed_at is None


@dataclass
class Thread:
    review: Review
    subject: Subject
    is_excluded: bool = False
    marks: list[Mark] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def label(self) -> str:
        subject = self.subject
        return subject.label if isinstance(subject, Study) else suggest_label(citation_of(subject)) or "Untitled"

    @property
    def url(self) -> str:
        return reverse(f"correspondence:{self.subject._meta.model_name}", args=[self.review.slug, self.subject.pk])

    @property
    def reports(self) -> list[Report]:
        return list(self.subject.reports.all()) if isinstance(self.subject, Study) else [self.subject]

    @cached_property
    def undoings(self) -> dict[int, Entry]:
        return {each.undoes_id: each for each in self.entries if each.undoes_id}

    def logged(self, *kinds: Kind) -> list[Entry]:
        """Those that are not undone."""
        return [each for each in self.entries if each.kind in kinds and each.pk not in self.undoings]

    def latest(self, *kinds: Kind) -> Entry | None:
        return next(reversed(self.logged(*kinds)), None)

    @property
    def attempts(self) -> list[Entry]:
        return self.logged(Kind.ATTEMPT)

    @property
    def replies(self) -> list[Entry]:
        return self.logged(Kind.REPLY)

    @property
    def contact(self) -> Entry | None:
        return self.latest(Kind.CONTACT)

    @cached_property
    def questions(self) -> list[Question]:
        places = defaultdict[object, list[Mark]](list)
        for mark in self.marks:
            place = mark.study_id, mark.form, mark.evaluation_id, mark.item, fold(mark.topic) if mark.slot else ""
            places[place if mark.item else mark.pk].append(mark)
        sent = {mark.pk for entry in self.attempts for mark in entry.marks.all()}
        outcomes = {mark.pk: entry for entry in self.logged(Kind.OUTCOME) for mark in entry.marks.all()}
        return [
            Question(
                marks,
                max((outcomes[each.pk] for each in marks if each.pk in outcomes), key=lambda e: e.pk, default=None),
                any(each.pk in sent for each in marks),
            )
            for marks in places.values()
        ]

    @property
    def open_questions(self) -> list[Question]:
        return [each for each in self.questions if not each.outcome]

    @property
    def is_over(self) -> bool:
        return self.is_excluded or (bool(self.questions) and not self.open_questions)

    @property
    def reminder(self) -> Entry | None:
        """Each attempt or reply replaces the reminder before it."""
        last = self.latest(Kind.ATTEMPT, Kind.REPLY, Kind.REMINDER)
        return last if last and last.remind_on and not self.is_over else None

    @property
    def remind_on(self) -> date | None:
        return self.reminder.remind_on if self.reminder else None

    @cached_property
    def standing(self) -> Standing:
        if self.is_over:
            return Standing.EXCLUDED if self.is_excluded else Standing.CLOSED
        if self.remind_on and self.remind_on <= timezone.localdate():
            return Standing.DUE
        last = self.latest(Kind.ATTEMPT, Kind.REPLY)
        if last and last.kind == Kind.REPLY and any(each.is_sent for each in self.open_questions):
            return Standing.REPLIED
        if not all(each.is_sent for each in self.open_questions):
            return Standing.TO_WRITE
        return Standing.WAITING if last and last.kind == Kind.ATTEMPT else Standing.CLOSED


class _Homes:
    """An included report's log is read with its study's, and a merged study's with that of the one that it joined."""

    def __init__(self, review: Review, studies: set[int | None], reports: set[int | None]) -> None:
        self.review = review
        self.former = dict(absorbed().filter(pk__in=studies).values_list("pk", "former_reports"))
        links = Study.reports.through.objects.filter(report__in={*reports, *self.former.values()} - {None})
        self.holder = dict(links.order_by("-study").values_list("report", "study"))
        self.holder |= dict(links.filter(study__excluded_at=None).order_by("-study").values_list("report", "study"))
        self.studies = review.studies.prefetch_related("reports").in_bulk({*studies, *self.holder.values()} - {None})
        self.reports = review.reports.in_bulk(reports - {None})
        undecided = review.reports.filter(~Q(cases__outcome=Choice.EXCLUDE), pk__in=self.reports)
        self.undecided = set(undecided.filter(cases__is_active=True).values_list("pk", flat=True))

    def of(self, study: int | None, report: int | None) -> Subject:
        if study:
            return self.studies[self.holder.get(self.former.get(study, 0), study)]
        holder = self.studies.get(self.holder.get(report or 0, 0))
        return holder if holder and not (holder.excluded_at and report in self.undecided) else self.reports[report]

    def thread(self, subject: Subject) -> Thread:
        is_excluded = bool(subject.excluded_at) if isinstance(subject, Study) else subject.pk not in self.undecided
        return Thread(self.review, subject, is_excluded)


def ids_of(subject: Subject) -> _Ids:
    """As a mark or an entry has them: its study's, and its report's."""
    return (subject.pk, None) if isinstance(subject, Study) else (None, subject.pk)


def _threads(review: Review, viewer: User | None, wanted: Subject | None) -> list[Thread]:
    """With `wanted`, the only one is its own, even if that is empty."""
    marks, entries = visible_marks(review, viewer), visible_entries(review, viewer)
    filed: set[_Ids] = {*marks.values_list("study", "report"), *entries.values_list("study", "report")}
    filed |= {ids_of(wanted)} if wanted else set()
    if not filed:
        return []
    homes = _Homes(review, {study for study, _ in filed}, {report for _, report in filed})
    home = {ids: homes.of(*ids) for ids in filed}
    if wanted:
        home = {ids: each for ids, each in home.items() if each == home[ids_of(wanted)]}
    threads = {each: homes.thread(each) for each in home.values()}
    here = Q(study__in={study for study, _ in home}) | Q(report__in={report for _, report in home})
    for mark in marks.filter(here).select_related("sheet", "evaluation__model", "by"):
        threads[home[mark.study_id, mark.report_id]].marks.append(mark)
    for entry in entries.filter(here).select_related("by").prefetch_related("marks__sheet"):
        threads[home[entry.study_id, entry.report_id]].entries.append(entry)
    return sorted(threads.values(), key=lambda each: (in_order(each.label), each.subject.pk))


def threads_of(review: Review, viewer: User | None) -> list[Thread]:
    """By label. None stands for "any member"."""
    return _threads(review, viewer, None)


def thread_of(subject: Subject, viewer: User | None) -> Thread:
    return _threads(subject.review, viewer, subject)[0]


def by_urgency(threads: list[Thread]) -> list[Thread]:
    return sorted(threads, key=lambda each: (list(Standing).index(each.standing), each.remind_on or date.max))
