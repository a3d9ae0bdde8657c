"""The list of everything in the write-up, and each part's own page."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from consensus.blinding import revealed_authors
from exports.html_writer import prose_to_html, to_html
from exports.table import Table
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from writeup.catalogue import DATA, exports_of
from writeup.checking import check, check_all
from writeup.material import AGREED, Material
from writeup.models import Archive
from writeup.selection import PREVIEW_ROWS
from writeup.views.finding import find_export, find_material


def _shared(material: Material) -> dict[str, Any]:
    snapshot = material.snapshot
    return {"review": material.review, "snapshot": snapshot, "query": f"?snapshot={snapshot.pk}" if snapshot else ""}


def _is_empty(material: Material, forms: Any) -> bool:
    studies = material[AGREED].studies
    holders = [parts for study in studies for parts in (study.forms, *(each.forms for each in study.evaluations))]
    return not any(key in parts for parts in holders for key in forms)


@for_members
@require_safe
def tables(request: ReviewRequest, review: Review) -> HttpResponse:
    material = find_material(request)
    exports = exports_of(material).values()
    own = review.archives.filter(user=request.user, snapshot=material.snapshot).order_by("pk")
    archives = {each.kind: each for each in own}
    context = {
        "is_empty": _is_empty(material, material[AGREED].forms),
        "gaps": check_all(material),
        "groups": [(group, list(each)) for group, each in groupby(exports, lambda each: each.group)],
        "snapshots": review.snapshots.defer("content").select_related("taken_by"),
        "archive": archives.get(Archive.Kind.WRITE_UP),
        "deposit": archives.get(Archive.Kind.DEPOSIT),
        "authors": [] if material.snapshot else revealed_authors(review),
        "own_formats": DATA.formats,
    }
    return render(request, "writeup/tables.html", _shared(material) | context)


@for_members
@require_safe
def table(request: ReviewRequest, review: Review, name: str) -> HttpResponse:
    material = find_material(request)
    export = find_export(material, name)
    found = [export.preview(material)] if export.preview else export.tables(material)
    context = {
        "export": export,
        "has_figure": export.figure is not None,  # A template would call the function.
        "is_cut": export.preview is not None,
        "is_empty": bool(export.forms or export.shows_any_form)
        and not export.prose
        and _is_empty(material, export.forms_among(material[AGREED].forms)),
        "gaps": check(export, material, found),
        "tables": [(each, to_html(_first_rows(each))) for each in found],
        "prose": export.prose and prose_to_html(export.prose(material)),
        "script": export.script and export.script(material),
        "preview_rows": PREVIEW_ROWS,
    }
    return render(request, "writeup/table.html", _shared(material) | context)


def _first_rows(table: Table) -> Table:
    """Of a tidy sheet, which can have thousands. The one that describes the export is shown whole."""
    return replace(table, rows=table.rows[:PREVIEW_ROWS]) if table.tidy and table.name != "about" else table
