import csv
from pathlib import Path

import pytest

from references.readers.files import read_file

MANIFEST = Path(__file__).parents[3] / "shared/data/exports/manifest.csv"
# Without the manifest there is one case, which the `shared` fixture skips.
EXPECTED = list(csv.DictReader(MANIFEST.read_text("utf-8").splitlines())) if MANIFEST.exists() else [{"file": "none"}]


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda row: row["file"])
def test_a_real_export_gives_its_counts_and_first_record(shared, expected):
    reading = read_file(shared / "data/exports" / expected["file"])

    first = reading.entries[0]
    assert reading.damage == []
    assert len(reading.entries) == int(expected["records"])
    for field in ("title", "abstract", "doi"):
        assert sum(bool(getattr(entry, field)) for entry in reading.entries) == int(expected[f"records_with_{field}"])
    assert (first.title, first.year) == (expected["first_title"], int(expected["first_year"]))
    assert first.authors.partition(",")[0] == expected["first_author_family"]
