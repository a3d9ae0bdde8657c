"""Runs in bib-dedupe's environment: `python run_bib_dedupe.py SET.csv RESULT.json`. Records go by their row."""

import json
import os
import sys
from pathlib import Path

import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep


def cpu_seconds() -> float:
    return sum(os.times()[:4])  # User and system, of this process and of its finished children.


def main() -> None:
    records = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False).drop(columns=["record_id", "group_id"])
    records = records.rename(columns={"authors": "author", "issue": "number"})
    records = records.assign(ID=records.index.astype(str), ENTRYTYPE="article")
    start = cpu_seconds()
    # One process, so that it is not charged for starting workers.
    matched = match(block(prep(records, verbosity_level=0, cpu=1), cpu=1), cpu=1)
    clusters = cluster(matched)
    seconds = cpu_seconds() - start
    groups = list(range(len(records)))
    for members in clusters:
        for member in members:
            groups[int(member)] = int(members[0])
    maybe = matched[matched["duplicate_label"] == "maybe"]
    doubts = [(int(first), int(second)) for first, second in zip(maybe["ID_1"], maybe["ID_2"], strict=True)]
    Path(sys.argv[2]).write_text(json.dumps({"seconds": seconds, "groups": groups, "doubts": doubts}))


if __name__ == "__main__":
    main()
