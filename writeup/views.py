from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from msgspec import structs

from consensus.agreed import agreed_data
from consensus.agreed_types import AgreedReview
from consensus.blinding import revealed_authors
from exports.html_writer import to_html
from exports.table import Table
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from writeup.catalogue import DATA, EXPORTS, PREVIEW_ROWS, Export, File, Format, own_file, review_file

PREVIEW_STUDIES = 12


@for_members
@require_safe
def tables(request: ReviewRequest, review: Review) -> HttpResponse:
    data = agreed_data(review)
    context = {
        "review": review,
        "is_empty": not _with_answers(data, None).studies,
        "has_studies": bool(data.studies),
        "left_out": _left_out(data, None),
        "previews": [_preview(export, data) for export in EXPORTS.values() if not export.read],
        "others": [export for export in EXPORTS.values() if export.read],
        "authors": revealed_authors(review),
        "own_formats": DATA.formats,
    }
    return render(request, "writeup/tables.html", context)


@for_members
@require_safe
def table(request: ReviewRequest, review: Review, name: str) -> HttpResponse:
    export = _export(name)
    data = (export.read_start or export.data)(review)
    context = {
        "review": review,
        "export": export,
        "tables": [(each, to_html(_first_rows(each))) for each in export.tables(data)],
        "preview_rows": PREVIEW_ROWS,
    }
    if not export.read:
        context |= {
            "is_empty": not _with_answers(data, export.forms).studies,
            "left_out": _left_out(data, export.forms),
        }
    return render(request, "writeup/table.html", context)


@for_members
@require_safe
def download(request: ReviewRequest, review: Review, name: str, extension: str) -> HttpResponse:
    export = _export(name)
    format = _format(export, extension)
    return _attachment(review_file(review, export, format), f"{review.slug}-{name}", format)


@for_members
@require_safe
def download_own(request: ReviewRequest, review: Review, author: int, extension: str) -> HttpResponse:
    person = get_object_or_404(revealed_authors(review), pk=author)
    format = _format(DATA, extension)
    name = f"{review.slug}-answers-{slugify(str(person), allow_unicode=True) or author}"
    return _attachment(own_file(review, person, format), name, format)


def _export(name: str) -> Export[Any]:
    if name not in EXPORTS:
        raise Http404
    return EXPORTS[name]


def _format(export: Export[Any], extension: str) -> Format:
    if format := export.format(extension):
        return format
    raise Http404


def _attachment(file: File, name: str, format: Format) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{format.extension}")}
    return HttpResponse(file.content, content_type=format.content_type, headers=headers)


def _left_out(data: AgreedReview, forms: list[str] | None) -> list[tuple[str, list[str]]]:
    return [(data.forms[key].title, names) for key in forms or data.forms if (names := data.left_out(key))]


def _with_answers(data: AgreedReview, forms: list[str] | None) -> AgreedReview:
    keys = set(forms or data.forms)
    studies = [study for study in data.studies if any(keys & each.forms.keys() for each in study.evaluations)]
    return structs.replace(data, studies=studies)


def _preview(export: Export[Any], data: AgreedReview) -> dict[str, object]:
    """The start of an export, so that the page stays small however large the review is."""
    answered = _with_answers(data, export.forms).studies
    found = export.tables(structs.replace(data, studies=answered[:PREVIEW_STUDIES]))
    return {
        "export": export,
        "studies": len(answered),
        "shown": min(len(answered), PREVIEW_STUDIES),
        "sheets": found if export.sheets else [],
        "html": "" if export.sheets else to_html(_with_marked_notes(found[0])),
    }


def _with_marked_notes(table: Table) -> Table:
    """A preview's other notes would describe its own few studies, and not the review."""
    return replace(table, notes=[note for note in table.notes if note.mark])


def _first_rows(table: Table) -> Table:
    """Of a tidy sheet, which can have thousands. The one that describes the export is shown whole."""
    return replace(table, rows=table.rows[:PREVIEW_ROWS]) if table.tidy and table.name != "about" else table
