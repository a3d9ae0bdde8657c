"""What can be exported, and in which formats. The pages and the command both come here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from consensus.agreed import agreed_data, revealed_data
from consensus.agreed_types import AgreedReview
from consensus.blinding import revealed_authors
from exports.csv_writer import to_csv, to_csv_archive
from exports.html_writer import to_html
from exports.table import Table
from probast.definition import PROBAST
from reviews.models import Review, User
from reviews.refusal import Refused
from writeup import risk_of_bias, tidy_data


class Format(NamedTuple):
    extension: str
    label: str
    content_type: str


XLSX = Format("xlsx", "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
CSV = Format("csv", "CSV", "text/csv; charset=utf-8")
ZIP = Format("zip", "CSV sheets (zip)", "application/zip")
HTML = Format("html", "HTML", "text/html; charset=utf-8")


@dataclass(frozen=True)
class Export:
    name: str
    title: str
    summary: str
    formats: tuple[Format, ...]
    table: Callable[[AgreedReview], Table]  # All of it as one table, which is all that CSV can hold.
    sheets: Callable[[AgreedReview], list[Table]] | None = None  # For formats that hold several.
    forms: list[str] | None = None  # The forms that it reads, if not all.

    def tables(self, data: AgreedReview) -> list[Table]:
        return self.sheets(data) if self.sheets else [self.table(data)]

    def format(self, extension: str) -> Format | None:
        return next((each for each in self.formats if each.extension == extension.lower()), None)


class File(NamedTuple):
    content: bytes
    notes: Sequence[str] = ()  # What a reader should know, and the format cannot hold.


def _data(reviewer: str = "") -> Export:
    return Export(
        "data",
        "All the data",
        "Every agreed answer in tidy sheets with a codebook, for pandas or R. The single CSV has a row an answer.",
        (XLSX, ZIP, CSV),
        lambda data: tidy_data.long_table(data, reviewer),
        lambda data: tidy_data.sheets(data, reviewer),
    )


DATA = _data()
EXPORTS = {
    export.name: export
    for export in (
        Export(
            "risk-of-bias",
            "Risk of bias and applicability",
            "PROBAST’s domain and overall ratings, with a column for each evaluation.",
            (XLSX, CSV, HTML),
            risk_of_bias.summary,
            forms=[PROBAST.key],
        ),
        Export(
            "risk-of-bias-detailed",
            "Risk of bias in detail",
            "The same ratings, with the answer to every signalling question.",
            (XLSX, CSV, HTML),
            risk_of_bias.detailed,
            forms=[PROBAST.key],
        ),
        DATA,
    )
}


def agreed_file(review: Review, export: Export, format: Format) -> File:
    return write(export, agreed_data(review, export.forms), format)


def own_file(review: Review, author: User, format: Format) -> File:
    """One reviewer's own answers, in the shape of `data`."""
    if not revealed_authors(review).filter(pk=author.pk).exists():
        raise Refused(f"{author} has no revealed answers in this review. Answers stay blind until both have submitted.")
    return write(_data(str(author)), revealed_data(review, author), format)


def write(export: Export, data: AgreedReview, format: Format) -> File:
    if format is CSV:
        table = export.table(data)
        return File(to_csv(table), [text for text in (table.key, *(note.text for note in table.notes)) if text])
    tables = export.tables(data)
    if format is ZIP:
        return File(to_csv_archive(tables))
    if format is HTML:
        return File(_page(tables))
    from exports.excel_writer import to_excel

    return File(to_excel(tables))


def _page(tables: list[Table]) -> bytes:
    """A page that stands alone, and so carries its style sheets."""
    styles = [Path(str(finders.find(f"concord/{name}.css"))).read_text("utf-8") for name in ("site", "tables")]
    context = {"title": tables[0].title, "styles": styles, "tables": map(to_html, tables)}
    return render_to_string("writeup/file.html", context).encode()
