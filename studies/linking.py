"""Making a study of an included report, and taking a report out of its studies."""

from itertools import chain, count
from string import ascii_lowercase

from references.models import Report
from reviews.history import record
from reviews.models import User
from studies.adding import add_study, citation_of
from studies.excluding import exclude_study, include_again, is_untouched, remove_study
from studies.labels import suggest_label
from studies.names import fold, tidy

NO_REPORT = "Its report is no longer included."


def free_label(report: Report) -> str:
    """Its first author and year, with a letter if another study has those."""
    label = tidy(suggest_label(citation_of(report))) or "Untitled"
    taken = set(map(fold, report.review.studies.values_list("label", flat=True)))
    endings = chain([""], ascii_lowercase[1:], (f" ({number})" for number in count(27)))
    return next(label + ending for ending in endings if fold(label + ending) not in taken)


def study_for(report: Report, *, by: User | None) -> None:
    """A report that was included before gets its study back. The caller holds the review's lock."""
    for study in report.studies.filter(exclusion_reason=NO_REPORT):
        include_again(study, by=by)
    if not report.studies.exists():
        add_study(report.review, label=free_label(report), reports=[], by=by).reports.add(report)


def release_report(report: Report, *, by: User | None) -> None:
    """A study with no other report goes too: it is removed if untouched, and otherwise excluded with its answers."""
    for study in report.studies.all():
        if study.reports.count() > 1:
            study.reports.remove(report)
            record(study.review, by, f"unlinked a report from {study}", about=study, after=str(report))
        elif is_untouched(study):
            remove_study(study, by=by)
        else:
            exclude_study(study, reason=NO_REPORT, by=by)
