"""Meta-analysis beside R. Each comparison first checks that both give the same result."""

import shutil
import subprocess
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.pooling import bivariate, performance
from tests.installation import Installation

_VERSIONS = (
    'cat(sprintf("R %s, metafor %s, lme4 %s", getRversion(), packageVersion("metafor"), packageVersion("lme4")))'
)


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    versions = shutil.which("Rscript") and subprocess.run(["Rscript", "-e", _VERSIONS], capture_output=True, text=True)
    if not versions or versions.returncode:
        print("Not run: it needs R with metafor and lme4 (on Debian, r-cran-metafor and r-cran-lme4).")
        return
    print(f"Beside {versions.stdout}.\n")
    yield from performance.run(installation, scale)
    yield from bivariate.run(installation, scale)
