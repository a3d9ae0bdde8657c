"""What a later version of a form means for answers that were given under an earlier one."""

from collections.abc import Collection

from msgspec.structs import replace

from consensus.definition import Form, Item
from consensus.frame import asked, holds, is_removed
from consensus.values import BLANK, Cells, Part, RowId, rows_of
from studies.kinds import EvaluationKind


def reworded(form: Form, latest: Form) -> Form:
    """The same questions, with the later version's words and options."""

    def item(old: Item) -> Item:
        new = latest.items.get(old.key, old)
        return replace(old, label=new.label, help=new.help, rules=new.rules, terms=new.terms, options=new.options)

    sections = []
    for old in form.sections:
        new = latest.section.get(old.key, old)
        items = tuple(map(item, old.items))
        sections.append(replace(old, title=new.title, help=new.help, row_name=new.row_name, items=items))
    return replace(form, sections=tuple(sections))


def questions(form: Form) -> dict[str, object]:
    """Two versions that are equal in this ask the same of every study."""
    return {key: (item.when, item.only) for key, item in form.in_use.items.items()}


def loosened(earlier: Form, form: Form) -> set[str]:
    """Items that a condition used to hide somewhere and may no longer, with those that follow from them."""
    keys: set[str] = set()
    for key, item in form.items.items() if earlier is not form else ():
        old, new = earlier.items[key].when if key in earlier.items else None, item.when
        if old and (new is None or new.item != old.item or new.item in keys or set(new.codes) - set(old.codes)):
            keys.add(key)
    return keys


def _rows(form: Form, key: str, part: Part) -> Part:
    section = form.section_of[key]
    return rows_of(part, section.key) if section.repeats else {RowId(section.key): part.get(RowId(section.key), {})}


def newly_asked(
    earlier: Form, form: Form, kind: EvaluationKind | None, stored: Part, keys: Collection[str]
) -> set[str]:
    """Those of these items that were hidden, and so unanswered, in a row where they are now asked."""
    before, now = asked(earlier, kind, stored), asked(form, kind, stored)
    found: set[str] = set()
    for key, item in form.items.items():
        for row, cells in _rows(form, key, now).items() if key in keys else ():
            was_hidden = not holds(earlier.items[key], before.get(row, {}))
            may_be_asked = holds(item, cells) or (item.when and item.when.item in found)
            if was_hidden and may_be_asked and not stored.get(row, {}).get(key, BLANK).answered:
                found.add(key)
    return found


def out_of_reach(form: Form, kind: EvaluationKind | None, stored: Part, keys: Collection[str]) -> set[str]:
    """Those of these items that nobody could answer, since an answer outside them does not meet their condition."""
    if not any(form.items[key].when for key in keys):
        return set()
    answers, found = asked(form, kind, stored), set[str]()
    for key, item in form.items.items():
        is_decided = key in keys and item.when and (item.when.item not in keys or item.when.item in found)
        if is_decided and not any(holds(item, cells) for cells in _rows(form, key, answers).values()):
            found.add(key)
    # A table that is open anyway can gain a row that meets the condition.
    reached = set(keys) - found
    return {key for key in found if not (form.section_of[key].repeats and form.section_of[key].touches(reached))}


def set_aside(form: Form, kind: EvaluationKind | None, stored: Part, counted: Part) -> Part:
    """Stored answers that do not count, since their item is retired or has been given a condition that hides it."""
    in_use, found = form.in_use.items, {}
    for row, cells in stored.items():
        shown = counted.get(row, {})
        if len(shown) == len(cells) or is_removed(cells):
            continue
        hidden: Cells = {
            key: value
            for key, value in cells.items()
            if value.answered and key not in shown and key in form.items
            if key not in in_use or (in_use[key].when and key in form.keys_for[kind])
        }
        if hidden:
            found[row] = hidden
    return found
