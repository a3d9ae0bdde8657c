"""The whole write-up as one zip file."""

import io
import zipfile
from collections.abc import Callable

from django.core.files.base import ContentFile
from django.urls import reverse

from reviews.models import Job, Review
from reviews.refusal import Refused
from writeup.catalogue import exports_of
from writeup.checking import check_all
from writeup.export import HTML, write
from writeup.material import Material
from writeup.models import Archive, Snapshot


def archive_of(material: Material, report: Callable[[int, int, str], None] = lambda *_: None) -> bytes:
    """A folder for each format, and README.txt with what each file is, what is incomplete, and the CSV files' notes."""
    exports, output = list(exports_of(material).values()), io.BytesIO()
    made_from = f"From the snapshot “{material.snapshot}”." if material.snapshot else ""
    lines = [material.review.title, made_from, "", *(map(str, check_all(material)))]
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
    return output.getvalue()


def archive_job(job: Job, snapshot: int | None) -> str:
    review = Review.objects.get(jobs=job)
    frozen = Snapshot.objects.get(pk=snapshot) if snapshot else None
    archive = Archive(review=review, user=job.user, snapshot=frozen)
    archive.file.save("", ContentFile(archive_of(Material(review, frozen), job.report)))
    for earlier in review.archives.filter(user=job.user).exclude(pk=archive.pk):
        earlier.delete()
        earlier.file.delete(save=False)
    return reverse("writeup:tables", args=[review.slug], query={"snapshot": snapshot} if snapshot else None)
