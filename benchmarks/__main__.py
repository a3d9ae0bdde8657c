"""Times Concord on a scratch installation, and prints a Markdown table for each suite."""

import argparse
import signal
import sys
from importlib import import_module

from benchmarks.report import conditions, print_table
from benchmarks.scratch import scratch_installation

# Each is a package here, whose suite.py has `run(installation, scale)` and yields figures.
SUITES = ("review", "writeup", "duplicates", "imports", "screening", "ranking")


def main() -> None:
    parser = argparse.ArgumentParser(prog="script/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)} (default: all)")
    parser.add_argument("--scale", type=int, default=1, metavar="N", help="use N times the usual amount of data")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"there is no suite called “{unknown[0]}”. The suites are: {', '.join(SUITES)}.")
    if arguments.scale < 1:
        parser.error("--scale must be 1 or more.")

    # Leaving by an exception stops the server, and removes the scratch data.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    with scratch_installation() as installation:
        print(conditions(arguments.scale))
        for name in dict.fromkeys(arguments.suites or SUITES):
            print(f"\n### {name}\n", flush=True)
            print_table(import_module(f"benchmarks.{name}.suite").run(installation, arguments.scale))


main()
