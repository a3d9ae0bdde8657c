"""Figures as the Markdown that docs/performance.md holds."""

import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from django.db import connection

from benchmarks.figures import Figure

_ROW = "| {:<66} | {:>4} | {:>9} | {:>9} | {:>9} | {:<6} |"


def conditions(scale: int) -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    database = f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}"
    return (
        f"Scale {scale}. {_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, {database}. Load average at the start: {os.getloadavg()[0]:.1f}."
    )


def _processor() -> str:
    linux = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", linux.read_text()) if linux.exists() else None
    return named[1] if named else platform.machine()


def print_table(figures: Iterable[Figure]) -> None:
    """Each row as it is measured."""
    for position, figure in enumerate(figures):
        if not position:  # Only now, since a suite first says what data it built.
            print(_ROW.format("What", "Runs", "Median", "95th", "Target", "Result"))
            print(_ROW.format("-" * 66, "---:", *["--------:"] * 3, "------"))
        values = (figure.median, figure.p95, figure.target)
        amounts = ["" if value is None else f"{value:,.{figure.decimals}f} {figure.unit}".strip() for value in values]
        if figure.at_least:
            amounts[-1] = f"≥ {amounts[-1]}"
        result = {None: "", True: "met", False: "MISSED"}[figure.met]
        print(_ROW.format(figure.name, len(figure.samples), *amounts, result), flush=True)
