"""Backups that earlier versions made. Never make one again: a failure here means that people's backups stop opening."""

import csv
import hashlib
import io
from pathlib import Path

import pytest

from backups.archive import FORMAT
from backups.restoring import restore
from consensus.models import Sheet
from references.models import Document
from reviews.models import Review
from tests.backups.sample import tables

STORED = Path(__file__).parent / "stored"


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode(), newline="")))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_backup_gives_its_tables_history_blind_sheets_and_pdf(alone, tmp_path, version):
    folder = STORED / f"format-{version}"
    restore(folder / "backup.zip")
    for name, content in tables(tmp_path).items():
        stored = rows_of((folder / f"{name}.csv").read_bytes())
        # A table may gain columns, but only after those that it had.
        width = len(stored[0]) if name == "data" else None
        assert [row[:width] for row in rows_of(content)] == stored, name
    history = Review.objects.get().events.order_by("pk")
    assert [f"{each.at.isoformat()} {each}" for each in history] == (folder / "history.txt").read_text(
        "utf-8"
    ).splitlines()
    assert Sheet.objects.filter(revealed_at=None, rows__answers__isnull=False).exists()
    document = Document.objects.get()
    with document.file.open() as file:
        assert hashlib.sha256(file.read()).hexdigest() == document.digest
