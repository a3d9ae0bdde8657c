"""Duplicate matching: beside bib-dedupe on the labelled sets, and alone on many fictional records."""

import json
import math
import subprocess
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from msgspec.structs import replace

from benchmarks.duplicates.corpus import corpus
from benchmarks.duplicates.scoring import SETS, Score, labelled_set, score, total
from benchmarks.figures import Figure
from benchmarks.peers import PeerUnavailable, peer_python
from references.entry import Entry
from references.matching.finding import find_duplicates
from references.matching.result import Matches
from tests.installation import Installation

SHARED = Path(__file__).parents[3] / "shared"
PEER = ("bib-dedupe", "bib-dedupe==0.11.0", "numpy==2.4.6", "pandas==3.1.2", "rapidfuzz==4.1.0")
MS_PER_RECORD = 0.12

Results = dict[str, tuple[Score, float]]  # For each set, with the CPU time in ms.


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    if SHARED.is_dir():
        yield from _side_by_side()
    else:
        print("../shared is absent, so the labelled sets and the comparison with bib-dedupe are skipped.\n")
    yield from _growth(scale)


def _side_by_side() -> Iterator[Figure]:
    ours: Results = {}
    theirs: Results = {}
    try:
        python = peer_python(*PEER)
    except PeerUnavailable as error:
        python = None
        print(f"The comparison with bib-dedupe is skipped. {error}\n")
    for name in SETS:
        entries, labels = labelled_set(SHARED, name)
        matches, ms = _timed(entries)
        ours[name] = score(labels, matches.groups, [doubt[:2] for doubt in matches.doubts]), ms
        if python:
            theirs[name] = _bib_dedupe(python, name, labels)
    _print_sets({"Concord": ours, "bib-dedupe": theirs})

    all_sets, ms = total(each for each, _ in ours.values()), sum(ms for _, ms in ours.values())
    yield Figure("Duplicates merged", [all_sets.found], math.ceil(0.99 * all_sets.removable), "", at_least=True)
    yield Figure("False merges", [all_sets.false_merges], 2, "")
    yield Figure("Duplicates found, with the doubts", [all_sets.with_doubts], 2295, "", at_least=True)
    yield Figure("Records in a doubt", [100 * all_sets.queued / all_sets.records], 5, "%", decimals=1)
    yield Figure("CPU time on the six sets", [ms], None)
    if theirs:
        peer_ms = sum(ms for _, ms in theirs.values())
        yield Figure("bib-dedupe's CPU time on them", [peer_ms], None)
        yield Figure("bib-dedupe's CPU time over Concord's", [peer_ms / ms], 20, "×", at_least=True)


def _timed(entries: Sequence[Entry]) -> tuple[Matches, float]:
    """Matching starts no other process."""
    start = process_time()
    matches = find_duplicates(entries)
    return matches, (process_time() - start) * 1000


def _bib_dedupe(python: Path, name: str, labels: list[str]) -> tuple[Score, float]:
    script, source = Path(__file__).with_name("run_bib_dedupe.py"), SHARED / "data" / "duplicates" / f"{name}.csv"
    with TemporaryDirectory() as folder:
        output = Path(folder) / "result.json"
        subprocess.run(
            [python, "-I", "-W", "ignore", script, source, output], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        result = json.loads(output.read_text())
    return score(labels, result["groups"], result["doubts"]), result["seconds"] * 1000


def _print_sets(tools: dict[str, Results]) -> None:
    print("| Set | Tool | Records | Removable | Found | False merges | With doubts | Doubts | In a doubt | CPU ms |")
    print("| --- | --- |" + " ---: |" * 8)
    for tool, results in tools.items():
        if results:
            summed = total(each for each, _ in results.values()), sum(ms for _, ms in results.values())
            for name, (counts, ms) in (results | {"All": summed}).items():
                print(f"| {name} | {tool} |", *(f"{value:,.0f} |" for value in (*counts, ms)))
    print()


def _growth(scale: int) -> Iterator[Figure]:
    small, large = 10_000 * scale, 100_000 * scale
    entries, _ = corpus(small)
    yield Figure(
        f"CPU time, {small:,} fictional records", [_timed(entries)[1] for _ in range(3)], small * MS_PER_RECORD
    )
    for field, name in (("title", "title"), ("authors", "list of authors"), ("doi", "DOI")):
        value = next(filter(None, (getattr(entry, field) for entry in entries)))
        crowd = [replace(entry, **{field: value}) for entry in entries]
        yield Figure(f"The same, all with one {name}", [_timed(crowd)[1]], None)
    entries, _ = corpus(large)
    yield Figure(f"CPU time, {large:,} fictional records", [_timed(entries)[1]], large * MS_PER_RECORD)
    tracemalloc.start()
    find_duplicates(entries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Figure("Memory allocated for that, above the records", [peak / 2**20], 300 * scale, "MiB")
