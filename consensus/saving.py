"""A reviewer's changes to their own sheet."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from consensus.definition import Section
from consensus.equality import row_identity
from consensus.estimates import fill
from consensus.frame import Frame, is_removed
from consensus.locking import lock
from consensus.models import Round, Sheet
from consensus.rounds import frame_of
from consensus.storage import Versions, read, write
from consensus.values import (
    BLANK,
    REMOVED,
    Cells,
    Content,
    Part,
    RowId,
    State,
    Value,
    basis_for,
    display,
    plain,
    rows_of,
)
from reviews.models import User
from reviews.refusal import Refused

MAX_ROWS = 500


class Stale(Refused):
    """The answer was changed elsewhere, in another tab, since this one read it."""

    def __init__(self, value: Value, version: int) -> None:
        super().__init__("This answer was changed in another tab or window.")
        self.value, self.version = value, version


@dataclass(frozen=True)
class Saved:
    frame: Frame
    before: Part
    after: Part
    versions: Versions


def check_editable(sheet: Sheet, by: User) -> None:
    """Lock the study, and refuse unless this person can still change this sheet."""
    lock(sheet.round.assignment.study, sheet.round, sheet)
    if sheet.author_id != by.pk:
        raise Refused("Only its author can change a sheet.")
    if sheet.retired_at and sheet.round.is_correction and sheet.round.state == Round.State.CANCELLED:
        raise Refused("This correction was cancelled. The study's history says why. What you saved in it is kept.")
    if sheet.retired_at:
        raise Refused("This sheet is no longer in use. What you saved in it is kept.")
    if sheet.revealed_at:
        raise Refused("This sheet has been revealed, so it can no longer be changed.")
    if sheet.round.state == Round.State.DORMANT:
        raise Refused("All that this sheet asks has left the outline or the form. What you saved in it is kept.")
    if sheet.submitted_at:
        raise Refused("This sheet is submitted. Withdraw it to change an answer.")


def _open(sheet: Sheet, by: User, evaluations: Collection[int], versions: Versions) -> tuple[Frame, Content]:
    check_editable(sheet, by)
    return frame_of(sheet.round, evaluations), read(by, sheet, evaluations, versions)


def _store(sheet: Sheet, content: Content, by: User) -> None:
    write(sheet, content, by=by)
    Sheet.objects.filter(pk=sheet.pk).update(saved_at=timezone.now())


def _not_asked(frame: Frame, keys: set[str]) -> Refused:
    if keys & frame.form.items.keys() and not keys & frame.form.in_use.items.keys():
        return Refused("A lead has retired this from the form. What you saved earlier is kept. Reload the page.")
    return Refused("This is not asked any more, since the outline has changed. Reload the page.")


def _section(frame: Frame, evaluation: int, key: str) -> Section:
    section = frame.form.section.get(key)
    if section is None or not section.touches(frame.scope[evaluation]):
        raise _not_asked(frame, {item.key for item in section.items} if section else set())
    return section


def is_carried(frame: Frame, value: Value) -> bool:
    """Whether this answer was agreed earlier, and stands in a blind sheet only to name its row."""
    return value.settled is not None and not frame.is_correction


def _as_given(frame: Frame, evaluation: int, part: Part, key: str, value: Value) -> Value:
    """A reviewer's own answer, with the answers that it now rests on."""
    item = frame.form.items[key]
    basis = basis_for(item, plain(frame.whole(evaluation, part))) if item.rests_on and value.answered else ""
    return replace(value, basis=basis, settled=None)


@transaction.atomic
def save_answer(sheet: Sheet, *, by: User, evaluation: int, row: RowId, key: str, value: Value, version: int) -> Saved:
    """Store one answer, or with the key REMOVED a row's removal. `version` is the one that the reviewer last saw."""
    versions: Versions = {}
    frame, content = _open(sheet, by, [evaluation], versions)
    before = content.get(evaluation, {})
    if key in frame.form.items and key not in frame.form.in_use.items:
        raise _not_asked(frame, {key})
    section, cells = _section(frame, evaluation, row.section), before.get(row, {})
    is_asked = section.repeats if key == REMOVED else key in frame.scope[evaluation] and section.touches({key})
    if not is_asked or (row not in before if section.repeats else row.slot):
        raise _not_asked(frame, set())
    current, current_version = cells.get(key, BLANK), versions.get((evaluation, row, key), 0)
    if any(is_carried(frame, each) for each in (cells.values() if key == REMOVED else [current])):
        raise Refused("This is already agreed. To change it, propose a correction.")
    if key != REMOVED:
        if is_removed(cells):
            raise Refused("This row was removed in another tab or window. Reload the page to restore it.")
        value = _as_given(frame, evaluation, before, key, value)
    if value == replace(current, settled=None):  # A retry of a save that did arrive is no conflict.
        return Saved(frame, before, before, versions)
    if version != current_version:
        raise Stale(current, current_version)
    _store(sheet, {evaluation: {row: {key: value}}}, by)
    versions[evaluation, row, key] = version + 1
    return Saved(frame, before, before | {row: cells | {key: value}}, versions)


def with_text(value: Value, text: str) -> Value:
    """Another answer in the place of this one, with its note and quotation."""
    return replace(value, state=State.GIVEN if text else State.BLANK, text=text)


def _beside(saved: Saved, evaluation: int, row: RowId, texts: Mapping[str, str], seen: Mapping[str, int]) -> Cells:
    """The answers that change along with an estimate."""
    frame, changes = saved.frame, {}
    for key, text in texts.items():
        current, label = saved.after.get(row, {}).get(key, BLANK), frame.form.items[key].label
        if current.text == text:
            continue
        if key not in frame.scope[evaluation] or is_carried(frame, current):
            raise Refused(f"“{label}” cannot be changed in this sheet. Type the figure alone.")
        if current.answered and seen.get(key) != saved.versions.get((evaluation, row, key)):
            raise Refused(f"“{label}” was changed in another tab or window. Reload the page to see it.")
        changes[key] = with_text(current, text)
    return changes


@transaction.atomic
def save_estimate(
    sheet: Sheet,
    *,
    by: User,
    evaluation: int,
    row: RowId,
    key: str,
    typed: str,
    details: Value,
    version: int,
    seen: Mapping[str, int],
) -> tuple[Saved, str]:
    """Store a figure with all that was printed beside it, or nothing, and say what was done. Raises `Unreadable`.

    `details` has the figure's note, quotation and source, and `seen` the versions of the row's other answers.
    """
    frame, content = _open(sheet, by, [evaluation], {})
    cells = content.get(evaluation, {}).get(row, {})
    texts, remark = fill(frame.form, frame.form.items[key], typed, cells)
    own = with_text(details, texts.pop(key, cells.get(key, BLANK).text))  # An interval alone leaves the figure.
    saved = save_answer(sheet, by=by, evaluation=evaluation, row=row, key=key, value=own, version=version)
    changes = _beside(saved, evaluation, row, texts, seen)
    changes = {each: replace(value, source=details.source, settled=None) for each, value in changes.items()}
    _store(sheet, {evaluation: {row: changes}}, by)
    for each in changes:
        saved.versions[evaluation, row, each] = saved.versions.get((evaluation, row, each), 0) + 1
    items = frame.form.items
    replaced = [
        f"{items[each].label} was {was}." for each in changes if (was := display(items[each], cells.get(each, BLANK)))
    ]
    after = saved.after | {row: saved.after.get(row, {}) | changes}
    return Saved(frame, saved.before, after, saved.versions), " ".join([remark, *replaced]).strip()


def _merge_rows(frame: Frame, section: Section, part: Part, rows: Iterable[Cells], *, overwrite: bool) -> Part:
    """Where each of these rows goes: into the row with its key if there is one, else into a new row."""
    live = {row: cells for row, cells in rows_of(part, section.key).items() if not is_removed(cells)}
    by_identity = {row_identity(frame.form, section, cells): row for row, cells in live.items()}
    changes: Part = {}
    for cells in rows:
        row = by_identity.pop(row_identity(frame.form, section, cells), None) if cells else None
        row = row or RowId(section.key, secrets.token_hex(6))
        changes[row] = _changes(frame, live.get(row, {}), cells, overwrite=overwrite)
    _check_room(section, live.keys() | changes.keys())
    return changes


def _check_room(section: Section, rows: Collection[RowId]) -> None:
    if len(rows) > MAX_ROWS:
        raise Refused(f"“{section.title}” can hold {MAX_ROWS} rows at most, so none was added.")


def _changes(frame: Frame, present: Cells, new: Cells, *, overwrite: bool) -> Cells:
    return {
        key: replace(value, settled=None)
        for key, value in new.items()
        if not is_carried(frame, old := present.get(key, BLANK)) and (overwrite or old == BLANK)
    }


@transaction.atomic
def add_rows(
    sheet: Sheet, *, by: User, evaluation: int, section: str, rows: list[Cells], slot: str = ""
) -> list[RowId]:
    """Add rows to a repeating section. One whose key is there already updates that row.

    `slot` names a single empty row, so that a request which arrives twice adds it once.
    """
    frame, table, part = open_table(sheet, by=by, evaluation=evaluation, key=section)
    if slot and RowId(section, slot) in part:
        return [RowId(section, slot)]
    changes = _merge_rows(frame, table, part, rows, overwrite=True)
    if slot:
        changes = {RowId(section, slot): {}}
    _store(sheet, {evaluation: changes}, by)
    return list(changes)


def open_table(sheet: Sheet, *, by: User, evaluation: int, key: str) -> tuple[Frame, Section, Part]:
    """Lock the sheet for the caller's transaction, and read the evaluation that this repeating section is in."""
    frame, content = _open(sheet, by, [evaluation], {})
    table = _section(frame, evaluation, key)
    if not table.repeats:
        raise Refused(f"“{table.title}” has no rows.")
    return frame, table, content.get(evaluation, {})


@transaction.atomic
def put_rows(sheet: Sheet, *, by: User, evaluation: int, section: str, changes: Part) -> None:
    """Store answers in new and old rows, as worked out from `open_table` in the same transaction."""
    _, table, part = open_table(sheet, by=by, evaluation=evaluation, key=section)
    _check_room(table, {row for row, cells in rows_of(part | changes, section).items() if not is_removed(cells)})
    _store(sheet, {evaluation: changes}, by)


@transaction.atomic
def mark_not_reported(sheet: Sheet, *, by: User, evaluation: int, keys: Collection[str]) -> int:
    """Answer "Not reported" to those of these items that are still unanswered, and say how many that was."""
    frame, content = _open(sheet, by, [evaluation], {})
    part = content.get(evaluation, {})
    changes: Part = {}
    for field in frame.fields(evaluation, part):
        if field.is_missing and field.item.key in keys and field.item.takes_states:
            old = part.get(field.row, {}).get(field.item.key, BLANK)
            if not is_carried(frame, old):
                value = _as_given(frame, evaluation, part, field.item.key, replace(old, state=State.NOT_REPORTED))
                changes.setdefault(field.row, {})[field.item.key] = value
    _store(sheet, {evaluation: changes}, by)
    return sum(map(len, changes.values()))


@transaction.atomic
def copy_answers(
    sheet: Sheet, *, by: User, source: int, keys: Collection[str], targets: Collection[int], overwrite: bool
) -> int:
    """Give these answers to other evaluations too, wherever they are asked. Returns how many answers that set."""
    frame, content = _open(sheet, by, [source, *targets], {})
    if source not in frame.evaluations:
        raise Refused("That evaluation has left the outline, so nothing was copied.")
    answers = frame.whole(source, content.get(source, {}))
    copies: Content = {}
    for target in targets:
        part, wanted = content.get(target, {}), frame.scope[target].intersection(keys)
        changes = copies[target] = {}
        for section in frame.sections(target):
            rows = [
                taken
                for cells in rows_of(answers, section.key).values()
                if (taken := {key: value for key, value in cells.items() if key in wanted})
            ]
            if section.repeats:
                changes |= _merge_rows(frame, section, part, rows, overwrite=overwrite)
            elif rows:
                row = RowId(section.key)
                changes[row] = _changes(frame, part.get(row, {}), rows[0], overwrite=overwrite)
    _store(sheet, copies, by)
    return sum(len(cells) for part in copies.values() for cells in part.values())
