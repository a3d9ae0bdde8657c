"""What can be exported, and in which formats. The pages and the command both come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from consensus.agreed import agreed_data, revealed_data
from consensus.agreed_types import AgreedReview
from consensus.blinding import revealed_authors
from exports.csv_writer import to_csv, to_csv_archive
from exports.html_writer import to_html
from exports.table import Table
from probast.definition import PROBAST
from references.browsing import CONTENT_TYPES
from references.entry import Entry
from references.writers import to_ris
from reviews.models import Review, User
from reviews.refusal import Refused
from screening import flow_boxes
from screening.flow import Flow
from screening.flow_counting import flow_of
from screening.flow_layout import layout
from writeup import decisions, risk_of_bias, set_aside, tidy_data

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Data = TypeVar("Data")
PREVIEW_ROWS = 8
_STYLES = ("site", "tables")


class Format(NamedTuple):
    extension: str
    label: str
    content_type: str


XLSX = Format("xlsx", "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
CSV = Format("csv", "CSV", "text/csv; charset=utf-8")
ZIP = Format("zip", "CSV sheets (zip)", "application/zip")
HTML = Format("html", "HTML", "text/html; charset=utf-8")
RIS = Format("ris", "RIS", CONTENT_TYPES["ris"])
FIGURES = (
    Format("svg", "SVG", "image/svg+xml"),
    Format("png", "PNG", "image/png"),
    Format("pdf", "PDF", "application/pdf"),
)


@dataclass(frozen=True)
class Export(Generic[Data]):
    name: str
    title: str
    summary: str
    formats: tuple[Format, ...]
    table: Callable[[Data], Table]  # All of it as one table, which is all that CSV can hold.
    sheets: Callable[[Data], list[Table]] | None = None  # For formats that hold several.
    forms: list[str] | None = None  # The forms whose agreed answers it reads, if not all.
    read: Callable[[Review], Data] | None = None  # What it is made from, if not the agreed answers.
    read_start: Callable[[Review], Data] | None = None  # For its page, if the whole would be slow.
    figure: Callable[[Data, "Figure"], None] | None = None
    entries: Callable[[Data], Iterable[Entry]] | None = None  # For RIS.

    def data(self, review: Review) -> Any:
        return self.read(review) if self.read else agreed_data(review, self.forms)

    def tables(self, data: Data) -> list[Table]:
        return self.sheets(data) if self.sheets else [self.table(data)]

    def format(self, extension: str) -> Format | None:
        return next((each for each in self.formats if each.extension == extension.lower()), None)


class File(NamedTuple):
    content: bytes
    notes: Sequence[str] = ()  # What a reader should know, and the format cannot hold.


def _data(reviewer: str = "") -> Export[AgreedReview]:
    return Export(
        "data",
        "All the data",
        "Every agreed answer in tidy sheets with a codebook, for pandas or R. The single CSV has a row an answer.",
        (XLSX, ZIP, CSV),
        lambda data: tidy_data.long_table(data, reviewer),
        lambda data: tidy_data.sheets(data, reviewer),
    )


def _paint_flow(flow: Flow, figure: "Figure") -> None:
    from exports.figures import paint

    paint(layout(flow), figure)


DATA = _data()
EXPORTS: dict[str, Export[Any]] = {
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
        Export(
            "prisma",
            "PRISMA 2020 flow diagram",
            "The diagram as a figure, or its counts as a table.",
            (*FIGURES, XLSX, CSV, HTML),
            flow_boxes.counts_table,
            read=flow_of,
            figure=_paint_flow,
        ),
        Export(
            "excluded-studies",
            "Excluded studies",
            "Each report that was excluded as a full text or during extraction, with the reason.",
            (XLSX, CSV, HTML),
            set_aside.excluded_table,
            read=set_aside.excluded,
        ),
        Export(
            "awaiting-classification",
            "Studies awaiting classification",
            "The reports that cannot be decided yet, and those of ongoing studies.",
            (XLSX, CSV, HTML),
            set_aside.awaiting_table,
            read=set_aside.awaiting,
        ),
        Export(
            "screening-decisions",
            "Screening decisions",
            "Every record, with its outcome at each stage and its revealed votes and notes.",
            (CSV, XLSX, RIS),
            decisions.table,
            read=decisions.decisions,
            read_start=partial(decisions.decisions, most=PREVIEW_ROWS),
            entries=decisions.entries,
        ),
    )
}


def review_file(review: Review, export: Export[Any], format: Format) -> File:
    return write(export, export.data(review), format)


def own_file(review: Review, author: User, format: Format) -> File:
    """One reviewer's own answers, in the shape of `data`."""
    if not revealed_authors(review).filter(pk=author.pk).exists():
        raise Refused(f"{author} has no revealed answers in this review. Answers stay blind until both have submitted.")
    return write(_data(str(author)), revealed_data(review, author), format)


def write(export: Export[Data], data: Data, format: Format) -> File:
    if export.figure and format in FIGURES:
        from exports.figures import to_figure_file

        return File(to_figure_file(partial(export.figure, data), format.extension, title=export.title))
    if export.entries and format is RIS:
        return File(b"".join(to_ris(export.entries(data))))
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
    styles = [Path(str(finders.find(f"concord/{name}.css"))).read_text("utf-8") for name in _STYLES]
    context = {"title": tables[0].title, "styles": styles, "tables": [(each.name, to_html(each)) for each in tables]}
    return render_to_string("writeup/file.html", context).encode()
