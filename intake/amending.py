"""A mapping as its page shows it, and the corrections that come back from that page."""

import re
from collections import Counter
from collections.abc import Iterator
from collections.abc import Mapping as Posted
from dataclasses import dataclass

from intake.reading.mapping import Column, Mapping, Orientation, SheetMapping
from intake.reading.targets import Target
from studies.kinds import OF_MODELS
from studies.names import fold

ORIENTATIONS = {
    Orientation.ROWS: "A row for each study or model",
    Orientation.COLUMNS: "A column for each study or model",
    Orientation.CELLS: "A row for each answer",
    Orientation.SKIP: "Skip this sheet",
}
KINDS = {"": "As the file says"} | {kind.value: kind.label for kind in OF_MODELS}


@dataclass(frozen=True)
class ShownColumn:
    at: int
    column: Column
    target: str  # Its name.
    meanings: dict[str, str]

    @property
    def is_used(self) -> bool:
        return bool(self.target)

    @property
    def codes(self) -> list[tuple[str, str, str]]:
        """Each text in the column, with its code and what that means."""
        codes = self.column.codes.items() if self.meanings else ()
        return [(text, code, "; ".join(self.meanings.get(each, each) for each in code.split())) for text, code in codes]


def target_names(targets: dict[str, Target]) -> dict[str, str]:
    """By key, each unlike any other."""
    names = {key: ": ".join(dict.fromkeys(f"{each.group}: {each.label}".split(": "))) for key, each in targets.items()}
    uses = Counter(map(fold, names.values()))
    return {key: name if uses[fold(name)] == 1 else f"{name} [{key}]" for key, name in names.items()}


def shown_columns(sheet: SheetMapping, targets: dict[str, Target], names: dict[str, str]) -> list[ShownColumn]:
    """Those that are left out come first."""
    shown = [
        ShownColumn(at, each, names[each.target], dict(targets[each.target].meanings))
        if each.target in targets
        else ShownColumn(at, each, "", {})
        for at, each in enumerate(sheet.columns)
    ]
    return sorted(shown, key=lambda each: each.is_used)


def amend(mapping: Mapping, posted: Posted[str, object], targets: dict[str, Target]) -> list[str]:
    """Makes each posted correction that it can, and says why not for the others."""
    problems: list[str] = []
    for at, question in enumerate(mapping.questions):
        if (answer := str(posted.get(f"question-{at}", ""))) in question.choices:
            question.answer = answer
    keys = {fold(name): key for key, name in target_names(targets).items()} | {fold(key): key for key in targets}
    for at, sheet in enumerate(mapping.sheets):
        if f"layout-{at}" not in posted:
            continue
        for number, column in enumerate(sheet.columns):
            problems += _amend_column(column, f"{at}-{number}", posted, targets, keys)
        problems += _amend_layout(
            sheet, *(str(posted.get(f"{name}-{at}", "")) for name in ("layout", "headers", "kind"))
        )
    return problems


def _amend_layout(sheet: SheetMapping, layout: str, headers: str, kind: str) -> Iterator[str]:
    if not re.fullmatch(r"[\s,]*(?:[1-9][0-9]{0,5}(?:[\s,]+|$))*", headers):
        yield f"“{headers}” does not name header rows. Type their numbers, such as 1 or 1, 2."
        return
    orientation = Orientation(layout) if layout in ORIENTATIONS else sheet.orientation
    rows = sorted(set(map(int, re.findall(r"\d+", headers))))
    if orientation is not Orientation.SKIP and (orientation, rows) != (sheet.orientation, sheet.header_rows):
        sheet.columns = []  # They are other columns now, and are proposed afresh.
    sheet.orientation, sheet.header_rows, sheet.kind = orientation, rows, kind if kind in KINDS else sheet.kind


def _amend_column(
    column: Column, place: str, posted: Posted[str, object], targets: dict[str, Target], keys: dict[str, str]
) -> Iterator[str]:
    typed = str(posted.get(f"target-{place}", column.target))
    if fold(typed) and fold(typed) not in keys:
        yield f"For “{column.header}”, “{typed}” is not in the list. Choose from it, or leave the box empty."
    elif (key := keys.get(fold(typed), "")) != column.target:
        column.target, column.codes, column.remark = key, {}, ""
    elif key:
        for at, text in enumerate(column.codes):
            if (code := str(posted.get(f"code-{place}-{at}", ""))) in targets[key].meanings:
                column.codes[text] = code
