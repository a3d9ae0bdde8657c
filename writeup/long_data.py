"""The `data` export with a row for each answer."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from consensus.agreed_types import AgreedPart, AgreedReview
from consensus.definition import Form
from consensus.passages import pages_in
from consensus.values import BLANK, Part, Settled, Source, State, Value, is_outdated, plain
from exports.table import Plain
from writeup.variables import IDENTITY, Holder, Variable, holders, identity, readable, variables

STATES = {state: state.label for state in State} | {State.GIVEN: "Given", State.BLANK: "No answer"}
RETIRED, NO_LONGER_ASKED = "Retired item", "No longer asked"
ANSWER_COLUMNS = {
    **IDENTITY,
    "form": "The form's key",
    "section": "The section's key",
    "row_id": "Identifies a row of a repeating section, in every sheet",
    "variable": "The answer's column in the other sheets",
    "state": "; ".join(STATES.values()) + ". Empty for a note that has no answer",
    "text": "The answer, if it is text or a choice",
    "number": "The answer, if it is a number",
    "note": "The reviewers' note",
    "quotation": "The supporting passage of the paper",
    "source": "; ".join(source.label for source in Source) + "; Computed by Concord",
    "settled": "How it came to be agreed",
    "flags": "Under correction; Not agreed yet; Rated on facts that have since changed; Outdated, and not counted",
    "page": "The pages of the PDF that the quotation is on, counted from its first",
}

_SOURCES = {source: source.label for source in Source}
_SETTLED = {
    None: "",
    Settled.SAME: "Both gave it",
    Settled.PAIR: "By the pair",
    Settled.THIRD: "By the third reviewer",
    Settled.ALONE: "By one reviewer",
    Settled.IMPORTED: "Imported",
}


def answer_rows(data: AgreedReview, *, only_remarkable: bool = False) -> Iterator[list[Plain]]:
    """Rows of `ANSWER_COLUMNS`. An answer is remarkable for a note, a quotation, a flag or a source not the paper."""
    for form in data.forms.values():
        by_section = variables(form)
        for holder in holders(data, form.key):
            yield from _rows(holder, form, by_section, only_remarkable)


def set_aside_rows(data: AgreedReview) -> Iterator[list[Plain]]:
    """Rows of `ANSWER_COLUMNS` for agreed answers that the form no longer asks for, each flagged as such."""
    for key, in_use in data.forms.items():
        form = data.whole_forms.get(key, in_use)
        by_section, retired = variables(form), form.items.keys() - in_use.items.keys()
        for holder in (each for each in holders(data, key) if each.part.set_aside or each.part.unanswered):
            names = identity(holder.study, holder.evaluation)
            kept = holder._replace(part=AgreedPart(_with_notes(holder.part.set_aside, holder.part, retired)))
            for section in form.sections:
                for row_id, cells in kept.rows(section):
                    for variable in by_section[section.key]:
                        if not variable.compute and (value := cells.get(variable.item.key)):
                            flag = NO_LONGER_ASKED if variable.item.key in in_use.items else RETIRED
                            yield [*names, key, section.key, row_id, *_answer(variable, value, flag)]


def _with_notes(answers: Part, part: AgreedPart, keys: Container[str]) -> Part:
    """With the notes that these items have in place of an answer."""
    found = dict(answers)
    for row, cells in part.unanswered.items():
        if notes := {key: value for key, value in cells.items() if key in keys}:
            found[row] = found.get(row, {}) | notes
    return found


def _rows(
    holder: Holder, form: Form, by_section: dict[str, list[Variable]], only_remarkable: bool
) -> Iterator[list[Plain]]:
    flags = _flags(holder, form)
    names = identity(holder.study, holder.evaluation)
    noted = holder
    if (part := holder.part).unanswered:
        noted = holder._replace(part=replace(part, values=_with_notes(part.values, part, form.items)))
    for section in form.sections:
        if section.per_study != (holder.evaluation is None):
            continue
        # A table with no rows can still be flagged.
        for row_id, cells in noted.rows(section) or [("", {})]:
            if only_remarkable and not flags and not any(map(_is_remarkable, cells.values())):
                continue
            for variable in by_section[section.key]:
                key = variable.item.key
                if variable.compute:
                    if only_remarkable or not holder.is_asked(section, variable.item):
                        continue
                    value, flag = variable.compute(holder.part.values, holder.kind), ""
                else:
                    value, flag = cells.get(key, BLANK), flags.get(key, "")
                if flag or (_is_remarkable(value) if only_remarkable else value is not BLANK):
                    yield [*names, form.key, section.key, row_id, *_answer(variable, value, flag)]


def _is_remarkable(value: Value) -> bool:
    return bool(value.note or value.quote or value.source is not Source.REPORTED)


def _answer(variable: Variable, value: Value, flag: str) -> tuple[Plain, ...]:
    content = variable.content(value) if value.state is State.GIVEN else None
    return (
        variable.name,
        "" if not value.answered and (value.note or value.quote) else STATES[value.state],
        None if variable.is_number else content,
        content if variable.is_number else None,
        value.note and readable(value.note),
        value.quote and readable(value.quote),
        "Computed by Concord" if variable.compute else "" if value.state is State.BLANK else _SOURCES[value.source],
        _SETTLED[value.settled],
        flag,
        value.passages and pages_in(value.passages),
    )


def _flags(holder: Holder, form: Form) -> dict[str, str]:
    part = holder.part
    cells = plain(part.values)
    outdated = {key for key, item in form.items.items() if item.rests_on and is_outdated(item, cells)}
    flagged = {
        "Under correction": part.reopened,
        "Not agreed yet": part.waiting,
        "Rated on facts that have since changed": part.hint_changed,
        "Outdated, and not counted": outdated,
    }
    return {
        key: "; ".join(flag for flag, keys in flagged.items() if key in keys)
        for key in set[str]().union(*flagged.values())
    }
