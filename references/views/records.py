"""Browsing a review's records, downloading a selection, and one record with its duplicates."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from references import merging
from references.browsing import FilterForm, as_file, entries_of
from references.counts import record_counts
from references.differences import compare_entries
from references.groups import members_of
from references.models import Record
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.history import events_of
from reviews.models import Review
from reviews.posting import as_id
from reviews.refusal import Refused

RECORDS_A_PAGE = 50
VIEWS = {"kept": "Kept", "merged": "Kept, with duplicates", "removed": "Removed as duplicates"}


def _in_view(review: Review, view: str) -> QuerySet[Record]:
    records = Record.objects.of(review)
    if view == "merged":
        return Record.objects.filter(pk__in=records.duplicates().values("duplicate_of"))
    return records.duplicates() if view == "removed" else records.kept()


def _ids(records: QuerySet[Record]) -> list[int]:
    return sorted(records.values_list("pk", flat=True))


def _ticked(query: QueryDict) -> list[int]:
    return [pk for pk in map(as_id, query.getlist("record")) if pk]


def listing(request: ReviewRequest, records: QuerySet[Record]) -> dict[str, Any]:
    """A page of those that pass the filters. Words are looked for once, and only the page's records are loaded."""
    form = FilterForm(request.GET, review=request.member.review)
    page: Any = Paginator(_ids(form.narrow(records)), RECORDS_A_PAGE).get_page(request.GET.get("page"))
    shown = Record.objects.filter(pk__in=page.object_list).select_related("search").defer("search__preview")
    twins = members_of(page.object_list).duplicates().values_list("duplicate_of").annotate(Count("pk")).order_by()
    counts = dict(twins)
    return {"form": form, "page": page, "rows": [(each, counts.get(each.pk)) for each in shown.order_by("pk")]}


def selection(request: ReviewRequest, records: QuerySet[Record]) -> list[int]:
    """Those that are ticked or, with none ticked, all that pass the filters."""
    if ticked := _ticked(request.GET):
        return _ids(records.filter(pk__in=ticked))
    return _ids(FilterForm(request.GET, review=request.member.review).narrow(records))


@for_members
@require_safe
def records(request: ReviewRequest, review: Review) -> HttpResponse:
    view = request.GET.get("view", "kept")
    context = {"review": review, "counts": record_counts(review), "views": VIEWS, "view": view}
    return render(request, "references/records.html", context | listing(request, _in_view(review, view)))


@for_members
@require_safe
def download(request: ReviewRequest, review: Review) -> HttpResponseBase:
    chosen = selection(request, _in_view(review, request.GET.get("view", "")))
    return as_file(entries_of(chosen), f"{review.slug}-records", request.GET.get("format", ""))


@for_members
@require_safe
def record(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    found = get_object_or_404(Record.objects.of(review), pk=pk)
    members = members_of([found.kept_id]).select_related("search", "merged_by").defer("search__preview")
    kept, *duplicates = sorted(members, key=lambda each: (each.pk != found.kept_id, each.pk))
    page = Paginator(duplicates, 20).get_page(request.GET.get("page"))
    context = {
        "review": review,
        "record": kept,
        "asked_for": found,
        "taken": [str(Record._meta.get_field(name).verbose_name) for name in kept.own or {}],  # type: ignore[union-attr]
        "page": page,
        "duplicates": [((kept, each), compare_entries(kept.original, each.original)) for each in page],
        "cases": kept.cases.filter(is_active=True).select_related("plan"),
        "events": events_of(review, kept)[:20],
    }
    return render(request, "references/record.html", context)


@for_workers
@require_POST
def merge(request: ReviewRequest, review: Review) -> HttpResponse:
    kept, *others = merging.merge(review, _ticked(request.POST), by=request.user)
    messages.success(request, f"Merged {len(others) + 1} records. You can separate them again below.")
    return HttpResponseClientRedirect(kept.get_absolute_url()) if request.htmx else redirect(kept)


@for_workers
@require_POST
def separate(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    duplicate = get_object_or_404(Record.objects.of(review), pk=pk)
    if duplicate.duplicate_of is None:
        raise Refused(f"Record {pk} is not merged into another.")
    kept = duplicate.duplicate_of
    merging.separate(review, duplicate, by=request.user)
    messages.success(request, f"Record {pk} stands alone again.")
    return redirect(kept)
