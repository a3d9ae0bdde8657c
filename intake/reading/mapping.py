"""How a spreadsheet is to be read: what Concord proposes, and a lead corrects."""

from enum import StrEnum

from msgspec import Struct, field


class Orientation(StrEnum):
    ROWS = "rows"  # A row for each study or model.
    COLUMNS = "columns"  # A column for each. Read "row" for "column" below, and the reverse.
    CELLS = "cells"  # A row for each answer: one column names the item, and another holds the value.
    SKIP = "skip"


class Column(Struct, kw_only=True, forbid_unknown_fields=True):
    place: str  # As the spreadsheet shows it: a letter, or a row's number. With a row for each answer, the item's name.
    header: str = ""
    samples: list[str] = field(default_factory=list)
    target: str = ""  # The key of one of `targets(forms)`. Empty if the column is left out.
    codes: dict[str, str] = field(default_factory=dict)  # A cell's text → a key of the target's `meanings`.
    remark: str = ""  # Why it is left out, where there is more to say than that nothing matched.


class SheetMapping(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    orientation: Orientation = Orientation.ROWS
    header_rows: list[int] = field(default_factory=list)  # From 1. The last one holds the columns' own headers.
    kind: str = ""  # "development" or "validation", for rows that do not say.
    columns: list[Column] = field(default_factory=list)
    remark: str = ""  # Why it is skipped.


class Question(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a code means. One answer serves every column of its sort, except where a column's `codes` has its own."""

    about: str  # The sort of column, such as "ratings".
    value: str
    text: str = ""
    choices: dict[str, str] = field(default_factory=dict)  # Possible answers, with their labels.
    answer: str = ""


class Mapping(Struct, kw_only=True, forbid_unknown_fields=True):
    questions: list[Question] = field(default_factory=list)
    sheets: list[SheetMapping] = field(default_factory=list)

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def used_sheets(self) -> list[SheetMapping]:
        return [sheet for sheet in self.sheets if sheet.orientation is not Orientation.SKIP]

    @property
    def unmapped(self) -> list[tuple[SheetMapping, Column]]:
        return [(sheet, column) for sheet in self.used_sheets for column in sheet.columns if not column.target]
