"""A participant file as its column names, and how often each combination of the chosen columns' cells occurs."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from references.readers.reading import Unreadable
from references.readers.rows import Grid, open_grid
from studies.names import tidy

MAX_BYTES = 100 * 10**6
MAX_PARTICIPANTS = 1_000_000
MAX_COMBINATIONS = 250_000
MAX_COLUMNS = 2_000
_FIGURE = re.compile(r"[-−+]?[\d.,]*\d")


@dataclass(frozen=True)
class Tally:
    checksum: str
    headings: list[str]
    columns: list[str]  # Those of the wanted columns that the file has, in the order of each combination's cells.
    combinations: Counter[tuple[str, ...]]

    def cells(self, column: str) -> Counter[str]:
        at, found = self.columns.index(column), Counter[str]()
        for cells, people in self.combinations.items():
            found[cells[at]] += people
        return found


def read_tally(chunks: Iterable[bytes], wanted: Collection[str]) -> Tally:
    """Raises `Unreadable`. The readers need a path, so the file has one until this returns."""
    checksum = hashlib.sha256()
    with TemporaryDirectory() as folder:
        path = Path(folder, "participants")
        with path.open("wb") as file:
            for chunk in chunks:
                checksum.update(chunk)
                file.write(chunk)
        with open_grid(path) as grid:
            places = _places(grid.header)
            columns = [name for name in places if name in wanted]
            combinations = _combinations(grid, [places[name] for name in columns]) if columns else Counter()
    return Tally(checksum.hexdigest(), list(places), columns, combinations)


def _places(header: list[str]) -> dict[str, int]:
    names = [tidy(cell.replace("\0", ""))[:100] for cell in header]
    if sum(map(bool, names)) < 2:
        raise Unreadable("This file needs a row of column names, with a column each for the score and the diagnosis.")
    if len(names) > MAX_COLUMNS:
        raise Unreadable(f"This file has more than {MAX_COLUMNS:,} columns. Delete those that are not needed.")
    # Without a header, the first participant would be shown as the column names, and not counted.
    if at := next((at for at, name in enumerate(names, 1) if _FIGURE.fullmatch(name)), 0):
        raise Unreadable(
            f"The first row has a number in column {at}, so it may be a participant. "
            "Start the table with a row of column names, none of which is just a number."
        )
    uses = Counter(names)
    return {name if uses[name] == 1 else f"{name} (column {at + 1})": at for at, name in enumerate(names) if name}


def _combinations(grid: Grid, places: list[int]) -> Counter[tuple[str, ...]]:
    found = Counter[tuple[str, ...]]()
    for count, row in enumerate(grid.rows, 1):
        if row.problem:
            raise Unreadable(f"Row {row.number:,} cannot be read. {row.problem} Mend or delete it.")
        if count > MAX_PARTICIPANTS:
            raise Unreadable(f"This file has more than {MAX_PARTICIPANTS:,} participants, which is the limit.")
        found[tuple([row.cells[at].replace("\0", "") for at in places])] += 1
        if len(found) > MAX_COMBINATIONS:
            raise Unreadable(
                f"The chosen columns have more than {MAX_COMBINATIONS:,} combinations of values. "
                "Check the columns, or round the continuous ones."
            )
    if not found:
        raise Unreadable("This file has column names, but no participants.")
    return found
