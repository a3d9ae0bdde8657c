from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from backups.making import make_backup
from backups.schema import holds_data
from reviews.commands import DatabaseCommand, open_database
from reviews.refusal import Refused


class Command(DatabaseCommand):
    help = "Writes the whole installation, uploads included, to one file. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as concord-backup.zip")

    def prepare(self) -> None:
        """An older database is backed up as it is: its server may still be running."""
        open_database()

    def handle(self, *, file: Path, **options: Any) -> None:
        if not holds_data():  # As when a scheduled job lacks the server's settings, and would replace a good backup.
            raise Refused(
                f"The installation in {settings.DATA_DIR} has no account, so nothing was backed up. "
                "Check that CONCORD_DATA_DIR and CONCORD_DATABASE_URL are set as they are for the server."
            )
        for name in make_backup(file).missing_uploads:
            self.stderr.write(f"The upload {name} is missing from this installation, and so from the backup.")
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 10**6:,.1f} MB)")
