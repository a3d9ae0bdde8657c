"""Voting, and the screening pages, with 100,000 fictional records."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter, sleep

import httpx
from django.urls import reverse

from benchmarks.driving import SETTLING_SECONDS, peak_size, signed_in
from benchmarks.figures import Figure, timed
from benchmarks.imports.uploading import wait_for_jobs
from benchmarks.screening.building import add_records, is_included, settle, vote_on
from benchmarks.screening.screener import Screener, paced
from reviews.models import Role
from reviews.setup import create_review
from screening.models import Case, Plan
from screening.outcomes import reseat
from tests.cast import person
from tests.installation import Installation

VOTE_MS = 30
PAGE_MS = 300


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    size, people = 100_000 * scale, [person("Screener"), person("Partner")]
    review = create_review(lead=people[0], title=f"Fictional screening of {size}")
    review.members.create(user=people[1], role=Role.REVIEWER)
    plan = add_records(review, people[0], size)
    half = list(plan.cases.order_by("pk").values_list("pk", flat=True)[: size // 2])
    print(f"{size:,} records. Each row of votes is the time to store one and get the next record.\n")
    with (
        installation.serving() as server,
        signed_in(installation, people[0]) as lead,
        signed_in(installation, people[1]) as partner,
    ):
        sleep(SETTLING_SECONDS)
        yield from _votes("Any two", lead, plan)
        vote_on(plan, people[0], half)
        yield from _votes(f"Any two, {len(half):,} votes ahead", lead, plan)
        yield from _votes(f"Any two, {len(half):,} votes behind", partner, plan)
        yield from _pages("one ahead", lead, plan)
        vote_on(plan, people[1], half)
        settle(half)
        yield from _pages("half settled", lead, plan)
        plan.scheme, plan.teams, plan.dealt = Plan.Scheme.PAIRS, [[[each.pk for each in people], 1]], []
        plan.save()
        reseat(plan, list(plan.cases.filter(state=Case.State.OPEN).values_list("pk", flat=True)))
        yield from _votes("Fixed pairs", lead, plan)
        yield Figure("Peak memory of any process", [peak_size(server.pid)], 1536 * scale, "MiB")


def _votes(name: str, client: httpx.Client, plan: Plan) -> Iterator[Figure]:
    screener = Screener(client, plan, is_included)
    for plan.ranks in (False, True):
        plan.save(update_fields=["ranks"])
        plan.rankings.all().delete()
        start = perf_counter()
        screener.turn()
        wait_for_jobs()
        if plan.ranks:
            yield Figure(f"{name}: learning an order", [perf_counter() - start], None, "s", decimals=1)
        yield Figure(name + ", ranked" * plan.ranks, paced(screener.vote, times=100, pause=0.01), VOTE_MS, decimals=1)
        wait_for_jobs()


def _pages(state: str, client: httpx.Client, plan: Plan) -> Iterator[Figure]:
    slug = plan.review.slug
    records = reverse("screening:records", args=[slug, plan.stage])
    pages = {
        "Overview": reverse("screening:overview", args=[slug]),
        "Screening page": reverse("screening:screen", args=[slug, plan.stage]),
        "Records": records,
        "Your votes": f"{records}?view=mine",
        "Conflicts": reverse("screening:conflicts", args=[slug]),
        "Includes found": reverse("screening:discovery", args=[slug]),
    }
    for name, url in pages.items():
        yield timed(f"{name}, {state}", PAGE_MS, partial(client.get, url))
