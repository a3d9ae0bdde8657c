from argparse import RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser, DjangoHelpFormatter

from exports.saving import Unwritable, save
from reviews.commands import DatabaseCommand
from reviews.models import Review, User
from reviews.refusal import Refused
from writeup.catalogue import DATA, EXPORTS, Export, own_file, review_file


class _HelpFormatter(DjangoHelpFormatter, RawDescriptionHelpFormatter):
    pass


class Command(DatabaseCommand):
    help = "Writes one of a review's tables or figures."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("review", metavar="REVIEW", help="the review's short name, as in its address")
        parser.add_argument("table", metavar="TABLE", help="one of the tables below")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE", help="its extension picks the format")
        parser.add_argument("--reviewer", metavar="EMAIL", help="with data: this person's own revealed answers")
        parser.formatter_class = _HelpFormatter
        parser.epilog = "tables:\n" + "\n".join(
            f"  {export.name:<25}{export.title} ({_extensions(export)})" for export in EXPORTS.values()
        )

    def handle(self, *, review: str, table: str, output: Path, reviewer: str | None, **options: Any) -> None:
        export = EXPORTS.get(table)
        if export is None:
            raise Refused(f"There is no table called “{table}”. The tables are: {', '.join(EXPORTS)}.")
        format = export.format(output.suffix.removeprefix("."))
        if format is None:
            raise Refused(f"{table} cannot be written as “{output.name}”. End the name in {_extensions(export)}.")
        if reviewer is not None and export is not DATA:
            raise Refused("--reviewer works only with the table called data.")
        found = _review(review)
        if reviewer is None:
            file = review_file(found, export, format)
        else:
            file = own_file(found, _member(found, reviewer), format)
        try:
            save([file.content], output)
        except Unwritable as error:
            raise Refused(str(error)) from error
        for note in file.notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(f"Wrote {output}")


def _extensions(export: Export[Any]) -> str:
    *others, last = (f".{format.extension}" for format in export.formats)
    return f"{', '.join(others)} or {last}"


def _review(slug: str) -> Review:
    if review := Review.objects.filter(slug__iexact=slug.strip()).first():
        return review
    known = ", ".join(Review.objects.order_by("slug").values_list("slug", flat=True))
    raise Refused(
        f"There is no review called “{slug}”. " + (f"The reviews are: {known}." if known else "None exists yet.")
    )


def _member(review: Review, email: str) -> User:
    if member := review.members.filter(user__email__iexact=email.strip()).first():
        return member.user
    raise Refused(f"Nobody in this review's team has the address “{email}”.")
