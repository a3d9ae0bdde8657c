"""The bivariate fit beside lme4's glmer, on the same fictional 2×2 tables."""

import math
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.figures import Figure, timed
from benchmarks.pooling.performance import SHARE
from synthesis.statistics.bivariate import NODES, fit
from tests.installation import Installation

SCRIPT = Path(__file__).with_suffix(".R")
RUNS = 15
TOLERANCE = 0.02  # In the log-likelihood. By default glmer finds each study's mode only roughly.


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    for k in (5, 50, 200 * scale):
        name, tables, path = f"Bivariate fit of {k} studies", _tables(k), installation.data.with_name(f"tables-{k}.csv")
        np.savetxt(path, tables, fmt="%d", delimiter=",", header="tp,fp,fn,tn", comments="")
        printed = subprocess.check_output(["Rscript", SCRIPT, path, str(RUNS)], text=True)
        theirs, *samples = map(float, printed.split())
        ours = fit(tables, nodes=1).log_likelihood
        if ours is None or not math.isclose(ours, theirs, abs_tol=TOLERANCE, rel_tol=1e-4):
            raise SystemExit(f"{name}: Concord's log-likelihood is {ours}, and glmer's {theirs}.")
        laplace, default = (timed(name, math.inf, partial(fit, tables, nodes)) for nodes in (1, NODES))
        glmer = Figure(f"{name}: glmer", samples, None, decimals=1)
        yield Figure(f"{name}: Concord, one node", laplace.samples, None, decimals=1)
        yield glmer
        yield Figure(f"{name}: share of R's median time", [laplace.median / glmer.median], SHARE, "", decimals=2)
        yield Figure(f"{name}: Concord, {NODES} nodes", default.samples, None, decimals=1)


def _tables(k: int) -> list[list[int]]:
    chance = np.random.default_rng(k)
    total = chance.integers([10, 50], [150, 900], size=(k, 2))
    correct = chance.binomial(total, expit(chance.multivariate_normal([1.7, 1.5], [[0.6, -0.2], [-0.2, 0.4]], k)))
    return [[tp, fp, fn, tn] for (tp, tn), (fn, fp) in zip(correct.tolist(), (total - correct).tolist(), strict=True)]
