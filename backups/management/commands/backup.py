from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from backups.making import make_backup
from backups.schema import applied_migrations
from reviews.commands import DatabaseCommand, open_database, prepare_database


class Command(DatabaseCommand):
    help = "Writes the whole installation, uploads included, to one file. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as concord-backup.zip")

    def prepare(self) -> None:
        """An older database is backed up as it is: its server may still be running."""
        open_database()
        if not applied_migrations():
            prepare_database()

    def handle(self, *, file: Path, **options: Any) -> None:
        for name in make_backup(file).missing_uploads:
            self.stderr.write(f"The upload {name} is missing from this installation, and so from the backup.")
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 10**6:,.1f} MB)")
