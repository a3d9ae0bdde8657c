"""Saving answers as they are given, and giving many at once."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from consensus import saving
from consensus.definition import Item, Kind
from consensus.forms.answers import EvaluationForm, RowForm, SaveForm, posted_value, valid
from consensus.models import Sheet
from consensus.paging import pages_of
from consensus.parsing import Ambiguous, Unreadable, parse
from consensus.values import BLANK, REMOVED, RowId, Value, display, given
from consensus.views.controls import Controls, field_id
from consensus.views.finding import find_sheet
from consensus.views.rows import controls_of
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.refusal import Refused


def _row_update(controls: Controls, row: RowId, *, present: list[str], unfold: bool) -> dict[str, Any]:
    """What the page needs to bring itself up to date: the row's fields that it lacks, the messages, the progress."""
    entry = controls.entry(row)
    lacking = [each for each in (entry.controls if unfold else entry.in_view) if each.id not in present]
    pages = pages_of(controls.frame, controls.evaluation, controls.part)
    return {
        "asked": [control.id for control in entry.controls],
        "html": {each.id: render_to_string("consensus/_field.html", {"control": each}) for each in lacking},
        "notices": {
            key: render_to_string("consensus/_notices.html", {"notices": notices})
            for key, notices in controls.notices.items()
        },
        "pages": {page.key: {"done": page.done, "total": page.total, "status": page.status} for page in pages},
    }


def _as_json(value: Value) -> dict[str, str]:
    return {name: getattr(value, name) for name in ("state", "text", "note", "quote", "passages", "source")}


def _is_more_than_a_number(item: Item, data: QueryDict) -> bool:
    """Whether to read this as a printed estimate. One that is still being typed waits for its closing bracket."""
    typed = data.get("text", "").strip()
    if item.kind is not Kind.NUMBER or ("typing" in data and not typed.endswith((")", "]", "%"))):
        return False
    try:
        parse(item, typed)
    except Unreadable:
        return True
    return False


def _save_estimate(request: ReviewRequest, sheet: Sheet, item: Item, form: SaveForm) -> tuple[saving.Saved, str]:
    details = request.POST.copy()
    details["text"] = ""
    seen = re.findall(r"(\S+)@([0-9]{1,9})\b", request.POST.get("seen", ""))
    return saving.save_estimate(
        sheet,
        by=request.user,
        evaluation=form.cleaned_data["evaluation"],
        row=form.row,
        key=item.key,
        typed=request.POST["text"],
        details=posted_value(item, details),
        version=form.cleaned_data["version"],
        seen={key: int(version) for key, version in seen},
    )


def _beside(controls: Controls, row: RowId, item: Item) -> dict[str, Any]:
    """The answers that go with an estimate, by field. All are sent, so that a repeated save brings them too."""
    cells = controls.part.get(row, {})
    return {
        field_id(row, each.key): _as_json(cells[each.key])
        | {"version": controls.versions.get((controls.evaluation, row, each.key), 0)}
        for each in controls.frame.form.groups[item.key]
        if each.key != item.key and each.key in cells
    }


@require_POST
@for_workers
def save(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet, form = find_sheet(request, review, pk), valid(SaveForm(request.POST))
    evaluation, key, version = (form.cleaned_data[name] for name in ("evaluation", "item", "version"))
    item = sheet.round.form_version.form.items.get(key)
    if item is None and key != REMOVED:
        raise Refused("This form has no such item.")
    estimate, remark = item if item and _is_more_than_a_number(item, request.POST) else None, ""
    try:
        if estimate:
            value = given(request.POST["text"])
            saved, remark = _save_estimate(request, sheet, estimate, form)
            value = saved.after[form.row].get(key, BLANK)
        else:
            value = posted_value(item, request.POST) if item else given("yes") if request.POST.get("text") else BLANK
            saved = saving.save_answer(
                sheet, by=request.user, evaluation=evaluation, row=form.row, key=key, value=value, version=version
            )
    except Ambiguous as doubt:
        return JsonResponse({"unreadable": str(doubt), "cause": doubt.cause, "readings": doubt.readings}, status=422)
    except Unreadable as error:
        return JsonResponse({"unreadable": str(error)}, status=422)
    except saving.Stale as stale:
        theirs, mine = (display(item, each) if item else each.text for each in (stale.value, value))
        conflict = {"version": stale.version, "value": _as_json(stale.value), "theirs": theirs, "mine": mine}
        return JsonResponse({"stale": conflict}, status=409)
    controls = Controls(saved.frame, evaluation, saved.after, saved.versions)
    update = _row_update(controls, form.row, present=request.POST.get("present", "").split(), unfold=False)
    if estimate:
        update |= {"beside": _beside(controls, form.row, estimate), "remark": remark, "state": value.state}
    return JsonResponse(update | {"version": saved.versions.get((evaluation, form.row, key), 0), "text": value.text})


@require_safe
@for_workers
def unfold(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet, form = find_sheet(request, review, pk), valid(RowForm(request.GET))
    controls = controls_of(sheet, request.user, form.cleaned_data["evaluation"], form.row)
    return JsonResponse(_row_update(controls, form.row, present=request.GET.get("present", "").split(), unfold=True))


def _posted_items(request: ReviewRequest, sheet: Sheet) -> tuple[int, list[str], str]:
    """The evaluation and items that a page posted, with the address of that page."""
    form, evaluation = sheet.round.form_version.form, valid(EvaluationForm(request.POST)).cleaned_data["evaluation"]
    keys = [key for key in request.POST.get("keys", "").split() if key in form.items]
    if not keys:
        raise Refused("No item was chosen.")
    keys = [item.key for key in keys for item in form.groups[key]]
    return evaluation, keys, f"{sheet.get_absolute_url()}?e={evaluation}&p={form.section_of[keys[0]].key}"


@require_POST
@for_workers
def not_reported(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    evaluation, keys, page = _posted_items(request, sheet)
    count = saving.mark_not_reported(sheet, by=request.user, evaluation=evaluation, keys=keys)
    messages.success(request, f"Marked {count} unanswered item{'s' * (count != 1)} as not reported.")
    return redirect(page)


@require_POST
@for_workers
def copy(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    evaluation, keys, page = _posted_items(request, sheet)
    keys = list(sheet.round.scope[evaluation]) if "whole" in request.POST else keys
    chosen = request.POST.getlist("targets")
    targets = [each for each in sheet.round.scope if str(each) in chosen and each != evaluation]
    if not targets:
        raise Refused("Tick the evaluations that should get these answers.")
    overwrite = "overwrite" in request.POST
    count = saving.copy_answers(
        sheet, by=request.user, source=evaluation, keys=keys, targets=targets, overwrite=overwrite
    )
    kept = "" if overwrite else " Any that they already had are unchanged."
    messages.success(request, f"Gave {count} answer{'s' * (count != 1)} to the other evaluations.{kept}")
    return redirect(page)
