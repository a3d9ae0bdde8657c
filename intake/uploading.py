"""An uploaded spreadsheet's way in. The worker reads it, forecasts what it would do, and at last stores it."""

import msgspec
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from consensus.definition import Form
from consensus.instrument import INSTRUMENTS
from consensus.versions import whole_forms
from intake.models import Upload
from intake.moving_on import move_imported_on
from intake.own_data import read_own_data
from intake.parcel import Parcel
from intake.reading.applying import apply
from intake.reading.book import read_book
from intake.reading.mapping import Mapping
from intake.reading.proposing import propose, revise
from intake.report import Report
from intake.storing import forecast, store
from references.readers.reading import Unreadable
from reviews.jobs import start_job
from reviews.models import Job, Review, User
from reviews.refusal import Refused
from reviews.stored_files import remove_on_commit


def forms_on_offer(review: Review) -> dict[str, Form]:
    """The review's own, and then those that an import would add to it."""
    own = whole_forms(review)
    others = sorted(INSTRUMENTS.values(), key=lambda each: not each.is_usual)  # The first that fits a header gets it.
    return own | {each.form.key: each.form for each in others if each.form.key not in own}


def mapping_of(upload: Upload) -> Mapping | None:
    return msgspec.json.decode(upload.mapping, type=Mapping) if upload.mapping else None


def report_of(upload: Upload) -> Report | None:
    return msgspec.json.decode(upload.report, type=Report) if upload.report else None


@transaction.atomic
def receive(review: Review, file: "File[bytes]", *, by: User, reviewer: User | None, submits: bool) -> Upload:
    upload = Upload(review=review, user=by, name=str(file.name)[-255:], reviewer=reviewer, submits=submits)
    upload.file.save(upload.key.hex, file)
    _preview_later(upload)
    return upload


def _open(upload: Upload, seen: str) -> None:
    """`seen` is the key of the job whose preview the person was looking at."""
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
    if upload.imported_at:
        raise Refused(f"{upload} has been imported already.")
    if upload.job is None or str(upload.job.key) != seen or upload.job.state in Job.UNFINISHED:
        raise Refused("The preview has changed since you opened this page. Look over it again.")


@transaction.atomic
def correct(upload: Upload, *, seen: str, mapping: Mapping | None, reviewer: User | None, submits: bool) -> None:
    _open(upload, seen)
    upload.mapping = _json(mapping) if mapping else ""
    upload.reviewer, upload.submits = reviewer, submits
    _preview_later(upload)


@transaction.atomic
def confirm(upload: Upload, *, seen: str) -> None:
    _open(upload, seen)
    if not upload.report:
        raise Refused(upload.obstacle or "There is no preview of this file yet.")
    upload.job = start_job(import_job, by=upload.user, review=upload.review, title="Importing", upload=upload.pk)
    upload.save()


@transaction.atomic
def discard(upload: Upload) -> None:
    _drop_file(upload)
    upload.delete()


def _drop_file(upload: Upload) -> None:
    remove_on_commit(upload.file)
    upload.file = ""


def _json(value: Mapping | Report) -> str:
    return msgspec.json.encode(value).decode()


def _preview_later(upload: Upload) -> None:
    upload.report = upload.obstacle = ""
    title = "Reading a spreadsheet"
    upload.job = start_job(preview_job, by=upload.user, review=upload.review, title=title, upload=upload.pk)
    upload.save()


def _parcel(upload: Upload) -> Parcel:
    """Leaves the mapping that it used in `upload`."""
    with upload.file.open("rb") as file:
        content = file.read()
    forms = forms_on_offer(upload.review)
    try:
        if parcel := read_own_data(upload.name, content, forms):
            return parcel
        book, corrected = read_book(upload.name, content), mapping_of(upload)
        mapping = revise(book, corrected, forms) if corrected else propose(book, forms)
        upload.mapping = _json(mapping)
        if mapping.open_questions:
            raise Refused("Answer the questions above, and you will see what the import would do.")
        return msgspec.structs.replace(apply(book, mapping, forms), name=upload.name)
    except Unreadable as error:
        raise Refused(str(error)) from error


def _still_there(pk: int) -> Upload:
    if upload := Upload.objects.filter(pk=pk).first():
        return upload
    raise Refused("The file was discarded.")


def preview_job(job: Job, upload: int) -> str:
    found, report, obstacle = _still_there(upload), "", ""
    try:
        parcel = _parcel(found)
        report = _json(forecast(found.review, parcel, by=job.user, reviewer=found.reviewer, submits=found.submits))
    except Refused as refusal:
        obstacle = str(refusal)
    Upload.objects.filter(pk=upload, job=job).update(mapping=found.mapping, report=report, obstacle=obstacle)
    return found.get_absolute_url()


def import_job(job: Job, upload: int) -> str:
    found = _still_there(upload)
    if found.imported_at:  # The job was cut short after it had stored the file.
        move_imported_on(found.review, by=job.user)
    else:
        parcel = _parcel(found)
        with transaction.atomic():
            report = store(found.review, parcel, by=job.user, reviewer=found.reviewer, submits=found.submits)
            _drop_file(found)
            if not Upload.objects.filter(pk=upload).update(report=_json(report), imported_at=timezone.now(), file=""):
                raise Refused("The file was discarded.")
    return found.get_absolute_url()
