"""Pooling and leave-one-out beside metafor, on the same fictional calibration slopes."""

import math
import random
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.figures import Figure, timed
from synthesis.statistics.estimates import Estimate, Reported, derive
from synthesis.statistics.influence import leave_one_out
from synthesis.statistics.measures import Measure
from synthesis.statistics.pooling import pool
from tests.installation import Installation

SCRIPT = Path(__file__).with_name("metafor.R")
SHARE = 0.5  # Of R's time.
COMMAND_RUNS = 9
TOLERANCE = 1e-4  # metafor stops once τ² moves by less than 1e-5.


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    for k in (5, 25, 100 * scale):
        path = installation.data.with_name(f"slopes-{k}.csv")
        estimates = _slopes(k, path)
        yield from _in_process(f"Pooling {k} estimates", partial(_pool, estimates), path, "pool", 30)
        yield from _in_process(f"Leave-one-out of {k}", partial(_leave_one_out, estimates), path, "leave1out", 5)
    yield from _whole_command(installation, path)


def _slopes(k: int, path: Path) -> list[Estimate]:
    chance = random.Random(k)
    errors = [round(chance.uniform(0.04, 0.3), 4) for _ in range(k)]
    rows = [(round(chance.gauss(0.9, math.hypot(0.2, se)), 4), se) for se in errors]
    path.write_text("slope,slope_se\n" + "".join(f"{slope},{se}\n" for slope, se in rows))
    derived = (derive(Measure.SLOPE, Reported(value=slope, se=se)) for slope, se in rows)
    return [each for each in derived if isinstance(each, Estimate)]


def _pool(estimates: list[Estimate]) -> float:
    return pool(estimates, Measure.SLOPE).estimate


def _leave_one_out(estimates: list[Estimate]) -> float:
    return leave_one_out(estimates, Measure.SLOPE)[0].estimate


def _rscript(*arguments: str | Path) -> list[float]:
    printed = subprocess.run(["Rscript", SCRIPT, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout
    return list(map(float, printed.split()))


def _in_process(name: str, action: Callable[[], float], path: Path, task: str, runs: int) -> Iterator[Figure]:
    result, *samples = _rscript(path, task, str(runs))
    if not math.isclose(action(), result, abs_tol=TOLERANCE):
        raise SystemExit(f"{name}: Concord gives {action()}, and metafor {result}.")
    yield from _compared(name, list(timed(name, math.inf, action).samples), samples)


def _whole_command(installation: Installation, path: Path) -> Iterator[Figure]:
    """In turns, so that both meet the same load. The first run of each is not counted."""
    ours, theirs = [], []
    for _ in range(COMMAND_RUNS + 1):
        start = perf_counter()
        installation.run("pool", path, "--measure", "slope", "--json").check_returncode()
        middle = perf_counter()
        _rscript(path)
        ours.append(1000 * (middle - start))
        theirs.append(1000 * (perf_counter() - middle))
    yield from _compared("The whole command, with its start", ours[1:], theirs[1:])


def _compared(name: str, ours: list[float], theirs: list[float]) -> Iterator[Figure]:
    concord = Figure(f"{name}: Concord", ours, None, decimals=1)
    metafor = Figure(f"{name}: metafor", theirs, None, decimals=1)
    yield from (concord, metafor)
    yield Figure(f"{name}: share of R's median time", [concord.median / metafor.median], SHARE, "", decimals=2)
