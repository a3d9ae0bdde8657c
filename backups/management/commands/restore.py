from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from backups.restoring import restore
from reviews.commands import DatabaseCommand, open_database


class Command(DatabaseCommand):
    help = "Puts a backup into this installation, on SQLite or PostgreSQL. Stop the server first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `concord backup`, or automatically")
        parser.add_argument("--replace", action="store_true", help="replace the data here, after backing it up")
        parser.add_argument(
            "--replace-nul", action="store_true", help="store U+FFFD for each NUL character, which PostgreSQL refuses"
        )

    def prepare(self) -> None:
        """Restoring builds the tables itself."""
        open_database()

    def handle(self, *, file: Path, replace: bool, replace_nul: bool, **options: Any) -> None:
        restored = restore(file, replaces=replace, replaces_nul=replace_nul)
        for name in restored.manifest.missing_uploads:
            self.stderr.write(f"The upload {name} was already missing when the backup was made.")
        if restored.safety_backup:
            self.stdout.write(f"What was here before is in {restored.safety_backup}")
        self.stdout.write(f"Restored the backup of {restored.manifest.made_at:%Y-%m-%d %H:%M} UTC.")
