"""References in a spreadsheet, one a row."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from exports.csv_writer import unguarded
from references.entry import FIELDS
from references.readers.entries import Fields, add_entry, labelled_pmid, page_range
from references.readers.headings import JOINED, is_heading, known_columns
from references.readers.limits import MAX_RECORDS
from references.readers.plain import plain_line
from references.readers.reading import NOT_AN_EXPORT, Column, Damage, Reading, Unreadable
from references.readers.rows import Grid, Row
from references.readers.sources import Clues

_PRODUCERS = {
    "UT": "Web of Science", "UT (Unique WOS ID)": "Web of Science", "EID": "Scopus", "PUI": "Embase",
    "Embase Link": "Embase", "CENTRAL ID": "Cochrane CENTRAL", "NIHMS ID": "PubMed", "IEEE Terms": "IEEE Xplore",
    "NCT Number": "ClinicalTrials.gov", "StoreId": "ProQuest",
}  # fmt: skip
_PAGE_PARTS = ("first_page", "last_page", "article_number")
# PubMed's "Eur J Med. 2020 Feb;63(2):103-9. doi: …".
_CITED_AT = re.compile(r"\. \d{4}[^;:.]{0,20}(?:;([^(:.]{0,30})(?:\(([^:]{0,40})\))?)?(?::([^.]{1,40}(?:\.e\d+)?))?\.")
# Embase's "Eur J Med (2020) 63:2 (103-109). Date of Publication: …".
_EMBASE_SOURCE = re.compile(
    r"(?P<journal>.{1,300}?) \((?P<year>\d{4})\)(?: (?P<volume>\d+)(?::(?P<issue>[\w-]+))?)?"
    r"(?:[^()]{0,40}\((?P<pages>[\w-]+)\))?"
)
_EXAMPLES = 3


def read_spreadsheet(grid: Grid, mapping: Sequence[str] | None, keeps_cells: bool = False) -> Reading:
    query = next((row[1].strip() for row in grid.above if len(row) > 1 and row[0].strip() == "SEARCH QUERY"), "")
    if _has_fields_by_row(grid):
        grid = _turned(grid)
    columns = known_columns(grid.header)
    if not grid.is_regular and "title" not in columns:
        raise Unreadable(NOT_AN_EXPORT)
    if mapping is not None:
        columns = _mapped(columns, mapping, len(grid.header))
    sample = list(islice(grid.rows, 50))
    reading = Reading(grid.format, query=query, columns=_described(grid.header, columns, sample))
    if "title" not in columns:
        if not sample:
            raise Unreadable(NOT_AN_EXPORT)
        reading.needs_mapping = True
        return reading
    clues = Clues()
    for row in chain(sample, grid.rows):
        if row.cells != grid.header:  # Files that were joined repeat it.
            fields = _fields(row.cells, columns)
            clues.add(fields.get("url", ""))
            add_entry(reading, fields, f"row {row.number}", row.problem)
            if keeps_cells and len(reading.cells) < len(reading.entries):
                reading.cells.append([unguarded(cell) for cell in row.cells])
    for name in grid.other_sheets:
        reading.damage.append(
            Damage(f"sheet “{name}”", "Only one sheet is read. Save this one as its own file.", False)
        )
    reading.source = next((name for heading, name in _PRODUCERS.items() if heading in grid.header), clues.source)
    return reading


def _shown_as(field: str) -> str:
    return "pages" if field in _PAGE_PARTS else field if field in FIELDS else ""


def _mapped(known: dict[str, list[int]], mapping: Sequence[str], width: int) -> dict[str, list[int]]:
    """A column that is left as it was recognised keeps its rank and its part, such as the last page."""
    if unknown := set(mapping) - {"", *FIELDS}:
        raise Unreadable(f"A record has no field called “{min(unknown)}”. The fields are: {', '.join(FIELDS)}.")
    if len(mapping) != width:
        raise Unreadable(f"The file has {width} columns, but {len(mapping)} were matched to fields.")
    columns = {field: [at for at in places if mapping[at] == _shown_as(field)] for field, places in known.items()}
    kept = set(chain.from_iterable(columns.values()))
    for at, field in enumerate(mapping):
        if field and at not in kept:
            columns.setdefault(field, []).append(at)
    if len(columns.get("pages", ())) == 2 and columns["pages"][0] not in kept:
        first, last = columns.pop("pages")
        columns |= {"first_page": [first], "last_page": [last]}
    return {field: places for field, places in columns.items() if places}


def _described(header: list[str], columns: dict[str, list[int]], sample: list[Row]) -> list[Column]:
    fields = {at: _shown_as(field) for field, places in columns.items() for at in places}
    described = []
    for at, heading in enumerate(header):
        examples = filter(None, (plain_line(row.cells[at][:200]) for row in sample))
        described.append(Column(plain_line(heading[:200]), fields.get(at, ""), list(islice(examples, _EXAMPLES))))
    return described


def _fields(cells: list[str], columns: dict[str, list[int]]) -> Fields:
    fields = {}
    for field, places in columns.items():
        texts = [unguarded(cells[at]) for at in places if cells[at] and not cells[at].isspace()]
        if texts:
            fields[field] = "\n".join(texts) if field in JOINED else texts[0]
    if "pages" not in fields:
        first, last, number = (fields.get(part, "") for part in _PAGE_PARTS)
        fields["pages"] = page_range(first, last) or number
    if "pmid" not in fields:
        fields["pmid"] = labelled_pmid(fields.pop("extra", ""))
    if "Date of Publication" in fields.get("journal", "") and (source := _EMBASE_SOURCE.match(fields["journal"])):
        parts = source.groupdict("")
        fields = parts | {field: text for field, text in fields.items() if text} | {"journal": parts["journal"]}
    if cited := _CITED_AT.search(fields.pop("citation", "")):
        for field, text in zip(("volume", "issue", "pages"), cited.groups(""), strict=True):
            fields[field] = fields.get(field) or text
    return fields


def _has_fields_by_row(grid: Grid) -> bool:
    """Embase can write each field on a row of its own, after its name in capitals."""
    sample = list(islice(grid.rows, 20))
    grid.rows = chain(sample, grid.rows)
    names = [row[0].strip() for row in (*grid.above, grid.header, *(row.cells for row in sample)) if row]
    return "TITLE" in names and len({name for name in names if name.isupper() and is_heading(name)}) > 2


def _turned(grid: Grid) -> Grid:
    records: list[tuple[int, dict[str, str]]] = []
    top = [Row(number, cells) for number, cells in enumerate([*grid.above, grid.header], 1)]
    for row in chain(top, grid.rows):
        name = row.cells[0].strip()
        # A field that comes again starts a record too, in case that one has no title.
        if name == "TITLE" or (is_heading(name) and (not records or name in records[-1][1])):
            records.append((row.number, {}))
        if len(records) > MAX_RECORDS:
            break  # One too many is enough for the refusal.
        if records and is_heading(name):
            records[-1][1][name] = "; ".join(filter(None, map(str.strip, row.cells[1:])))
    header = list(dict.fromkeys(name for _, record in records for name in record))
    rows: Iterator[Row] = (Row(number, [record.get(name, "") for name in header]) for number, record in records)
    return Grid(grid.format, [], header, rows)
