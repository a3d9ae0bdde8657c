"""Many reviewers at once, at a human pace."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from time import perf_counter, sleep

import httpx

from benchmarks.driving import SETTLING_SECONDS
from benchmarks.figures import Figure
from benchmarks.load.reviewer import Reviewer, add_reviewers
from benchmarks.review.suite import large_review
from benchmarks.sites import Site

RECORDS = 10_000
PAUSE_SECONDS = (2, 8)
SUBMITTING_EVERY_SECONDS = 300
SAVE_MS = 100
MIX = {Reviewer.save: 50, Reviewer.vote: 30, Reviewer.open_a_page: 15, Reviewer.decide: 5}
ROWS = {
    Reviewer.save: ("Save an answer", SAVE_MS),
    Reviewer.vote: ("Vote, and get the next record", SAVE_MS),
    Reviewer.open_a_page: ("Open a page", None),
    Reviewer.decide: ("Settle a difference", None),
    Reviewer.submit: ("Submit a sheet", None),
}


def run(site: Site, scale: int, *, pairs: int, seconds: int) -> Iterator[Figure]:
    cast, _ = large_review(scale)
    reviewers = add_reviewers(site, cast, pairs=pairs, records=RECORDS * scale)
    print(f"{len(reviewers)} reviewers for {seconds} s, with {RECORDS * scale:,} records to screen.\n")
    times, errors = defaultdict(list), []

    def work(seed: int, reviewer: Reviewer) -> None:
        chance, began = Random(seed), perf_counter()
        submits_at = chance.uniform(0, SUBMITTING_EVERY_SECONDS)
        sleep(chance.uniform(0, PAUSE_SECONDS[1]))
        while (start := perf_counter()) - began < seconds:
            [action] = chance.choices(list(MIX), list(MIX.values()))
            if start - began > submits_at:
                action, submits_at = Reviewer.submit, float("inf")
            try:
                action(reviewer)
            except httpx.HTTPError as error:
                errors.append(f"{ROWS[action][0]}: {error!r}")
            else:
                times[action].append((perf_counter() - start) * 1000)
            sleep(chance.uniform(*PAUSE_SECONDS))

    with site.serving(), ThreadPoolExecutor(len(reviewers)) as pool:
        sleep(SETTLING_SECONDS)
        for reviewer in reviewers:  # Everyone has their work open before the clock starts.
            reviewer.open_a_page()
            reviewer.vote()
        list(pool.map(work, range(len(reviewers)), reviewers))
    yield from (Figure(name, times[action], target) for action, (name, target) in ROWS.items() if times[action])
    yield Figure(f"Errors, in {sum(map(len, times.values())) + len(errors):,} requests", [len(errors)], 0, "")
    lost, confirmed = sum(each.count_lost() for each in reviewers), sum(each.confirmed for each in reviewers)
    yield Figure(f"Lost, of {confirmed:,} confirmed writes", [lost], 0, "")
    if errors or lost:
        raise SystemExit("\n".join(errors[:10]) or "A confirmed write is missing.")
