"""One thing that can be exported, and writing it in each format."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from exports.csv_writer import to_csv, to_csv_archive
from exports.html_writer import prose_to_html, to_html
from exports.prose import Prose, to_text
from exports.table import Table
from references.browsing import CONTENT_TYPES
from references.entry import Entry
from references.writers import to_ris
from writeup.material import Material

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Format(NamedTuple):
    extension: str
    label: str
    content_type: str


DOCX = Format("docx", "Word", "application/vnd.openxmlformats-officedocument.wordprocessingml.document")
XLSX = Format("xlsx", "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
CSV = Format("csv", "CSV", "text/csv; charset=utf-8")
ZIP = Format("zip", "CSV sheets (zip)", "application/zip")
HTML = Format("html", "HTML", "text/html; charset=utf-8")
TXT = Format("txt", "Text", "text/plain; charset=utf-8")
R = Format("r", "R script", "text/plain; charset=utf-8")
RIS = Format("ris", "RIS", CONTENT_TYPES["ris"])
SVG, PNG, PDF = (
    Format("svg", "SVG", "image/svg+xml"),
    Format("png", "PNG", "image/png"),
    Format("pdf", "PDF", "application/pdf"),
)
TABLES, FIGURES, TEXTS = (DOCX, XLSX, CSV, HTML), (SVG, PNG, PDF), (DOCX, TXT, HTML)


class Group(StrEnum):
    METHODS = "Methods and agreement"
    SELECTION = "Search and selection"
    STUDIES = "Studies, models and performance"
    ACCURACY = "Test accuracy"
    ANALYSES = "Meta-analysis"
    BIAS = "Risk of bias"
    PREDICTORS = "Predictors"
    DATA = "Data"


@dataclass(frozen=True, kw_only=True)
class Export:
    name: str
    title: str
    summary: str
    group: Group
    formats: tuple[Format, ...] = TABLES
    table: Callable[[Material], Table] | None = None  # All of it as one table, which is all that CSV can hold.
    sheets: Callable[[Material], list[Table]] | None = None  # For formats that hold several.
    preview: Callable[[Material], Table] | None = None  # For its page, if the whole would be slow.
    figure: Callable[[Material, "Figure"], None] | None = None
    prose: Callable[[Material], Prose] | None = None
    entries: Callable[[Material], Iterable[Entry]] | None = None  # For RIS.
    script: Callable[[Material], str] | None = None  # For R.
    forms: Sequence[str] = ()  # The forms whose agreed answers it shows. It needs the first, if any.
    shows_any_form: bool = False  # It shows whichever forms a review uses.
    settings: str = ""  # The name of the view where a lead chooses its layout. It takes the slug and this name.
    is_sparse: bool = False  # An empty cell is no gap.
    optional: Sequence[str] = ()  # The names of the rows and columns in which one is no gap.
    shows_every_item: bool = False  # So any unanswered item is a gap.
    is_live: bool = False  # It reads the review itself, so a snapshot does not have it.

    def tables(self, material: Material) -> list[Table]:
        """Built once, however many formats they are written in."""
        if self.name not in material.tables:
            found = self.sheets(material) if self.sheets else [self.table(material)] if self.table else []
            material.tables[self.name] = found
        return material.tables[self.name]

    def suits(self, in_use: Collection[str]) -> bool:
        return not self.forms or self.forms[0] in in_use

    def forms_among(self, in_use: Collection[str]) -> list[str]:
        return [key for key in in_use if self.shows_any_form or key in self.forms]

    def format(self, extension: str) -> Format | None:
        return next((each for each in self.formats if each.extension == extension.lower()), None)


Progress = Callable[[int, int, str], None]  # As `Job.report`.


class File(NamedTuple):
    content: bytes
    notes: Sequence[str] = ()  # What a reader should know, and the format cannot hold.


def write(export: Export, material: Material, format: Format) -> File:
    """Each writer's library is loaded only when its format is asked for."""
    if export.figure and format in FIGURES:
        from exports.figures import to_figure_file

        return File(to_figure_file(partial(export.figure, material), format.extension, title=export.title))
    if export.entries and format is RIS:
        return File(b"".join(to_ris(export.entries(material))))
    if export.script and format is R:
        return File(export.script(material).encode())
    if export.prose:
        return File(_write_prose(export.prose(material), format))
    if export.table and format is CSV:
        table = export.table(material) if export.sheets else export.tables(material)[0]
        return File(to_csv(table), [text for text in (table.key, *(note.text for note in table.notes)) if text])
    return File(_write_tables(export.tables(material), format))


def _write_prose(prose: Prose, format: Format) -> bytes:
    if format is DOCX:
        from exports.word_writer import prose_to_word

        return prose_to_word(prose)
    return _page(prose.title, [("text", prose_to_html(prose))]) if format is HTML else to_text(prose)


def _write_tables(tables: list[Table], format: Format) -> bytes:
    if format is DOCX:
        from exports.word_writer import to_word

        return to_word(tables)
    if format is XLSX:
        from exports.excel_writer import to_excel

        return to_excel(tables)
    if format is ZIP:
        return to_csv_archive(tables)
    return _page(tables[0].title, [(each.name, to_html(each)) for each in tables])


def _page(title: str, parts: list[tuple[str, str]]) -> bytes:
    """A page that stands alone, and so carries its style sheets."""
    styles = [Path(str(finders.find(f"concord/{name}.css"))).read_text("utf-8") for name in ("site", "tables")]
    return render_to_string("writeup/file.html", {"title": title, "styles": styles, "tables": parts}).encode()
