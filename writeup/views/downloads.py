"""The write-up's files, singly or as one archive."""

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from consensus.blinding import revealed_authors
from reviews.access import ReviewRequest, for_leads, for_members
from reviews.jobs import start_job
from reviews.models import Job, Review
from writeup.archiving import archive_job
from writeup.catalogue import DATA, own_file
from writeup.export import File, Format, write
from writeup.models import Archive, Snapshot
from writeup.views.finding import find_export, find_format, find_material


def _name(review: Review, snapshot: Snapshot | None, what: str) -> str:
    return "-".join(filter(None, [review.slug, what, slugify(snapshot.name, allow_unicode=True) if snapshot else ""]))


def _attachment(file: File, name: str, format: Format) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{format.extension}")}
    return HttpResponse(file.content, content_type=format.content_type, headers=headers)


@for_members
@require_safe
def download(request: ReviewRequest, review: Review, name: str, extension: str) -> HttpResponse:
    material = find_material(request)
    export = find_export(material, name)
    format = find_format(export, extension)
    return _attachment(write(export, material, format), _name(review, material.snapshot, name), format)


@for_members
@require_safe
def download_own(request: ReviewRequest, review: Review, author: int, extension: str) -> HttpResponse:
    person = get_object_or_404(revealed_authors(review), pk=author)
    format = find_format(DATA, extension)
    name = f"{review.slug}-answers-{slugify(str(person), allow_unicode=True) or author}"
    return _attachment(own_file(review, person, format), name, format)


@for_members
@require_POST
def make_archive(request: ReviewRequest, review: Review) -> HttpResponse:
    snapshot = find_material(request).snapshot
    return _start(request, "Making the archive", snapshot=snapshot.pk if snapshot else None)


@for_leads
@require_POST
def make_deposit(request: ReviewRequest, review: Review) -> HttpResponse:
    return _start(request, "Making the deposit", snapshot=None, kind=Archive.Kind.DEPOSIT.value)


def _start(request: ReviewRequest, title: str, **arguments: object) -> HttpResponse:
    review = request.member.review
    running = request.user.jobs.filter(review=review, title=title, state__in=Job.UNFINISHED)
    job = next((each for each in running if each.arguments == arguments), None)
    return redirect(job or start_job(archive_job, by=request.user, review=review, title=title, **arguments))


@for_members
@require_safe
def archive(request: ReviewRequest, review: Review, pk: int) -> FileResponse:
    found = get_object_or_404(review.archives, user=request.user, pk=pk)
    if found.kind == Archive.Kind.DEPOSIT and not request.member.is_lead:
        raise PermissionDenied("Only a lead of this review can download its deposit.")
    name = _name(review, found.snapshot, found.kind)
    return FileResponse(found.file.open(), as_attachment=True, filename=f"{name}.zip")
