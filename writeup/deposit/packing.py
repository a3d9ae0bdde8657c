"""One review as a zip of open formats, for a data repository."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from django.utils import timezone

from exports.csv_writer import to_csv
from exports.table import Plain, tidy_table
from exports.text import counted
from reviews.models import Review
from writeup.checking import check_all
from writeup.deposit import agreed, analyses, assessments, conduct, contacts, outlines, selection
from writeup.deposit.datapackage import Described, column_lines, resource_name, table_resources
from writeup.deposit.privacy import without_addresses
from writeup.export import File, Progress
from writeup.material import Material

WITHHELD = (
    "PDFs, the search files as they were exported, and the abstracts, keywords and notes of records. Publishers and "
    "databases hold rights in these. The reviewers' quotations from papers are included.",
    "Mail addresses. One in any text is replaced by [address removed]. The team's names are included.",
    "The names of the authors who were contacted, and the notes and replies in the contact log.",
    "Votes that were cast when no further vote was planned, and so never counted.",
)
CONVENTIONS = (
    "Start with agreed/, which holds the review's result. agreed/about.csv says how to read it.",
    "CSV files are UTF-8 with a byte-order mark, and have one header row. Times are in UTC.",
    "A file name in square brackets below is the table that an id refers to.",
    "Text that starts with =, +, - or @ has an apostrophe put before it, so that no spreadsheet runs it.",
    "datapackage.json describes the same columns for programs, as a Frictionless Data Package.",
    "No licence is stated here. The review's authors choose one when they deposit it.",
)


def deposit_of(material: Material, report: Progress = lambda *_: None) -> File:
    """Its notes say what is left out because it is blind or unfinished."""
    review, output, now = material.review, io.BytesIO(), timezone.now()
    # People go on working meanwhile. So a table is read before those that it refers to, which then have its ids.
    parts = {
        "The agreed data": agreed.tables(material),
        "Answers and decisions": assessments.tables(review),
        "Screening": selection.screening_tables(material),
        "Contact with authors": contacts.tables(material),
        "Studies": outlines.tables(review),
        "Records": selection.search_tables(review),
        "The protocol and history": conduct.tables(review),
    }
    tables: list[Described] = []
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        notes = [_blind(review), *map(str, check_all(material))]
        for done, (title, part) in enumerate(parts.items()):
            report(done, len(parts), f"{title}…")
            for table in part:
                archive.writestr(table.path, _csv(table))
                tables.insert(0, replace(table, rows=()))
        resources = table_resources(tables)
        for path, title, mediatype, content in (*_other_files(review), *analyses.files(material)):
            archive.writestr(path, content)
            resources.append({"name": resource_name(path), "path": path, "title": title, "mediatype": mediatype})
        package = {
            "profile": "data-package",
            "name": resource_name(review.slug),
            "title": without_addresses(review.title),
            "description": "The data of a systematic review, from Concord. README.txt says what is left out.",
            "created": now.isoformat(timespec="seconds"),
            "resources": resources,
        }
        archive.writestr("datapackage.json", json.dumps(package, ensure_ascii=False, indent=2))
        others = [f"{each['path']}: {each['title']}" for each in resources[len(tables) :]]
        archive.writestr("README.txt", _readme(review, now.date(), notes, tables, others))
    return File(output.getvalue(), notes)


def _blind(review: Review) -> str:
    sheets, votes = assessments.blind_sheet_count(review), selection.blind_vote_count(review)
    if not sheets and not votes:
        return "No sheet or vote is still blind."
    both = f"{counted(sheets, 'sheet')} of answers and {counted(votes, 'screening vote')}"
    return f"Still blind, and so left out whoever gave them: {both}."


def _csv(table: Described) -> bytes:
    rows: list[list[Plain]] = [
        [without_addresses(cell) if isinstance(cell, str) and "@" in cell else cell for cell in row]
        for row in table.rows
    ]
    return to_csv(tidy_table(table.name, table.title, [each.name for each in table.columns], rows))


def _other_files(review: Review) -> Iterator[tuple[str, str, str, bytes]]:
    title = "Every record for a reference manager, with its screening decisions as notes"
    yield "search/records.ris", title, "application/x-research-info-systems", selection.ris(review)
    for version in review.form_versions.order_by("key", "number"):
        path = f"forms/{version.key}-{version.number}.json"
        yield path, f"The definition of {version}", "application/json", version.definition.encode()


def _readme(review: Review, day: date, notes: list[str], tables: list[Described], others: list[str]) -> bytes:
    lines = [review.title, f"The data of this systematic review, as Concord held them on {day}."]
    lines += [f"Source of imported data: {review.source}"] if review.source else []
    for heading, items in {"WHAT IS UNFINISHED": notes, "ALWAYS LEFT OUT": WITHHELD, "READING IT": CONVENTIONS}.items():
        lines += ["", heading, *(f"- {item}" for item in items)]
    lines += ["", "FILES", *(f"{table.path}: {table.title}" for table in tables), *others, "", "COLUMNS"]
    for table in tables:
        lines += ["", table.path, *column_lines(table)]
    return without_addresses("\r\n".join(lines)).encode("utf-8-sig")
