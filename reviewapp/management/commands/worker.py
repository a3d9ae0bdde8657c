from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from reviewapp.worker import work
from reviews.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Does long work for a team server. `serve` starts a worker of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--heartbeat", type=Path, metavar="FILE", help="a file to keep touching, for a health check"
        )

    def handle(self, *, heartbeat: Path | None, **options: Any) -> None:
        work(heartbeat)
