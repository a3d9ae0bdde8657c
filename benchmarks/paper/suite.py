"""Showing the pages of a fictional paper that was just uploaded, in two columns of small type."""

import random
from collections.abc import Iterator
from time import perf_counter, sleep

from django.urls import reverse

from benchmarks.driving import SETTLING_SECONDS, signed_in
from benchmarks.figures import Figure
from benchmarks.imports.uploading import wait_for_jobs
from reviews.setup import create_review
from studies.adding import add_study
from tests.cast import person
from tests.installation import Installation
from tests.references.pdfs import BODY, column, pdf_of

TARGET_MS = 500
WIDTH = 1200  # Pixels, which is what the pane asks for on a wide or a dense screen.


def _paper(pages: int) -> bytes:
    chance, words = random.Random(1), BODY[0][1].split()

    def lines(left: int) -> list[object]:
        return list(column([(8, " ".join(chance.choices(words, k=12))) for _ in range(66)], left))

    return bytes(pdf_of([lines(30) + lines(310) for _ in range(pages)]))


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    user, pages = person("Reader"), 40 * scale
    review = create_review(lead=user, title="Fictional paper")
    study = add_study(review, label="Fictional 2020", reports=[], by=user)
    with installation.serving(), signed_in(installation, user) as client:
        sleep(SETTLING_SECONDS)
        client.post(reverse("consensus:upload_paper", args=[review.slug, study.pk]), files={"files": _paper(pages)})
        wait_for_jobs()
        document = review.documents.get()

        def fetch(name: str, *arguments: int) -> float:
            start = perf_counter()
            reply = client.get(reverse(f"references:pdf_{name}", args=[review.slug, document.pk, *arguments]))
            if reply.content.startswith(b"{"):
                raise SystemExit(f"The PDF was not shown: {reply.text}")
            return (perf_counter() - start) * 1000

        yield Figure(
            "Opening it: the page sizes and the first page", [fetch("sizes") + fetch("page", 1, WIDTH)], TARGET_MS
        )
        for name in ("never drawn before", "again"):
            samples = [fetch("page", number, WIDTH) for number in range(2, pages + 1)]
            yield Figure(f"Any other of its {pages} pages, {name}", samples, TARGET_MS)
            yield Figure("The slowest of those", [max(samples)], TARGET_MS)
        yield Figure("Its whole text, the first time", [fetch("words")], None)
        yield Figure("Its whole text, again", [fetch("words")], TARGET_MS)
