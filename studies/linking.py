"""Making a study of an included report, linking reports as one study, and taking them apart again."""

from itertools import chain, count
from string import ascii_lowercase

from django.db import transaction

from references.models import Report
from reviews.history import record
from reviews.locking import lock
from reviews.models import User
from reviews.refusal import Refused
from studies.adding import add_study, check_linkable, citation_of
from studies.excluding import NO_REPORT, SAME_STUDY, absorbed, discard, exclude_study, is_untouched, reinstate
from studies.labels import suggest_label
from studies.models import Study
from studies.names import fold, tidy


def free_label(report: Report) -> str:
    """Its first author and year, with a letter if another study has those."""
    label = tidy(suggest_label(citation_of(report))) or "Untitled"
    taken = set(map(fold, report.review.studies.values_list("label", flat=True)))
    endings = chain([""], ascii_lowercase[1:], (f" ({number})" for number in count(27)))
    return next(label + ending for ending in endings if fold(label + ending) not in taken)


def _take_out(study: Study, report: Report, by: User | None, *, may_return: bool = False) -> None:
    study.reports.remove(report)
    if may_return:
        study.former_reports.add(report)
    record(study.review, by, f"unlinked a report from {study}", about=study, after=str(report))


def _put_in(study: Study, report: Report, by: User | None) -> None:
    study.former_reports.remove(report)
    study.reports.add(report)
    record(study.review, by, f"linked a report to {study}", about=study, after=str(report))


def _own_study(report: Report, by: User | None) -> Study:
    """The one that it had before it was linked to another, with its answers, or else a new one."""
    if study := absorbed().filter(former_reports=report).last():
        _put_in(study, report, by)
        reinstate(study, by=by)
    else:
        study = add_study(report.review, label=free_label(report), reports=[], by=by)
        study.reports.add(report)
    return study


def study_for(report: Report, *, by: User | None) -> None:
    """A report that was included before gets its study back. The caller holds the review's lock."""
    for study in report.former_studies.exclude(pk__in=absorbed()):
        _put_in(study, report, by)
        # An excluded study keeps its last report, included or not. It has a better one now.
        for other in study.reports.exclude(pk=report.pk).held_back() if study.excluded_at else []:
            _take_out(study, other, by, may_return=True)
    for study in report.studies.filter(exclusion_reason=NO_REPORT):
        reinstate(study, by=by)
    if not report.studies.exists():
        _own_study(report, by)


def release_report(report: Report, *, by: User | None) -> None:
    """A study with no other report goes too: it is removed if untouched, and otherwise excluded with its answers.

    One that a lead has excluded stays so, for when the report is included again.
    """
    for study in report.studies.all():
        if study.reports.count() > 1:
            _take_out(study, report, by, may_return=True)
        elif is_untouched(study) and not study.excluded_at and not study.former_reports.exists():
            discard(study, by=by)
        else:
            exclude_study(study, reason=NO_REPORT, by=by)


@transaction.atomic
def join_report(study: Study, report: Report, *, source: Study, by: User) -> None:
    """Move a report here from `source`, which turns out to be the same study."""
    lock(study.review)
    if study.review.studies.included().filter(pk__in=[study.pk, source.pk]).count() != 2:
        raise Refused("Only the reports of two different, included studies can be linked.")
    if not source.reports.contains(report):
        raise Refused(f"That report no longer belongs to {source}.")
    check_linkable(report)
    _put_in(study, report, by)
    is_last = source.reports.count() == 1
    if is_last:
        study.former_reports.add(*source.former_reports.all())
        source.former_reports.clear()
    _take_out(source, report, by, may_return=is_last)
    if is_last and is_untouched(source):
        discard(source, by=by)
    elif is_last:
        exclude_study(source, reason=f"{SAME_STUDY}{study}", by=by)


@transaction.atomic
def split_report(study: Study, report: Report, *, by: User) -> Study:
    lock(study.review)
    if not study.reports.contains(report):
        raise Refused(f"That report no longer belongs to {study}.")
    if not study.review.studies.included().filter(pk=study.pk).exists():
        raise Refused(f"{study} is excluded. Include it again first, since a report that is split off is included.")
    if study.reports.count() == 1:
        raise Refused(f"That is the only report of {study}, so it is a study of its own already.")
    check_linkable(report)
    _take_out(study, report, by)
    return _own_study(report, by)
