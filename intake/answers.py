"""A file's answers made fit for a form, what is wrong with them, and how they differ from the agreed ones."""

import secrets
from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from consensus.definition import Form
from consensus.equality import essence, row_identity
from consensus.frame import Frame, asked
from consensus.instrument import Instrument
from consensus.scope import Scope
from consensus.values import BLANK, STUDY, Content, Part, RowId, basis_for, display, plain
from studies.kinds import EvaluationKind


def _kept_keys(form: Form, kind: EvaluationKind | None) -> frozenset[str]:
    """An answer to a retired item is kept as any other is, and counts again if the item is restored."""
    return form.keys_for[kind] | (form.items.keys() - form.in_use.items.keys())


def fitted(form: Form, kind: EvaluationKind | None, part: Part) -> Part:
    """The answers that this kind is asked. Rows get slots of their own, so two files' rows pair only by their keys."""
    keys, result = _kept_keys(form, kind), Part()
    for row, cells in part.items():
        slot = secrets.token_hex(6)
        for key, value in cells.items():
            if key in keys and value != BLANK and (section := form.section_of[key]).repeats == bool(row.slot):
                result.setdefault(RowId(section.key, row.slot and slot), {})[key] = value
    around = plain(asked(form, kind, result))
    for cells in result.values():
        for key, value in cells.items():
            if form.items[key].rests_on and value.answered and not value.basis:
                cells[key] = replace(value, basis=basis_for(form.items[key], around))
    order = list(form.section)
    return {row: result[row] for row in sorted(result, key=lambda row: order.index(row.section))}


def flags(instrument: Instrument, form: Form, kind: EvaluationKind | None, written: Part, kept: Part) -> Iterator[str]:
    """Judges the file's answers by themselves. `kept` is what `fitted` made of `written`."""
    keys = _kept_keys(form, kind)
    for cells in written.values():
        for key, value in cells.items():
            if value.given and key in form.items and key not in keys:
                yield f"{form.items[key].title} is not asked here, so “{display(form.items[key], value)}” is left out."
    counting = asked(form, kind, kept)
    for row, cells in kept.items():
        for key, value in cells.items():
            is_hidden = value.given and key in form.keys_for[kind] and key not in counting.get(row, {})
            if is_hidden and (when := form.items[key].when):
                yield f"{form.items[key].title} is kept, but the answer to “{form.items[when.item].title}” hides it."
    frame = Frame(instrument, form, {STUDY: kind}, Scope({STUDY: form.keys_for[kind]}), {})
    for problem in frame.problems(STUDY, kept):
        yield f"{form.items[problem.item].title}: {problem.message}"


def differences(form: Form, agreed: Content, content: Content) -> Content:
    """The answers that are not the agreed ones, each in the agreed row with its key. A gap in the file is none."""
    found: Content = {}
    for evaluation, part in content.items():
        before = agreed.get(evaluation, {})
        rows: dict[Hashable, list[RowId]] = defaultdict(list)
        for row, cells in before.items():
            if row.slot and row.section in form.section:
                rows[row.section, row_identity(form, form.section[row.section], cells)].append(row)
        for row, cells in part.items():
            same = rows[row.section, row_identity(form, form.section[row.section], cells)] if row.slot else []
            place = same.pop(0) if same else row
            for key, value in cells.items():
                item, old = form.items[key], before.get(place, {}).get(key, BLANK)
                if value.answered and essence(item, value) != essence(item, old):
                    found.setdefault(evaluation, {}).setdefault(place, {})[key] = value
    return found


def scope_of(content: Content, *, answered: bool = False) -> Scope:
    return Scope(
        {
            evaluation: [
                key for cells in part.values() for key, value in cells.items() if value.answered or not answered
            ]
            for evaluation, part in content.items()
        }
    )


def within(content: Content, scope: Scope) -> Content:
    return {
        evaluation: rows
        for evaluation, part in content.items()
        if (
            rows := {
                row: kept
                for row, cells in part.items()
                if (kept := {key: value for key, value in cells.items() if key in scope[evaluation]})
            }
        )
    }
