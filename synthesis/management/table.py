"""A spreadsheet of results, with a row for each study."""

import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from consensus import parsing
from references.readers.reading import Unreadable
from references.readers.rows import Grid, Row, open_grid
from synthesis.management.cells import decimal_mark, is_blank, read_cell
from synthesis.management.headings import ACCURACY, COUNTS, Column, Unclear, find_columns, is_heading
from synthesis.statistics.measures import Measure

MAX_BYTES = 20_000_000
MAX_ROWS = 10_000
_FAULTS_SHOWN = 10
_SUMMARY = re.compile(r"(?i)(total|sum|overall|pooled|summary|mean|average)( (estimate|result|\(.*\)))?:?")
_NEEDED = {
    Measure.C_STATISTIC: "c_statistic",
    Measure.OE_RATIO: "oe_ratio, or n_events and expected_events",
    Measure.SLOPE: "slope",
    Measure.CALIBRATION_IN_THE_LARGE: "citl",
}


class Study(NamedTuple):
    row: int
    label: str
    figures: dict[str, float]  # By the fields of `Reported`, or by COUNTS.
    cutoff: float | str | None = None


class Omitted(NamedTuple):
    row: int
    study: str
    reason: str


class Table(NamedTuple):
    studies: list[Study]
    omitted: list[Omitted]
    unused_columns: list[str]
    remarks: list[str]


def read_table(path: Path, measure: str) -> Table:
    """Raises `Unreadable`, which names each bad cell by its row and column."""
    grid, rows = _rows(path)
    columns = _columns(grid.header, measure)
    mark = decimal_mark(row.cells[each.position] for row in rows for each in columns if each.field != "study")
    used = {column.position for column in columns}
    table = Table([], [], [name for index, name in enumerate(grid.header) if name and index not in used], [])
    faults: list[str] = []
    in_percent: set[Column] = set()
    for row in rows:
        cells = {column: " ".join(row.cells[column.position].split()) for column in columns}
        label = next((text for column, text in cells.items() if column.field == "study"), "")
        if reason := _why_no_study(row, label, grid.header):
            table.omitted.append(Omitted(row.number, label, reason))
        elif row.problem:
            faults.append(f"Row {row.number}: {row.problem}")
        else:
            figures = _figures(row.number, cells, measure, mark, faults, in_percent)
            cutoff = next((_cutoff(text) for column, text in cells.items() if column.field == "cutoff"), None)
            table.studies.append(Study(row.number, label or f"Row {row.number}", figures, cutoff))
    if faults:
        more = [f"And {len(faults) - _FAULTS_SHOWN:,} more."] if faults[_FAULTS_SHOWN:] else []
        raise Unreadable("\n".join(faults[:_FAULTS_SHOWN] + more))
    table.remarks.extend(f"Percentages in “{each.heading}” were read as proportions." for each in sorted(in_percent))
    table.remarks.extend(f"The sheet “{name}” was not read." for name in grid.other_sheets)
    table.remarks.extend(
        f"“{each.heading}” was taken to describe the measure that is pooled. If it does not, rename it."
        for each in columns
        if each.is_assumed
    )
    table.remarks.extend(_repeats(table.studies))
    return table


def _rows(path: Path) -> tuple[Grid, list[Row]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"This file is larger than the limit of {MAX_BYTES // 10**6} MB.")
        with open_grid(path, is_heading) as grid:
            rows = list(islice(grid.rows, MAX_ROWS + 1))
    except OSError as error:
        raise Unreadable(f"This file cannot be opened: {error.strerror}.") from error
    if not rows:
        raise Unreadable("This file has no rows below a header.")
    if len(rows) > MAX_ROWS:
        raise Unreadable(f"This table has more than the limit of {MAX_ROWS:,} rows.")
    return grid, rows


def _columns(header: list[str], measure: str) -> list[Column]:
    try:
        columns = find_columns(header, measure)
    except Unclear as error:
        raise Unreadable(str(error)) from error
    fields = {column.field for column in columns}
    if measure == ACCURACY:
        lacking = " or ".join(name for name in COUNTS if name not in fields)
    else:
        is_enough = fields & {"value", "interval", "eo_ratio", "expected_events", "expected_risk"}
        lacking = "" if is_enough else _NEEDED[Measure(measure)]
    if lacking:
        headings = ", ".join(f"“{heading[:40]}”" for heading in header[:16])
        raise Unreadable(f"No column is headed {lacking}. The headings are {headings}. Check --measure, or rename one.")
    return columns


def _why_no_study(row: Row, label: str, header: list[str]) -> str:
    first, *others = (cell.strip() for cell in row.cells)
    if [first, *others] == header:
        return "It repeats the header."
    if not any(others) and (row.problem or not label) and re.search(r"[^\W\d]{3}", first) and len(header) > 1:
        return "It is a note, with no figures."
    return "It sums up the other rows, to judge by its name." if _SUMMARY.fullmatch(label) else ""


def _figures(
    number: int, cells: dict[Column, str], measure: str, mark: str, faults: list[str], in_percent: set[Column]
) -> dict[str, float]:
    """Adds to `faults` and `in_percent`."""
    figures: dict[str, float] = {}
    scaled = set()
    for column, text in cells.items():
        if column.field in ("study", "cutoff") or is_blank(text):
            continue
        try:
            found, was_scaled = read_cell(text, column, measure, mark)
            if any(figures.get(name, figure) != figure for name, figure in found.items()):
                raise parsing.Unreadable(f"“{text}” disagrees with another cell of this row.")
        except parsing.Unreadable as error:
            faults.append(f"Row {number}, column “{column.heading}”: {error}")
            continue
        figures |= found
        if was_scaled:
            in_percent.add(column)
            scaled |= set(found)
    if "value" in scaled and not scaled >= figures.keys() & {"se", "ci_lower", "ci_upper"}:
        faults.append(f"Row {number}: The estimate is a percentage, and its SE or CI is not. Give them in one way.")
    return figures


def _cutoff(text: str) -> float | str | None:
    """A number where it is one, so that 10, 10.0 and ≥10 are the same cut-off."""
    if is_blank(text):
        return None
    try:
        number = float(parsing.read_number(re.sub("^(≥|>=) ?", "", text)))
    except parsing.Unreadable:
        return text
    return text if abs(number) > 1e15 else int(number) if number.is_integer() else number


def _repeats(studies: list[Study]) -> list[str]:
    first: dict[object, int] = {}
    return [
        f"Row {study.row} repeats row {row}, and both are counted."
        for study in studies
        if study.figures and (row := first.setdefault(repr(study[1:]), study.row)) != study.row
    ]
