from json import dumps
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.core.management.base import CommandParser

from references.readers.reading import Unreadable
from reviews.commands import DatabaseCommand
from synthesis.management.headings import ACCURACY
from synthesis.management.printing import accuracy_lines, performance_lines
from synthesis.management.reports import accuracy_reports, performance_report
from synthesis.management.table import read_table
from synthesis.statistics.measures import Measure, Method


class Command(BaseCommand):
    help = "Pools a table of C-statistics, O:E ratios, calibration results or test accuracy by random effects."
    requires_system_checks = []
    suppressed_base_arguments = DatabaseCommand.suppressed_base_arguments

    def add_arguments(self, parser: CommandParser) -> None:
        measures = [*map(str, Measure), ACCURACY]
        parser.add_argument("file", type=Path, metavar="FILE", help="CSV or Excel, with a row for each study")
        parser.add_argument("--measure", required=True, type=str.lower, choices=measures, help="what to pool")
        parser.add_argument("--json", action="store_true", help="print JSON, not a table")
        parser.add_argument("--wald", action="store_true", help="Wald intervals, not Hartung-Knapp")

    def handle(self, *, file: Path, measure: str, json: bool, wald: bool, **options: Any) -> None:
        result: object
        try:
            table = read_table(file, measure)
            if measure == ACCURACY:
                result = reports = accuracy_reports(table)
                lines = accuracy_lines(reports)
            else:
                method = Method.WALD if wald else Method.HARTUNG_KNAPP
                result = report = performance_report(table, Measure(measure), method)
                lines = performance_lines(report)
        except Unreadable as error:
            raise CommandError(f"{file}: {error}") from error
        self.stdout.write(dumps(result, indent=2, allow_nan=False) if json else "\n".join(lines))
