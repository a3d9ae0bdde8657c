import csv
import io
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.core.management.base import CommandParser
from threadpoolctl import threadpool_limits

from exports.csv_writer import guarded
from exports.saving import Unwritable, save
from references.readers.reading import Unreadable
from reviews.commands import DatabaseCommand
from screening.ranking.finished import Screened, read_screening
from screening.ranking.recall import read_to_find


class Command(BaseCommand):
    help = "Replays a finished screening with likely includes first, and writes record_id in reading order."
    requires_system_checks = []
    suppressed_base_arguments = DatabaseCommand.suppressed_base_arguments

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="with record_id, title, abstract and included")
        parser.add_argument("--include", required=True, metavar="ID", help="an included record to start from")
        parser.add_argument("--exclude", required=True, metavar="ID", help="an excluded record to start from")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE", help="ends in .csv")

    def handle(self, *, file: Path, include: str, exclude: str, output: Path, **options: Any) -> None:
        if output.suffix.lower() != ".csv":
            raise CommandError(f"The order cannot be written as “{output.name}”. End the name in .csv.")
        if output.resolve() == file.resolve():
            raise CommandError(f"{output} is the file to read. Choose another name for the output.")
        if not output.parent.is_dir():  # Said now, and not after a long replay.
            raise CommandError(f"{output} cannot be written: there is no folder {output.parent}.")
        records = _read(file)
        order = _replayed(records, [_start(records, include, "include"), _start(records, exclude, "exclude")])
        text = io.StringIO()
        csv.writer(text).writerows([["record_id"], *([guarded(each.record_id)] for each in order)])
        try:
            save([text.getvalue().encode()], output)
        except Unwritable as error:
            raise CommandError(error) from error
        included = [each.included for each in order]
        read = read_to_find(included)
        self.stdout.write(f"Wrote {len(order):,} records to {output}")
        self.stdout.write(f"95% of {sum(included):,} includes were in the first {read:,} ({read / len(order):.1%}).")


def _read(file: Path) -> list[Screened]:
    try:
        return read_screening(file)
    except Unreadable as error:
        raise CommandError(f"{file}: {error}") from error
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from error


def _start(records: list[Screened], record_id: str, option: str) -> int:
    row = next((at for at, each in enumerate(records) if each.record_id == record_id.strip()), None)
    if row is None:
        raise CommandError(f"--{option}: no record has the record_id “{record_id}”.")
    if records[row].included != (option == "include"):
        raise CommandError(f"--{option}: record “{record_id}” is not {option}d in this file. Name one that is.")
    return row


def _replayed(records: list[Screened], start: list[int]) -> list[Screened]:
    from screening.ranking.features import Features  # `concord --help` loads every command.
    from screening.ranking.ordering import replay
    from screening.ranking.terms import Text

    with threadpool_limits(1):  # As in the worker. More threads only wait for each other.
        features = Features(Text(each.title, each.abstract) for each in records)
        return [records[row] for row in replay(features, [each.included for each in records], start)]
