"""Likely includes first, beside ASReview: how much is read, and what it costs."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from time import perf_counter, sleep
from typing import NamedTuple

from benchmarks.driving import SETTLING_SECONDS, command, resident_sizes, signed_in
from benchmarks.duplicates.suite import SHARED
from benchmarks.figures import Figure
from benchmarks.imports.uploading import import_file, wait_for_jobs
from benchmarks.peers import PeerUnavailable, peer_python
from benchmarks.ranking import asreview_lab
from benchmarks.screening.screener import Screener, paced
from reviews.setup import create_review
from screening.learning import ranked_cases
from screening.models import Plan
from screening.ranking.finished import Screened, read_screening
from screening.ranking.recall import read_to_find
from screening.rules import Ballot, Choice, Stage
from screening.voting import vote
from tests.cast import person
from tests.installation import Installation

SETS = SHARED / "data" / "screening"
RECORDS = 4871
VOTES, PAUSE = 40, 0.25
LONGEST_RANKING = 120  # Seconds.


class Costs(NamedTuple):
    seconds: float  # To the first ranking, from a server that has not ranked before.
    memory: float  # The peak meanwhile, of all of the server's processes together.
    votes: list[float]


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    if not SETS.is_dir():
        print("../shared, which holds the screened reviews, is absent, so this suite is skipped.")
        return
    try:
        python = peer_python(*asreview_lab.PEER)
    except PeerUnavailable as error:
        python = None
        print(f"The timing of ASReview is skipped. {error}\n")
    runs = _rows(SETS / "asreview-baseline.csv")
    sets = {name: read_screening(SETS / f"{name}.csv") for name in dict.fromkeys(run["set"] for run in runs)}
    yield from _shares_read(installation, sets, runs)

    records = [record for each in sets.values() for record in each][:RECORDS]
    path, included = installation.data / "records.csv", [each.included for each in records]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("title", "abstract"), *((each.title, each.abstract) for each in records)])
    ours, theirs = _concord(installation, path, records), _asreview(python, path, included) if python else None
    if theirs:
        yield from _figures("ASReview", theirs, None)
    yield from _figures("Concord", ours, theirs)


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def _shares_read(
    installation: Installation, sets: dict[str, list[Screened]], runs: list[dict[str, str]]
) -> Iterator[Figure]:
    """Each target is what ASReview read, from the same starting records."""
    output, shares = installation.data / "order.csv", []
    for name, records in sets.items():
        included, starts = {each.record_id: each.included for each in records}, [r for r in runs if r["set"] == name]
        for run in starts:
            start = ["--include", run["prior_included"], "--exclude", run["prior_excluded"]]
            command(installation, "simulate", str(SETS / f"{name}.csv"), *start, "--output", str(output))
            shares.append(100 * read_to_find([included[row["record_id"]] for row in _rows(output)]) / len(records))
        target = 100 * mean(float(run["frac_95"]) for run in starts)
        yield Figure(f"Read to find 95%: {name}", [mean(shares[-len(starts) :])], target, "%", decimals=1)
    target = 100 * mean(float(run["frac_95"]) for run in runs)
    yield Figure("Read to find 95%: mean", [mean(shares)], target, "%", decimals=1)


def _first_ranking(group: int, start: Callable[[], object], is_ready: Callable[[], object]) -> tuple[float, float]:
    began, peak = perf_counter(), 0.0
    start()
    while True:
        peak = max(peak, sum(resident_sizes(group)))
        if is_ready():
            return perf_counter() - began, peak
        if perf_counter() - began > LONGEST_RANKING:
            raise SystemExit("No ranking came.")
        sleep(0.05)


def _concord(installation: Installation, path: Path, records: list[Screened]) -> Costs:
    user, titles = person("Ranker"), {each.title for each in records if each.included}
    review = create_review(lead=user, title="Beside ASReview")
    with installation.serving() as server, signed_in(installation, user) as client:
        sleep(SETTLING_SECONDS)
        import_file(client, review, path)
        plan = Plan.of(review, Stage.ABSTRACTS)
        included = {case: title in titles for case, title in plan.cases.values_list("pk", "record__title")}
        for choice in (Choice.INCLUDE, Choice.EXCLUDE):
            case = next(case for case in included if included[case] == (choice is Choice.INCLUDE))
            vote(review, case, Ballot(choice), by=user)
        review.screening_plans.filter(pk=plan.pk).update(ranks=True)
        screener = Screener(client, plan, included.__getitem__)
        first = _first_ranking(server.pid, screener.turn, lambda: ranked_cases(plan, user))
        costs = Costs(*first, paced(screener.vote, times=VOTES, pause=PAUSE))
        wait_for_jobs()
    return costs


def _asreview(python: Path, path: Path, included: list[bool]) -> Costs:
    with asreview_lab.serving(python, path, included) as lab:
        sleep(SETTLING_SECONDS)
        lab.label(included.index(True))
        lab.label(included.index(False))
        first = _first_ranking(lab.group, lab.start_ranking, lab.fetch)
        return Costs(*first, paced(lab.vote, times=VOTES, pause=PAUSE))


def _figures(tool: str, costs: Costs, peer: Costs | None) -> Iterator[Figure]:
    name = f"{tool}, {RECORDS:,} records"
    yield Figure(f"{name}: first ranking", [costs.seconds], peer.seconds / 2 if peer else None, "s", decimals=1)
    yield Figure(f"{name}: peak memory, all processes", [costs.memory], peer.memory / 2 if peer else None, "MiB")
    yield Figure(f"{name}: a vote and the next record", costs.votes, None, decimals=1)
    if peer:
        ratio = median(peer.votes) / median(costs.votes)
        yield Figure("ASReview's median for that over Concord's", [ratio], 2, "×", at_least=True, decimals=1)
