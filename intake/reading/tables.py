"""A sheet as fields with headers, and lines of values, whichever way round it was laid out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from exports.csv_writer import unguarded
from intake.reading.book import Sheet
from intake.reading.mapping import Orientation
from intake.reading.vocabulary import ITEM_COLUMN, VALUE_COLUMN
from intake.reading.words import gist
from references.readers.reading import Unreadable

_ERRORS = {"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}
_COMMENTS = {gist(word) for word in ("comment", "note", "rationale", "reason", "justification", "support")}


@dataclass(eq=False)
class Field:
    place: str
    header: str
    above: str  # The headers over its own, if there are several rows of them.
    values: list[str]  # One for each line.

    @cached_property
    def distinct(self) -> list[str]:
        return list(filter(None, dict.fromkeys(self.values)))

    @property
    def title(self) -> str:
        return " ".join(" › ".join(filter(None, [self.above, self.header])).split())


@dataclass
class Table:
    fields: list[Field]  # One with no values may be a heading over those after it.
    lines: list[str]  # Where each is, such as "row 5".
    titles: list[str] = field(default_factory=list)
    headings: dict[int, str] = field(default_factory=dict)  # The text of lines that hold nothing else.


def letters(index: int) -> str:
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=2)
def turned(sheet: Sheet, orientation: Orientation) -> Sheet:
    return sheet.transposed() if orientation is Orientation.COLUMNS else sheet


def table_of(sheet: Sheet, orientation: Orientation, header_rows: list[int]) -> Table:
    sheet = turned(sheet, orientation)
    rows = sorted(number - 1 for number in header_rows)
    if not rows or rows[0] < 0 or rows[-1] >= len(sheet.cells):
        raise Unreadable(f"header_rows for “{sheet.name}” needs numbers from 1 to {len(sheet.cells)}.")
    across = orientation is Orientation.COLUMNS
    own = sheet.cells[rows[-1]]
    uppers = [_spread(sheet.cells[row]) for row in rows[:-1]]
    table = Table([], [], [text for row in sheet.cells[: rows[-1]] for text in dict.fromkeys(row) if text])
    lines: list[list[str]] = []
    for index, cells in _lines(sheet, rows[-1]):
        if len(texts := set(cells) - {""}) == 1:
            table.headings[len(lines)] = texts.pop()
            cells = [""] * len(cells)
        table.lines.append(f"column {letters(index)}" if across else f"row {index + 1}")
        lines.append(cells)
    for index, header in enumerate(own):
        # An upper header with nothing under it is the field's own, unless it only reaches over from the left.
        header = header or next((text for row in reversed(rows) if (text := sheet.cells[row][index])), "")
        above = " ".join(dict.fromkeys(upper[index] for upper in uppers if upper[index] not in ("", header)))
        values = ["" if cells[index] == header else unguarded(cells[index]) for cells in lines]
        if header or any(values):
            table.fields.append(Field(str(index + 1) if across else letters(index), header, above, values))
    return _pivoted(table) if orientation is Orientation.CELLS else table


def _spread(row: list[str]) -> list[str]:
    """An upper header covers the columns up to the next one."""
    spread: list[str] = []
    for text in row:
        spread.append(text or (spread[-1] if spread else ""))
    return spread


def _lines(sheet: Sheet, header: int) -> Iterator[tuple[int, list[str]]]:
    """A line that is mostly merged into the one before it is part of that one."""
    groups: list[list[int]] = []
    for index, (before, cells) in enumerate(pairwise(sheet.cells[header:]), header + 1):
        filled = [at for at, text in enumerate(cells) if text]
        merged = sum((index, at) in sheet.continued and cells[at] == before[at] for at in filled)
        own = sum((index, at) not in sheet.continued for at in filled)
        if groups and groups[-1][-1] == index - 1 and merged > own and _only_adds(sheet, groups[-1][0], index):
            groups[-1].append(index)
        elif filled:
            groups.append([index])
    for group in groups:
        columns = zip(*(sheet.cells[index] for index in group), strict=True)
        yield group[0], [_joined(texts) for texts in columns]


def _only_adds(sheet: Sheet, first: int, index: int) -> bool:
    """Whether it labels or completes the first line's values. A second model or cut-off would fill the same cells."""
    pairs = zip(sheet.cells[first], sheet.cells[index], strict=True)
    return any(one and (not other or other.endswith(":")) for one, other in pairs) and any(
        text.endswith(":") for row in sheet.cells[first : index + 1] for text in row
    )


def _joined(texts: tuple[str, ...]) -> str:
    kept = [text for text in dict.fromkeys(texts) if text and text not in _ERRORS]
    return "; ".join(text for text in kept if len(kept) == 1 or not text.endswith(":"))


def item_and_value(table: Table) -> tuple[Field, Field] | None:
    """The two fields of a table with a row for each answer."""
    item, value = (
        next((each for each in table.fields if gist(each.header) in map(gist, names.split("|"))), None)
        for names in (ITEM_COLUMN, VALUE_COLUMN)
    )
    return (item, value) if item and value else None


def _pivoted(table: Table) -> Table:
    if not (found := item_and_value(table)):
        raise Unreadable("A sheet with a row for each answer needs a column headed “item”, and one headed “value”.")
    items, values = found
    keys = table.fields[: table.fields.index(items)]
    others = [each for each in table.fields[len(keys) :] if each not in found]
    comments = [each for each in others if gist(each.header) in _COMMENTS]
    pivot = Table([], [], table.titles)
    lines: dict[tuple[str, ...], dict[str, int]] = {}
    for line, item in enumerate(items.values):
        answers = lines.setdefault(tuple(each.values[line] for each in keys), {})
        if item in answers and values.values[answers[item]] != values.values[line]:
            raise Unreadable(f"{table.lines[answers[item]]} and {table.lines[line]} answer “{item}” differently.")
        if item:
            answers[item] = line
    lines = {key: answers for key, answers in lines.items() if answers}
    pivot.lines = [table.lines[min(answers.values())] for answers in lines.values()]
    for each in keys:
        pivot.fields.append(Field(each.place, each.header, "", [each.values[min(a.values())] for a in lines.values()]))
    for item in items.distinct:
        for source, header in [(values, item), *((each, f"{item} {each.header}") for each in comments)]:
            cells = [source.values[answers[item]] if item in answers else "" for answers in lines.values()]
            pivot.fields.append(Field(header, header, "", cells))
    for each in others:
        if each not in comments:
            cells = [_joined(tuple(each.values[line] for line in answers.values())) for answers in lines.values()]
            pivot.fields.append(Field(each.place, each.header, "", cells))
    return pivot
