"""Pasting a table into a repeating section: showing how it reads, and then storing it."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from consensus import saving
from consensus.definition import Form, Item
from consensus.forms.answers import RowForm, valid
from consensus.frame import Frame
from consensus.parsing import Unreadable, parse
from consensus.pasted_columns import Target
from consensus.pasted_rows import Draft, Reading, match_rows, new_answers, singles_of
from consensus.pasted_table import Grid, read_grid, swapped
from consensus.values import BLANK, Cells, Part, RowId, display, given
from consensus.views.finding import find_sheet
from consensus.views.rows import show_pasted
from exports.text import digest
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review

SAMPLE_LINES = 3


@dataclass(frozen=True)
class Preview:
    reading: Reading
    body: Grid
    drafts: list[Draft]
    # What the posted settings were made for. They are dropped when that changes.
    table_mark: str
    body_mark: str

    @property
    def taken(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.is_taken]

    @property
    def clash_mark(self) -> str:
        """Leave to replace answers holds only for the very answers that were shown."""
        return digest([(draft.row, draft.clashes) for draft in self.taken if draft.clashes])

    @property
    def is_ready(self) -> bool:
        return bool(self.taken) and not any(draft.problems for draft in self.taken)


def _preview(target: Target, frame: Frame, evaluation: int, part: Part, data: QueryDict) -> Preview:
    grid = read_grid(data.get("block", ""), lambda heading: bool(target.role_headed(heading)), target.heads_figures)
    if not grid:
        raise Unreadable("Paste a table, with its header if it has one.")
    grid = swapped(grid) if "swap" in data else grid
    table_mark = digest(grid)
    has_header = "header" in data if data.get("table_mark") == table_mark else target.has_header(grid)
    header, body = (grid[0], grid[1:]) if has_header else ([""] * len(grid[0]), grid)
    body_mark = digest(header, body)
    is_same = data.get("body_mark") == body_mark
    roles = [target.roles.get(data.get(f"column-{at}", "")) for at in range(len(header))]
    common = {
        item.key: given(text) for item in target.section.items if (text := parse(item, data.get(f"all-{item.key}", "")))
    }
    chosen = {
        key[2:]: int(each) for key in data if key.startswith("q-") and re.fullmatch("[0-9]", each := str(data[key]))
    }
    singles = singles_of(frame.form, frame.scope[evaluation])
    reading = Reading(target, header, roles if is_same else target.guess(header, body), common, chosen, singles)
    drafts = reading.drafts(body)
    if len(drafts) > saving.MAX_ROWS:
        raise Unreadable(f"This makes {len(drafts):,} rows, and a section holds {saving.MAX_ROWS} at most.")
    shown, ticked = set(data.get("shown", "").split() if is_same else ()), set(data.getlist("take"))
    for draft in drafts:
        draft.is_taken = draft.id in ticked if draft.id in shown else draft.is_taken
    match_rows(target, drafts, part)
    return Preview(reading, body, drafts, table_mark, body_mark)


def _shown(form: Form, draft: Draft, present: Cells, items: list[Item], *, replaces: bool) -> list[tuple[str, str]]:
    """For each item, the answer that the row will have, and what became of any other."""
    stored, cells = new_answers(form, draft, present, replace=replaces), []
    for item in items:
        new, old = (display(item, each.get(item.key, BLANK)) for each in (draft.cells, present))
        if item.key in stored:
            cells.append((new, f"replaces {old}" if old else ""))
        elif item.key in draft.clashes:
            cells.append((old, f"is kept, not {new}"))
        else:
            cells.append((old, f"{new} is left out" if new and not old else ""))
    return cells


def _context(preview: Preview, part: Part, data: QueryDict) -> dict[str, Any]:
    reading, drafts = preview.reading, preview.drafts
    form, replaces = reading.target.form, data.get("replace") == preview.clash_mark
    items = [item for item in form.items.values() if any(item.key in draft.cells for draft in drafts)]
    items.sort(key=lambda item: item in reading.singles)
    questions = {each.key: each for draft in reversed(preview.taken) for each in draft.questions}
    return {
        "preview": preview,
        "has_header": any(reading.header),
        "columns": list(zip(reading.header, reading.roles, strict=True)),
        "sample": preview.body[:SAMPLE_LINES],
        "roles": reading.target.roles.values(),
        "questions": [(each, reading.chosen.get(key)) for key, each in sorted(questions.items())],
        "items": items,
        "rows": [
            (draft, _shown(form, draft, part.get(draft.row, {}) if draft.row else {}, items, replaces=replaces))
            for draft in drafts
        ],
        "clashes": sum(len(draft.clashes) for draft in drafts),
        "replaces": replaces,
        "faulty": sum(bool(draft.problems) for draft in preview.taken),
    }


def _changes(preview: Preview, frame: Frame, part: Part, *, replaces: bool) -> Part:
    changes: Part = {}
    for draft in preview.taken:
        row = draft.row or RowId(preview.reading.target.section.key, secrets.token_hex(6))
        present = part.get(row, {})
        changes[row] = {
            key: replace(old, state=value.state, text=value.text, settled=None)
            for key, value in new_answers(frame.form, draft, present, replace=replaces).items()
            if not saving.is_carried(frame, old := present.get(key, BLANK))
        }
    return changes


@require_POST
@for_workers
def paste_table(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet, form, data = find_sheet(request, review, pk), valid(RowForm(request.POST)), request.POST
    evaluation = form.cleaned_data["evaluation"]
    with transaction.atomic():
        frame, section, part = saving.open_table(sheet, by=request.user, evaluation=evaluation, key=form.row.section)
        asked = tuple(item for item in section.items if item.key in frame.scope[evaluation])
        try:
            preview = _preview(Target(frame.form, replace(section, items=asked)), frame, evaluation, part, data)
        except Unreadable as error:
            return render(request, "consensus/_pasted.html", {"error": error, "section": section})
        # Only what has been shown is stored.
        if not ("store" in data and preview.is_ready and data.get("body_mark") == preview.body_mark):
            return render(request, "consensus/_pasted.html", _context(preview, part, data) | {"section": section})
        replaces = data.get("replace") == preview.clash_mark
        changes = _changes(preview, frame, part, replaces=replaces)
        saving.put_rows(sheet, by=request.user, evaluation=evaluation, section=section.key, changes=changes)
    rows = [row for row in changes if row.slot]
    clashes = sum(len(draft.clashes) for draft in preview.taken)
    kept = f" {'Replaced' if replaces else 'Kept'} {clashes} of your earlier answers." if clashes else ""
    messages.success(request, f"Saved {len(rows)} {section.row_name}{'s' * (len(rows) != 1)}.{kept}")
    return show_pasted(request, sheet, evaluation, section, (rows or [RowId(section.key)])[0])
