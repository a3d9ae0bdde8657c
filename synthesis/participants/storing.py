"""Putting counted tables into a reviewer's sheet, beside whatever it holds already."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass

from django.db import transaction
from msgspec.structs import replace

from consensus import saving
from consensus.frame import Frame, is_removed
from consensus.models import Sheet
from consensus.parsing import MAX_TEXT
from consensus.values import BLANK, Cells, Part, RowId, Source, State, Value, display, rows_of
from exports.text import digest
from extraction.accuracy import TABLES
from extraction.accuracy_facts import CELLS, TwoByTwo, two_by_twos
from reviews.models import User
from reviews.refusal import Refused
from studies.names import fold
from synthesis.participants.counting import Table
from synthesis.participants.provenance import OPENING


@dataclass(frozen=True)
class Placed:
    table: Table
    row: RowId | None  # The sheet's row for the same cut-off and subgroup.
    differs: str  # That row's counts, if any is another.
    is_agreed: bool  # Earlier, so that only a correction can change it.


@dataclass(frozen=True)
class Plan:
    placed: list[Placed]
    others: int  # Tables in the sheet that these leave alone.
    note: str

    @property
    def clashes(self) -> list[Placed]:
        return [each for each in self.placed if each.differs and not each.is_agreed]

    @property
    def mark(self) -> str:
        """Leave to save, and to replace, holds only for what was shown."""
        return digest(self.note, [(each.table, each.differs) for each in self.placed])


def check_asked(frame: Frame, evaluation: int, keys: tuple[str, ...] = ("cutoff", *CELLS)) -> None:
    if evaluation not in frame.evaluations or not all(key in frame.scope[evaluation] for key in keys):
        raise Refused("This sheet does not ask for all that these 2×2 tables hold, so it cannot take them.")


def _identity(table: TwoByTwo) -> Hashable:
    rule = fold(table.cutoff).replace("<=", "≤")
    return fold(table.subgroup), rule if table.score is None else table.score


def _plan(frame: Frame, evaluation: int, part: Part, tables: list[Table], note: str) -> Plan:
    check_asked(frame, evaluation, ("cutoff", *CELLS, *["table_subgroup"] * any(each.subgroup for each in tables)))
    live = {row: cells for row, cells in rows_of(part, TABLES.key).items() if not is_removed(cells)}
    rows, placed = {_identity(each): each.row for each in two_by_twos(live)}, []
    for table in tables:
        row = rows.get(_identity(TwoByTwo(RowId(TABLES.key), table.cutoff, table.subgroup, *table[2:])))
        old = {key: live[row].get(key, BLANK) for key in CELLS} if row else {}
        differs = any(value.answered and value.text != str(getattr(table, key)) for key, value in old.items())
        shown = " / ".join(display(frame.form.items[key], value) or "–" for key, value in old.items())
        is_agreed = any(saving.is_carried(frame, value) for value in old.values())
        placed.append(Placed(table, row, shown if differs else "", is_agreed))
    return Plan(placed, len(live) - sum(each.row is not None for each in placed), note)


@transaction.atomic
def plan_tables(sheet: Sheet, *, by: User, evaluation: int, tables: list[Table], note: str) -> Plan:
    frame, _, part = saving.open_table(sheet, by=by, evaluation=evaluation, key=TABLES.key)
    return _plan(frame, evaluation, part, tables, note)


def _cells(each: Placed, present: Cells, note: str) -> Cells:
    names = {} if each.row else {"cutoff": each.table.cutoff, "table_subgroup": each.table.subgroup}
    cells = {key: Value(State.GIVEN, text, source=Source.CALCULATED) for key, text in names.items() if text}
    for key in CELLS:
        old, text = present.get(key, BLANK), str(getattr(each.table, key))
        own, opening, _ = old.note.partition(OPENING)
        # A typed count that the file bears out stays as it is. An earlier file's note goes with that file's counts.
        if old.text != text or (opening and each.differs):
            noted, note = f"{own.strip()}\n{note}".strip()[:MAX_TEXT], ""  # Once in a row is enough.
            cells[key] = replace(saving.with_text(old, text), note=noted, source=Source.CALCULATED, settled=None)
    return cells


@transaction.atomic
def store_tables(
    sheet: Sheet, *, by: User, evaluation: int, tables: list[Table], note: str, shown: str, replaces: bool
) -> int | None:
    """How many tables this wrote, or None if `shown` is not the plan's mark. A row that differs is kept whole."""
    frame, _, part = saving.open_table(sheet, by=by, evaluation=evaluation, key=TABLES.key)
    plan = _plan(frame, evaluation, part, tables, note)
    if plan.mark != shown:
        return None
    changes: Part = {}
    for each in plan.placed:
        if not each.is_agreed and (replaces or not each.differs):
            row = each.row or RowId(TABLES.key, secrets.token_hex(6))
            if cells := _cells(each, part.get(row, {}), note):
                changes[row] = part.get(row, {}) | cells
    saving.put_rows(sheet, by=by, evaluation=evaluation, section=TABLES.key, changes=changes)
    return len(changes)
