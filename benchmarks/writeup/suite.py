"""Every table, figure and text of the large review: its page, each download, and the command."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import httpx
from django.urls import reverse

from benchmarks.driving import command, peak_size, signed_in
from benchmarks.figures import Figure
from benchmarks.imports.uploading import wait_for_jobs
from benchmarks.review.suite import large_review
from reviews.models import Review
from tests.installation import Installation
from writeup.catalogue import exports_of
from writeup.material import Material

EXPORT_MS, ARCHIVE_MS = 2000, 20_000
LOADING_LIBRARIES = (("picots", "docx"), ("picots", "xlsx"), ("prisma", "png"))


def _ms(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return (perf_counter() - start) * 1000


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    cast, _ = large_review(scale)
    review, target = cast.review, EXPORT_MS * scale
    with installation.serving() as server, signed_in(installation, cast.lead) as lead:

        def fetch(view: str, *arguments: object) -> float:
            return _ms(partial(lead.get, reverse(f"writeup:{view}", args=[review.slug, *arguments])))

        for name, extension in LOADING_LIBRARIES:
            yield Figure(f"The server's first .{extension} file", [fetch("download", name, extension)], target)
        yield Figure("The write-up's page", [fetch("tables")], target)
        for name, export in exports_of(Material(review)).items():
            times = {"its page": fetch("table", name)}
            times |= {f".{each.extension}": fetch("download", name, each.extension) for each in export.formats}
            slowest = max(times, key=times.__getitem__)
            yield Figure(f"`{name}`: page and downloads (slowest: {slowest})", list(times.values()), target)
            file = f"{name}.{export.formats[0].extension}"
            write = partial(command, installation, "export", review.slug, name, "--output", file)
            yield Figure(f"`{file}`: command", [_ms(write)], target)
        yield Figure("One reviewer's own answers as Excel", [fetch("download_own", cast.ann.pk, "xlsx")], target)
        yield Figure("The whole archive", [_ms(partial(_archive, lead, review))], ARCHIVE_MS * scale)
        take = partial(lead.post, reverse("writeup:take_snapshot", args=[review.slug]), data={"name": "Fictional"})
        yield Figure("Taking a snapshot", [_ms(take)], None)
        yield Figure("What has changed since", [fetch("changes", review.snapshots.get().pk)], None)
        yield Figure("Peak memory of any process", [peak_size(server.pid)], None, "MiB")


def _archive(client: httpx.Client, review: Review) -> None:
    client.post(reverse("writeup:make_archive", args=[review.slug]))
    wait_for_jobs()
    client.get(reverse("writeup:archive", args=[review.slug, review.archives.get().pk]))
