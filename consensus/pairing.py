"""Which row of one sheet is which row of the other. Position never counts."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from consensus.definition import Form, Section
from consensus.equality import row_essence, row_identity
from consensus.values import Cells, Part, RowId


def pair_rows(form: Form, section: Section, first: Part, second: Part) -> dict[RowId, RowId]:
    """Pairs from `first` to `second`. Rows whose key is not theirs alone are left for people to pair."""
    pairs = {row: row for row in first if row in second}  # One sheet began as a copy of the other.

    def unpaired(side: Part, key: Callable[[Cells], Hashable]) -> dict[Hashable, list[RowId]]:
        taken = {*pairs, *pairs.values()}
        rows = defaultdict(list)
        for row, cells in side.items():
            if row not in taken:
                rows[key(cells)].append(row)
        return rows

    ours, theirs = (unpaired(side, lambda cells: row_essence(section, cells)) for side in (first, second))
    for key, rows in ours.items():
        pairs.update(zip(rows, theirs.get(key, []), strict=False))
    ours, theirs = (unpaired(side, lambda cells: row_identity(form, section, cells)) for side in (first, second))
    for key, rows in ours.items():
        if len(rows) == len(theirs.get(key, [])) == 1:
            pairs[rows[0]] = theirs[key][0]
    return pairs
