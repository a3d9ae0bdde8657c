"""Adding rows to a sheet's repeating sections, one at a time or from a pasted list."""

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from consensus import saving
from consensus.blinding import visible_answers
from consensus.definition import Item, Kind, Section
from consensus.forms.answers import NewRowForm, PasteForm, valid
from consensus.models import Sheet
from consensus.paging import Page
from consensus.parsing import Unreadable, parse
from consensus.rounds import frame_of
from consensus.storage import Versions, read
from consensus.values import RowId, given
from consensus.versions import current_forms
from consensus.views.controls import Controls, field_id
from consensus.views.finding import find_sheet
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.names import fold, split_names


def preset_item(section: Section) -> Item | None:
    """In a table of predictors, the choice that a pasted list can set for all its rows."""
    if not section.repeats or section.items[0].kind is not Kind.PREDICTOR:
        return None
    return next((item for item in section.items if item.kind is Kind.CHOICE and not item.when), None)


def suggested_names(viewer: User, review: Review) -> list[str]:
    """The review's vocabulary, and the names in this person's own open sheets."""
    keys = [key for form in current_forms(review).values() for key, i in form.items.items() if i.kind is Kind.PREDICTOR]
    own = Q(author=viewer, revealed_at=None, round__assignment__study__review=review)
    answers = visible_answers(viewer, own).filter(item__in=keys).order_by("version")
    latest = {(row, item): text for row, item, text in answers.values_list("row", "item", "text")}
    vocabulary = dict(review.predictors.filter(merged_into=None).values_list("key", "name"))
    names = {fold(name): name for name in latest.values() if name} | vocabulary
    return [names[key] for key in sorted(names)]


def controls_of(sheet: Sheet, viewer: User, evaluation: int, row: RowId) -> Controls:
    frame = frame_of(sheet.round, [evaluation])
    versions: Versions = {}
    part = read(viewer, sheet, [evaluation], versions).get(evaluation, {})
    if evaluation not in frame.evaluations or row not in part:
        raise Http404
    return Controls(frame, evaluation, part, versions)


@require_POST
@for_workers
def add_row(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet, form = find_sheet(request, review, pk), valid(NewRowForm(request.POST))
    evaluation = form.cleaned_data["evaluation"]
    section, slot = form.row.section, form.row.slot
    [row] = saving.add_rows(sheet, by=request.user, evaluation=evaluation, section=section, rows=[{}], slot=slot)
    controls = controls_of(sheet, request.user, evaluation, row)
    return render(request, "consensus/_entry.html", {"entry": controls.entry(row)})


@require_POST
@for_workers
def paste_rows(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet, form = find_sheet(request, review, pk), valid(PasteForm(request.POST))
    evaluation, section = form.cleaned_data["evaluation"], sheet.round.form_version.form.section.get(form.row.section)
    preset = preset_item(section) if section else None
    if section is None or preset is None:
        raise Refused("A list cannot be pasted into that section.")
    names, name_item = split_names(form.cleaned_data["names"]), section.items[0]
    if not names:
        raise Refused("Paste at least one name.")
    try:
        code = parse(preset, request.POST.get("preset", ""))
        rows = [{name_item.key: given(parse(name_item, name))} for name in names]
    except Unreadable as error:
        raise Refused(f"Nothing was added. Put one name on each line. {error}") from error
    rows = [row | {preset.key: given(code)} for row in rows] if code else rows
    before = read(request.user, sheet, [evaluation]).get(evaluation, {})
    saved = saving.add_rows(sheet, by=request.user, evaluation=evaluation, section=section.key, rows=rows)
    messages.success(request, f"Saved {len(rows)} {section.row_name}{'s' * (len(rows) > 1)}.")
    first = next((row for row in saved if row not in before), saved[0])
    return show_pasted(request, sheet, evaluation, section, first)


def show_pasted(request: ReviewRequest, sheet: Sheet, evaluation: int, section: Section, first: RowId) -> HttpResponse:
    url = f"{sheet.get_absolute_url()}{Page(evaluation, [section]).query}#{field_id(first, section.items[0].key)}"
    # Sending a browser to an address that differs only in its fragment would not load the new rows.
    return trigger_client_event(HttpResponseClientRefresh(), "pasted", {"url": url}) if request.htmx else redirect(url)
