"""Adding studies to a review, and looking after their labels and reports."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from references.citations import Citation
from references.models import Report
from reviews.edits import edit
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.excluding import check_has_own_reports, only_here
from studies.labels import LABEL_LENGTH, suggest_label
from studies.models import Study
from studies.names import fold, tidy
from studies.pasting import Line
from studies.placing import Outcome, Placement, place


def citation_of(report: Report) -> Citation:
    return Citation(report.authors, report.year, report.title, report.journal, report.doi)


def _check_label(review: Review, label: str, *, study: Study | None = None) -> None:
    if not label:
        raise Refused("Give the study a label, or a report with an author or a title to make one from.")
    if len(label) > LABEL_LENGTH:
        raise Refused(f"A study's label can have at most {LABEL_LENGTH} characters. Shorten it.")
    for pk, other in review.studies.values_list("pk", "label"):
        if fold(other) == fold(label) and (study is None or pk != study.pk):
            raise Refused(f"{other} is already in the review. If this is a different study, add a letter: {label}b.")


def _check_doi(review: Review, doi: str) -> None:
    if doi and (holder := review.studies.filter(reports__doi__iexact=doi).first()):
        raise Refused(
            f"The report with DOI {doi} is already in the review, under {holder}. "
            "If it describes another study too, link it from that study's edit page."
        )


def _check_not_held_back(review: Review, doi: str) -> None:
    if doi and review.reports.filter(doi__iexact=doi).held_back().exists():
        raise Refused(
            f"The report with DOI {doi} is in screening, which has not included it. "
            "It becomes a study by itself once its full text is included."
        )


def _create(review: Review, label: str, by: User | None) -> Study:
    study = review.studies.create(label=label)
    record(review, by, f"added the study {label}", about=study)
    return study


def _store(study: Study, report: Report) -> None:
    _check_doi(study.review, report.doi)
    _check_not_held_back(study.review, report.doi)
    if report.doi and (known := study.review.reports.filter(doi__iexact=report.doi).first()):
        # It was unlinked, or its study removed. It keeps its PDFs, and whatever was not typed again.
        report.pk = known.pk
        for name in ("authors", "year", "title", "journal", "abstract"):
            setattr(report, name, getattr(report, name) or getattr(known, name))
    report.review = study.review
    report.save()
    study.reports.add(report)


@transaction.atomic
def add_study(review: Review, *, label: str, reports: Sequence[Report], by: User | None) -> Study:
    """`reports` are not saved yet. An empty label is made from the first one's author and year."""
    lock(review)
    label = tidy(label) or (tidy(suggest_label(citation_of(reports[0]))) if reports else "")
    _check_label(review, label)
    study = _create(review, label, by)
    for report in reports:
        _store(study, report)
    return study


@transaction.atomic
def add_report(study: Study, report: Report, *, by: User) -> None:
    lock(study.review)
    check_has_own_reports(study)
    _store(study, report)
    record(study.review, by, f"added a report to {study}", about=study, after=str(report))


def check_linkable(report: Report) -> None:
    if Report.objects.filter(pk=report.pk).held_back().exists():
        raise Refused("Screening has not included that report, so it cannot belong to a study.")


@transaction.atomic
def link_report(study: Study, report: Report, *, by: User) -> None:
    """Attach a report that the review has: one that was unlinked, or that describes two studies."""
    lock(study.review)
    check_linkable(report)
    check_has_own_reports(study)
    if not study.reports.contains(report):
        study.reports.add(report)
        record(study.review, by, f"linked a report to {study}", about=study, after=str(report))


@transaction.atomic
def unlink_report(study: Study, report: Report, *, by: User) -> None:
    lock(study.review)
    if only_here(study).filter(pk=report.pk).exists():
        raise Refused(
            "Screening included this report, so it needs a study. Split it off, link it to another study, "
            "or change its outcome in screening."
        )
    if study.reports.contains(report):
        study.reports.remove(report)
        record(study.review, by, f"unlinked a report from {study}", about=study, after=str(report))


@transaction.atomic
def edit_study(study: Study, *, seen: Mapping[str, Any], wanted: Mapping[str, Any], by: User) -> None:
    lock(study.review)
    label = tidy(wanted["label"])
    _check_label(study.review, label, study=study)
    edit(study, seen=seen, wanted={"label": label}, review=study.review, by=by, called=study.label, about=study)


@transaction.atomic
def edit_report(study: Study, report: Report, *, seen: Mapping[str, Any], wanted: Mapping[str, Any], by: User) -> None:
    lock(study.review)
    if wanted["doi"].lower() != report.doi.lower():
        _check_doi(study.review, wanted["doi"])
        _check_not_held_back(study.review, wanted["doi"])
    edit(report, seen=seen, wanted=wanted, review=study.review, by=by, called=f"a report of {study}", about=study)


def preview(review: Review, lines: Sequence[Line]) -> list[Placement]:
    studies = review.studies.prefetch_related("reports")
    return place(lines, {study.label: [citation_of(report) for report in study.reports.all()] for study in studies})


@transaction.atomic
def add_lines(review: Review, lines: Sequence[Line], *, by: User) -> list[Placement]:
    """Store what `preview` shows. Doing it twice adds nothing more."""
    lock(review)
    placements = preview(review, lines)
    studies = {study.label: study for study in review.studies.all()}
    for placement in placements:
        line, label = placement.line, placement.label
        if placement.outcome == Outcome.NEW_STUDY:
            studies[label] = _create(review, label, by)
            if line.citation:
                _store(studies[label], Report(**asdict(line.citation)))
        elif placement.outcome == Outcome.FURTHER_REPORT and line.citation:
            add_report(studies[label], Report(**asdict(line.citation)), by=by)
        if line.other:
            record(review, by, f"pasted more about {label}", about=studies[label], after="\n".join(line.other))
    return placements
