"""What reading a file gives."""

from dataclasses import dataclass, field

from references.entry import Entry

NOT_AN_EXPORT = (
    "This is not an export that Concord reads. Export the records as RIS, PubMed (.nbib or XML), "
    "EndNote (XML or tagged), Web of Science text, BibTeX, CSV or Excel."
)


class Unreadable(ValueError):
    """A file that gives no records. The message names the cause, and says what to do."""


@dataclass(frozen=True)
class Damage:
    """A record that could not be read whole."""

    position: str  # As a person would look for it: "record 12, line 340", or "row 7".
    message: str
    is_kept: bool  # Whether what could be read of it is among the entries.

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


@dataclass(frozen=True)
class Column:
    heading: str
    field: str  # The field of `Entry` that it is read into, or "".
    examples: list[str]


@dataclass
class Reading:
    format: str  # For people: "RIS", "PubMed XML".
    entries: list[Entry] = field(default_factory=list)
    damage: list[Damage] = field(default_factory=list)
    source: str = ""  # The database that made the file, where the file shows it.
    query: str = ""  # The search, where the file gives it.
    columns: list[Column] = field(default_factory=list)  # Of a spreadsheet, in order.
    cells: list[list[str]] = field(default_factory=list)  # Each entry's row of a spreadsheet, if asked for.
    needs_mapping: bool = False  # A spreadsheet with no known title column. It has columns, and no entries.
