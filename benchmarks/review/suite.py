"""Extraction, appraisal and reconciliation, over HTTP."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count, cycle
from time import perf_counter

import httpx
from django.db import connection
from django.urls import reverse

from benchmarks.driving import resident_sizes, signed_in, starting_and_idling
from benchmarks.figures import Figure, timed
from benchmarks.review.building import SHAPES, Builder, OpenWork
from consensus.models import Answer, Round, Sheet
from consensus.paging import pages_of
from consensus.reconciling import comparison_of
from consensus.rounds import frame_of
from consensus.storage import Versions, read
from consensus.topics import Action, Gap
from consensus.views.controls import field_id
from reviews.models import Review
from studies.models import Evaluation
from tests.cast import Cast
from tests.installation import Installation

SAVE_MS, PAGE_MS = 25, 150
# The form, the item, and the two answers that it goes back and forth between.
SAVES = {
    "a CHARMS item": ("charms", "inclusion", ["Fictional adults in remission.", "Fictional adults who are well."]),
    "an item of a predictor row": ("charms", "effect_lower", ["0.21", "0.22"]),
    "a PROBAST answer": ("probast", "q4_1", ["probably_no", "no"]),
}


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    cast, open_work = large_review(scale)
    # At a larger size, daily work may take twice as long.
    slack = min(scale, 2)
    yield from starting_and_idling(installation)
    with (
        installation.serving() as server,
        signed_in(installation, cast.ann) as ann,
        signed_in(installation, cast.lead) as lead,
    ):
        for work in open_work:
            for name, (form, item, texts) in SAVES.items():
                yield timed(f"Save {name}, {work.name}", SAVE_MS * slack, _saver(ann, work.sheets[form], item, texts))
        for work in open_work:
            yield from _forms(ann, work, PAGE_MS * slack)
        yield from _lists(lead, ann, cast.review, open_work, PAGE_MS * slack)
        yield Figure("Memory after all this: the largest process", [max(resident_sizes(server.pid))], None, "MiB")


@cache
def large_review(scale: int) -> tuple[Cast, list[OpenWork]]:
    start, builder = perf_counter(), Builder()
    builder.add_studies(scale)
    open_work = [builder.add_open_work(shape) for shape in SHAPES]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # As autovacuum would have, in a review that grew over months.
    review = builder.cast.review
    answers = Answer.objects.filter(row__sheet__round__assignment__study__review=review)
    print(
        f"{review.studies.count():,} studies, {Evaluation.objects.filter(study__review=review).count():,} evaluations, "
        f"{answers.filter(row__sheet__kind=Sheet.Kind.AGREED).count():,} agreed answers and {answers.count():,} "
        f"answers in all, built in {perf_counter() - start:.0f} s.\n"
    )
    return builder.cast, open_work


def save_request(sheet: Sheet, item: str) -> tuple[str, dict[str, object]]:
    """The address and the fields that the page posts for this item, all but the answer."""
    versions: Versions = {}
    read(sheet.author, sheet, versions=versions)
    evaluation, row, _ = place = next(place for place in versions if place[2] == item)
    present = " ".join(field_id(row, each.key) for each in sheet.round.form_version.form.section[row.section].items)
    fixed = {"evaluation": evaluation, "section": row.section, "slot": row.slot, "item": item, "present": present}
    url = reverse("consensus:save", args=[sheet.round.assignment.study.review.slug, sheet.pk])
    return url, fixed | {"version": versions[place]}


def _saver(client: httpx.Client, sheet: Sheet, item: str, texts: list[str]) -> Callable[[], None]:
    """Saves a changed answer each time."""
    (url, fields), answers = save_request(sheet, item), cycle(texts)

    def save() -> None:
        fields["version"] = client.post(url, data=fields | {"text": next(answers)}).json()["version"]

    return save


def _forms(client: httpx.Client, work: OpenWork, target: float) -> Iterator[Figure]:
    for sheet in work.sheets.values():
        frame, content, url = frame_of(sheet.round), read(sheet.author, sheet), sheet.get_absolute_url()
        last = frame.evaluations.index(next(filter(None, frame.evaluations)))  # The study, then its first evaluation.
        pages = [page for each in frame.evaluations[: last + 1] for page in pages_of(frame, each, content[each])]
        sections = [timed(page.title, target, partial(client.get, url + page.query)) for page in pages]
        *others, slowest = sorted(sections, key=lambda figure: figure.median)
        name = f"{frame.form.title}, {work.name}"
        yield replace(slowest, name=f"{name}: the slowest section ({slowest.name})")
        samples = [sample for figure in others for sample in figure.samples]
        yield Figure(f"{name}: the other {len(others)} sections", samples, target)
    for round_ in work.rounds.values():
        round_.refresh_from_db()
        name, url = f"{round_.form_version.form.title}, {work.name}", round_.get_absolute_url()
        yield timed(f"Reconcile {name}: the page ({round_.with_pair:,} differences)", target, partial(client.get, url))
        yield timed(f"Reconcile {name}: a decision", target, _decider(client, round_))


def _decider(client: httpx.Client, round_: Round) -> Callable[[], object]:
    """Settles one difference each way in turn, so that the others stay open."""
    topic = next(each for each in comparison_of(round_).topics.values() if each.gap is Gap.ANSWER)
    url = reverse("consensus:decide", args=[round_.assignment.study.review.slug, round_.pk])
    steps = zip(cycle([Action.FIRST, Action.SECOND]), count())
    posts = ({"action": action, "topics": f"{topic.key}@{version}"} for action, version in steps)
    return lambda: client.post(url, data=next(posts), headers={"HX-Request": "true"})


def _lists(
    lead: httpx.Client, reviewer: httpx.Client, review: Review, open_work: list[OpenWork], target: float
) -> Iterator[Figure]:
    pages = {
        "Home page": (reviewer, reverse("home")),
        "Overview": (lead, review.get_absolute_url()),
        "My work": (reviewer, reverse("my_work", args=[review.slug])),
        "Studies": (lead, reverse("consensus:studies", args=[review.slug])),
    }
    for work in open_work:
        pages[f"Study page, {work.name}"] = (lead, work.rounds["charms"].assignment.study.get_absolute_url())
    for name, (client, url) in pages.items():
        yield timed(name, target, partial(client.get, url))
