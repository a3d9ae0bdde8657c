"""The whole write-up as one zip file, and the job that makes either that or a deposit."""

import io
import zipfile

from django.core.files.base import ContentFile
from django.urls import reverse

from reviews.models import Job, Review
from reviews.refusal import Refused
from writeup.catalogue import exports_of
from writeup.checking import check_all
from writeup.deposit.packing import deposit_of
from writeup.export import HTML, File, Progress, write
from writeup.material import Material
from writeup.models import Archive, Snapshot


def archive_of(material: Material, report: Progress = lambda *_: None) -> File:
    """A folder for each format, and README.txt with what each file is, what is incomplete, and the CSV files' notes."""
    exports, output = list(exports_of(material).values()), io.BytesIO()
    made_from = f"From the snapshot “{material.snapshot}”." if material.snapshot else ""
    gaps = list(map(str, check_all(material)))
    lines = [material.review.title, made_from, "", *gaps]
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, export in enumerate(exports):
            report(done, len(exports), f"{export.title}…")
            lines += ["", f"{export.name}: {export.title}. {export.summary}"]
            try:
                files = {each.extension: write(export, material, each) for each in export.formats if each is not HTML}
            except Refused as refusal:
                lines.append(f"  Left out. {refusal}")
                continue
            for extension, file in files.items():
                archive.writestr(f"{extension}/{export.name}.{extension}", file.content)
                lines += [f"  {note}" for note in file.notes]
        archive.writestr("README.txt", "\r\n".join(lines).encode("utf-8-sig"))
    return File(output.getvalue(), gaps)


MAKERS = {Archive.Kind.WRITE_UP: archive_of, Archive.Kind.DEPOSIT: deposit_of}


def archive_job(job: Job, snapshot: int | None, kind: str = Archive.Kind.WRITE_UP) -> str:
    review = Review.objects.get(jobs=job)
    frozen = Snapshot.objects.get(pk=snapshot) if snapshot else None
    archive = Archive(review=review, user=job.user, kind=kind, snapshot=frozen)
    made = MAKERS[Archive.Kind(kind)](Material(review, frozen), job.report)
    archive.file.save("", ContentFile(made.content))
    for earlier in review.archives.filter(user=job.user, kind=kind).exclude(pk=archive.pk):
        earlier.delete()
        earlier.file.delete(save=False)
    query, fragment = {"snapshot": snapshot} if snapshot else None, kind if kind == Archive.Kind.DEPOSIT else None
    return reverse("writeup:tables", args=[review.slug], query=query, fragment=fragment)
