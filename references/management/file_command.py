"""The base of the commands that read reference files and write one. They need no database."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.core.management.base import CommandParser

from exports.saving import Unwritable, save
from references.entry import Entry
from references.readers.files import read_file
from references.readers.reading import Reading, Unreadable
from reviews.commands import DatabaseCommand


class FileCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = DatabaseCommand.suppressed_base_arguments
    writers: dict[str, Callable[[list[Entry]], Iterable[bytes]]]  # By the output's extension.

    @property
    def extensions(self) -> str:
        return " or ".join(self.writers)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="an export, in any format")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE", help=f"ends in {self.extensions}")

    def handle(self, *, files: list[Path], output: Path, **options: Any) -> None:
        write = self.writers.get(output.suffix.lower())
        if write is None:
            raise CommandError(f"The records cannot be written as “{output.name}”. End the name in {self.extensions}.")
        if output.resolve() in (path.resolve() for path in files):
            raise CommandError(f"{output} is one of the files to read. Choose another name for the output.")
        readings = [(path, _read(path)) for path in files]
        entries = [entry for _, reading in readings for entry in reading.entries]
        _number(entries)
        try:
            save(write(entries), output)
        except Unwritable as error:
            raise CommandError(error) from error
        for warning in _warnings(readings):
            self.stderr.write(warning, style_func=str)
        self.stdout.write(f"Wrote {len(entries):,} record{'s' * (len(entries) != 1)} to {output}")


def _read(path: Path) -> Reading:
    try:
        reading = read_file(path)
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from error
    if reading.needs_mapping:
        headings = ", ".join(f"“{column.heading[:40]}”" for column in reading.columns[:12])
        raise CommandError(f"{path}: No column is headed “title”. Its headings are {headings}. Rename the right one.")
    return reading


def _number(entries: list[Entry]) -> None:
    taken = {entry.record_id for entry in entries}
    free = (number for number in map(str, count(1)) if number not in taken)
    for entry in entries:
        entry.record_id = entry.record_id or next(free)


def _warnings(readings: list[tuple[Path, Reading]]) -> Iterable[str]:
    uses: Counter[str] = Counter()
    for path, reading in readings:
        yield from (f"{path}: {damage}" for damage in reading.damage)
        identifiers = [entry.record_id for entry in reading.entries]
        uses.update(identifiers)
        if repeated := [identifier for identifier in dict.fromkeys(identifiers) if uses[identifier] > 1]:
            yield (
                f"{path}: {len(repeated):,} of its record_id values, such as “{repeated[0]}”, are repeated in it or "
                "in an earlier file. They were kept, so record_id is not unique in the output."
            )
