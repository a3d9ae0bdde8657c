"""Times Concord on a scratch installation, and prints a Markdown table for each suite."""

import argparse
import signal
import sys
from importlib import import_module

from benchmarks.report import conditions, print_table
from benchmarks.scratch import scratch_installation
from benchmarks.sites import scratch_site

# Each is a package here, whose suite.py has `run(installation, scale)` and yields figures.
SUITES = (
    "review",
    "writeup",
    "analyses",
    "backups",
    "duplicates",
    "imports",
    "spreadsheets",
    "paper",
    "screening",
    "ranking",
    "pooling",
)
# Each of these has an installation to itself, and so is run alone.
TRIALS = ("failures", "load")


def main() -> None:
    parser = argparse.ArgumentParser(prog="script/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)} (default: all)")
    parser.add_argument("--scale", type=int, default=1, metavar="N", help="use N times the usual amount of data")
    trials = parser.add_argument_group(f"{' and '.join(TRIALS)}, suites that run alone and only when named")
    trials.add_argument("--team", action="store_true", help="use the team server's processes, not `concord serve`")
    trials.add_argument("--only", default="", metavar="TEXT", help="failures: the drills with this in their name")
    trials.add_argument("--pairs", type=int, metavar="N", help="load: pairs of reviewers (default: 5; with --team, 50)")
    trials.add_argument("--seconds", type=int, default=300, metavar="N", help="load: how long (default: %(default)s)")
    arguments = parser.parse_args()
    is_trial = not set(TRIALS).isdisjoint(arguments.suites)
    if (is_trial and arguments.suites[1:]) or (arguments.team and not is_trial):
        parser.error(f"{' and '.join(TRIALS)} each run alone, and only they take --team.")
    if unknown := [name for name in arguments.suites if name not in SUITES + TRIALS]:
        parser.error(f"there is no suite called “{unknown[0]}”. The suites are: {', '.join(SUITES + TRIALS)}.")
    if any(each is not None and each < 1 for each in (arguments.scale, arguments.pairs, arguments.seconds)):
        parser.error("--scale, --pairs and --seconds must be 1 or more.")

    # Leaving by an exception stops the server, and removes the scratch data.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    if is_trial:
        run_trial(arguments)
        return
    with scratch_installation() as installation:
        print(conditions(arguments.scale))
        for name in dict.fromkeys(arguments.suites or SUITES):
            print(f"\n### {name}\n", flush=True)
            print_table(import_module(f"benchmarks.{name}.suite").run(installation, arguments.scale))


def run_trial(arguments: argparse.Namespace) -> None:
    [name] = arguments.suites
    with scratch_site(is_team=arguments.team) as site:
        print(f"{conditions(arguments.scale)}\n\n### {name}\n", flush=True)
        run = import_module(f"benchmarks.{name}.suite").run
        if name == "load":
            pairs = arguments.pairs or (50 if arguments.team else 5)
            print_table(run(site, arguments.scale, pairs=pairs, seconds=arguments.seconds))
        else:
            run(site, arguments.scale, only=arguments.only)


main()
