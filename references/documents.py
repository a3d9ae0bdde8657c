"""Taking in PDFs, and giving each to its report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from references import page_cache
from references.citations import Citation
from references.models import Document, Report
from references.pdf_front import Front
from references.pdf_process import ask
from references.readers.reading import Unreadable
from references.storing import with_file
from reviews.history import record
from reviews.jobs import start_job
from reviews.locking import lock
from reviews.models import Job, Review, User
from reviews.refusal import Refused

MAX_PDF_BYTES = 100_000_000
_HEADER_WITHIN = 1024  # Bytes. Viewers allow this much before "%PDF-".


def fault_of(file: "File[Any]") -> str:
    """Why it cannot be taken in, if it cannot."""
    if file.size > MAX_PDF_BYTES:
        return f"{file.name} was left out: it is over the limit of {MAX_PDF_BYTES // 10**6} MB for a PDF."
    file.seek(0)
    start = file.read(_HEADER_WITHIN)
    if not start:
        return f"{file.name} was left out: it is empty. Download it again."
    if b"%PDF-" not in start:
        return f"{file.name} was left out: it is not a PDF. Open it, and save or print it as one."
    return ""


def upload(review: Review, files: Sequence["File[Any]"], *, report: Report | None = None, by: User) -> list[str]:
    """Has the worker read the new files and, given no `report`, match them. Returns messages for the person."""
    if not files:
        raise Refused("Choose at least one PDF.")
    faults = [fault_of(file) for file in files]
    documents = [
        with_file(Document(review=review, added_by=by), file)
        for file, fault in zip(files, faults, strict=True)
        if not fault
    ]
    notes, new = list(filter(None, faults)), []
    with transaction.atomic():
        lock(review)
        for document in documents:
            if twin := review.documents.filter(digest=document.digest).first():
                document.file.delete(save=False)
                notes += filter(None, [_repeat(twin, document, report, by)])
                continue
            document.save()
            new.append(document.pk)
            if report:
                place(document, report, by=by)
        _start_reading(review, review.documents.filter(pk__in=new), by)
    return notes


def _repeat(twin: Document, document: Document, report: Report | None, by: User) -> str:
    same = f"{document} is the same file as {twin}"
    if report and not twin.report:
        place(twin, report, by=by)
    elif report and not report.documents.filter(digest=twin.digest).exists():
        # One file can hold several reports, as a page of conference abstracts does.
        other = twin.report
        twin.pk, twin.report, twin.added_by, twin.added_at = None, None, by, document.added_at
        twin.save()
        place(twin, report, by=by)
        if not twin.is_read:
            _start_reading(twin.review, Document.objects.filter(pk=twin.pk), by)
        return f"{same}, which another report has too. Check that it belongs to both: {other}"
    elif twin.is_set_aside:
        Document.objects.filter(pk=twin.pk).update(is_set_aside=False)
        return f"{same}, which had been set aside. It is waiting for a report again."
    else:
        return f"{same}, which is already here."
    return ""


@transaction.atomic
def place(document: Document, report: Report | None, *, sets_aside: bool = False, by: User) -> None:
    """Give it to a report or, with none, take it back. Refused if it has moved since `document` was read."""
    lock(document.review)
    stored = Document.objects.filter(pk=document.pk, report=document.report)
    if report and report.documents.filter(digest=document.digest).exclude(pk=document.pk).exists():
        raise Refused("That report already has the same file.")
    changes: dict[str, Any] = {"report": report, "placed": Document.Placed.PERSON, "is_set_aside": sets_aside}
    if not stored.update(**changes):
        raise Refused(f"{document} has just been given to a report. Look at it again.")
    verb = "attached" if report else "set aside" if sets_aside else "took back"
    before, after = str(document.report or ""), str(report or "")
    record(document.review, by, f"{verb} the PDF {document}", about=document, before=before, after=after)


@transaction.atomic
def match_again(review: Review, *, by: User) -> None:
    """For files that came before their reports were sought."""
    lock(review)
    _start_reading(review, review.documents.waiting().exclude(pk__in=review.documents.busy()), by)


def _start_reading(review: Review, documents: QuerySet[Document], by: User) -> None:
    if documents.exists():
        job = start_job(read_job, by=by, review=review, title="Reading the PDFs")
        documents.update(job=job, is_read=False, problem="")


def read_job(job: Job) -> str:
    from references.pdf_matching import Matcher

    assert job.review
    reports = job.review.reports.values_list("pk", "authors", "year", "title", "journal", "doi")
    matcher = Matcher({row[0]: Citation(*row[1:]) for row in reports})
    documents = list(Document.objects.filter(job=job, is_read=False))
    for done, document in enumerate(documents):
        job.report(done, len(documents), f"Reading {document}…")
        stored = Document.objects.filter(pk=document.pk)
        try:
            front = msgspec.json.decode(ask("front", Path(document.file.path)), type=Front)
        except Unreadable as error:
            stored.update(is_read=True, problem=str(error))
            continue
        with suppress(Unreadable, page_cache.Busy):  # The viewer then opens sooner, or says why it cannot.
            page_cache.fetch(document, "sizes")
        match = matcher.match(replace(front, name=document.name))
        with transaction.atomic():
            lock(job.review)
            stored.update(is_read=True, problem="", is_scan=front.is_scan, suggestions=match.suggestions)
            stored.filter(placed="").update(report=match.report, placed=match.by)
    return reverse("screening:full_texts", args=[job.review.slug])
