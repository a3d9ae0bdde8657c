from argparse import RawDescriptionHelpFormatter
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser, DjangoHelpFormatter

from exports.saving import Unwritable, save
from reviews.commands import DatabaseCommand
from reviews.models import Review, User
from reviews.refusal import Refused
from synthesis.wording import PREFIX
from writeup.analyses import analysis_exports
from writeup.archiving import archive_of
from writeup.catalogue import DATA, EXPORTS, check_suits, own_file
from writeup.checking import check
from writeup.deposit.packing import deposit_of
from writeup.export import ZIP, Export, File, Group, write
from writeup.material import AGREED, Material
from writeup.rating_exports import export_meant, probast_names
from writeup.snapshots import snapshot_called

ARCHIVE = Export(name="archive", title="All of these", summary="", group=Group.DATA, formats=(ZIP,))
DEPOSIT = replace(ARCHIVE, name="deposit", title="The whole review, for a data repository", is_live=True)
CHOICES = EXPORTS | probast_names(EXPORTS) | {each.name: each for each in (ARCHIVE, DEPOSIT)}


class _HelpFormatter(DjangoHelpFormatter, RawDescriptionHelpFormatter):
    pass


class Command(DatabaseCommand):
    help = "Writes one of a review's tables or figures."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("review", metavar="REVIEW", help="the review's short name, as in its address")
        parser.add_argument("table", metavar="TABLE", help="one of the tables below")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE", help="its extension picks the format")
        parser.add_argument("--reviewer", metavar="EMAIL", help="with data: this person's own revealed answers")
        parser.add_argument("--snapshot", metavar="NAME", help="make it from this snapshot, and not from today's data")
        parser.formatter_class = _HelpFormatter
        lines = [f"  {name:<33}{each.title} ({_extensions(each)})" for name, each in CHOICES.items()]
        lines.append(
            f"  {PREFIX + 'N':<33}A saved meta-analysis, N being the number in its address (.docx, .xlsx, .csv)"
        )
        lines.append(f"  {PREFIX + 'N-PART':<33}Its forest, input, script and so on. An unknown name lists them all")
        parser.epilog = "\n".join(["tables:", *lines])

    def handle(self, *, review: str, table: str, output: Path, **options: Any) -> None:
        reviewer, snapshot = options["reviewer"], options["snapshot"]
        export = _of_analysis(table, review, snapshot) if table.startswith(PREFIX) else CHOICES.get(table)
        if export is None:
            raise Refused(f"There is no table called “{table}”. The tables are: {', '.join(CHOICES)}.")
        format = export.format(output.suffix.removeprefix("."))
        if format is None:
            raise Refused(f"{table} cannot be written as “{output.name}”. End the name in {_extensions(export)}.")
        if reviewer is not None and export is not DATA:
            raise Refused("--reviewer works only with the table called data.")
        if snapshot is not None and (export.is_live or reviewer is not None):
            raise Refused("A snapshot holds agreed data, and neither votes nor one reviewer's own answers.")
        material = _material(review, snapshot)
        found = material.review
        if export.group is Group.BIAS:
            export = export_meant(table, CHOICES, material[AGREED].forms)
        check_suits(export, material)
        if reviewer is not None:
            file = own_file(found, _member(found, reviewer), format)
        elif export is ARCHIVE:
            file = archive_of(material)
        elif export is DEPOSIT:
            file = deposit_of(material)
        else:
            content, notes = write(export, material, format)
            gaps = map(
                str, check(export, material, [] if export.is_sparse or export.sheets else export.tables(material))
            )
            file = File(content, list(dict.fromkeys([*notes, *gaps])))
        try:
            save([file.content], output)
        except Unwritable as error:
            raise Refused(str(error)) from error
        for note in file.notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(f"Wrote {output}")


def _material(slug: str, snapshot: str | None) -> Material:
    review = _review(slug)
    return Material(review, None if snapshot is None else snapshot_called(review, snapshot))


def _of_analysis(name: str, slug: str, snapshot: str | None) -> Export:
    exports = {each.name: each for each in analysis_exports(_material(slug, snapshot))}
    if name in exports:
        return exports[name]
    if not exports:
        raise Refused(f"This {'review' if snapshot is None else 'snapshot'} has no saved analysis.")
    lines = [f"  {each.name}: {each.title} ({_extensions(each)})" for each in exports.values()]
    raise Refused("\n".join([f"There is no table called “{name}”. The saved analyses have:", *lines]))


def _extensions(export: Export) -> str:
    *others, last = (f".{format.extension}" for format in export.formats)
    return f"{', '.join(others)} or {last}" if others else last


def _review(slug: str) -> Review:
    if review := Review.objects.filter(slug__iexact=slug.strip()).first():
        if review.deleted_at:
            raise Refused(f"The review “{review.slug}” is deleted. Until it is erased, its leads' home page lists it.")
        return review
    known = ", ".join(Review.objects.filter(deleted_at=None).order_by("slug").values_list("slug", flat=True))
    raise Refused(
        f"There is no review called “{slug}”. " + (f"The reviews are: {known}." if known else "None exists yet.")
    )


def _member(review: Review, email: str) -> User:
    if member := review.members.filter(user__email__iexact=email.strip()).first():
        return member.user
    raise Refused(f"Nobody in this review's team has the address “{email}”.")
