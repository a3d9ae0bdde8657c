"""Reading a pasted list of studies: labels, references, DOIs, or rows from a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from references.citations import YEAR, Citation, is_author_list, is_surname, read_citation, split_doi
from studies.labels import AUTHOR_YEAR, LABEL_LENGTH, as_label, suggest_label
from studies.names import LIST_MARKER, tidy, without_marker

MAX_LINES = 500
MAX_COLUMNS = 100
MAX_LINE_LENGTH = 5000
MAX_LENGTH = 250_000

# Excel quotes a cell that holds a line break, and doubles the quotes in it. Unlike the csv module, this leaves
# alone a quotation mark that merely opens a title.
_CELL = re.compile(r'(?:"(?P<quoted>(?:[^"\t]|"")*+)"|(?P<plain>[^\t\n]*))(?P<end>[\t\n])')
_HEADINGS = {
    "label": r"stud(y|ies)( (id|label|name))?|label|included studies|(first )?author (and )?year",
    "authors": r"(first )?authors?( s)?",
    "year": r"(publication )?year( of publication)?",
    "title": r"(article |study )?title",
    "journal": r"journal( name)?|source( title)?|publication title",
    "doi": r"doi( link)?",
    "citation": r"(full )?(citation|reference)s?|reports?",
}


class UnreadableList(ValueError):
    """Its message names the cause, and is shown as it is."""


@dataclass(frozen=True)
class Line:
    label: str
    is_suggested: bool
    citation: Citation | None
    other: tuple[str, ...] = ()
    """Cells that are neither the label nor part of the reference."""


def _rows(text: str) -> Iterator[list[str]]:
    cells = []
    for cell in _CELL.finditer("\n".join(text.splitlines()) + "\n"):
        cells.append(cell["plain"] if cell["quoted"] is None else cell["quoted"].replace('""', '"'))
        if cell["end"] == "\n":
            yield cells
            cells = []


def _role(heading: str) -> str:
    words = " ".join(re.findall(r"\w+", heading.lower()))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), "")


def _is_header(cells: list[str]) -> bool:
    return any(map(_role, cells)) and not any(re.search(YEAR, cell) for cell in cells)


def _line(text: str, label: str, citation: Citation, other: tuple[str, ...] = ()) -> Line:
    suggested = "" if label else suggest_label(citation) or text[: LABEL_LENGTH - 10].strip()
    return Line(label or suggested, not label, citation if citation != Citation() else None, other)


def _read_text(text: str) -> list[Line]:
    listed = [part.strip() for part in re.split(r"(?<=\d\d\d\d)[,;]|(?<=\d\d\d\d[a-z)])[,;]", text) if part.strip()]
    if len(listed) > 1 and all(AUTHOR_YEAR.fullmatch(part) for part in listed):
        return [_line(part, as_label(part), Citation()) for part in listed]
    doi, rest = split_doi(text)
    if label := as_label(rest.rstrip(" :–—-") if doi else rest):
        return [_line(text, label, Citation(doi=doi))]
    if (cited := AUTHOR_YEAR.match(text)) and (label := as_label(cited[0])):
        separator = re.match(r" ?[:–—|] ?| - ", text[cited.end() :])
        citation = read_citation(text[cited.end() + (separator.end() if separator else 0) :].strip())
        if separator or (citation.authors and citation.year and not is_author_list(cited["name"])):
            return [_line(text, label, citation)]
    return [_line(text, "", read_citation(text))]


def _guess_roles(cells: list[str]) -> list[str]:
    """What each cell of a row is, when no header says."""
    roles: list[str] = []
    has_year = any(re.fullmatch(YEAR, cell) for cell in cells)
    has_authors = any(map(is_author_list, cells))
    for cell in cells:
        read = read_citation(cell)
        is_first = not any(roles)
        fits = {
            "year": re.fullmatch(YEAR, cell),
            "doi": read == Citation(doi=read.doi) and read.doi,
            "label": is_first and as_label(cell) and (re.search(YEAR, cell) or not has_year) and not cell.isdigit(),
            "authors": is_author_list(cell) or (is_first and as_label(cell) and not has_authors and has_year),
            "citation": read.title and (read.doi or (read.authors and read.year)),
            "title": len(cell.split()) >= 3 or ("authors" in roles and not cell.isdigit()),
            "journal": "title" in roles and not cell.isdigit(),
        }
        role = next((role for role, fit in fits.items() if cell and fit and role not in roles), "")
        roles.append(role or ("label" if is_first and as_label(cell) and not cell.isdigit() else ""))
    return roles


def _read_cells(cells: list[str], headings: list[str]) -> Line:
    headings = (headings + [""] * len(cells))[: len(cells)]
    roles = [_role(heading) for heading in headings] if any(headings) else _guess_roles(cells)
    found: dict[str, str] = {}
    other = []
    for cell, role, heading in zip(cells, roles, headings, strict=True):
        if role in ("authors", "citation") and AUTHOR_YEAR.fullmatch(cell):
            role = "label"
        elif role == "label" and (len(cell) > LABEL_LENGTH or (not as_label(cell) and read_citation(cell).authors)):
            role = "citation"
        is_misfit = (role == "year" and not re.fullmatch(YEAR, cell)) or (role == "doi" and split_doi(cell)[1])
        if cell and role and role not in found and not is_misfit:
            found[role] = cell
        elif cell:
            other.append(f"{heading}: {cell}" if heading else cell)
    label, year = found.get("label", ""), int(found["year"]) if "year" in found else None
    if label.isdigit() and len(found) > 1:  # A running number, under a heading such as "Study ID".
        other.append(label)
        label = ""
    doi = split_doi(found.get("doi", ""))[0]
    columns = Citation(found.get("authors", ""), year, found.get("title", ""), found.get("journal", ""), doi)
    citation = read_citation(found.get("citation", ""))
    for name in (field.name for field in fields(Citation)):
        if value := getattr(columns, name):
            if getattr(citation, name) not in ("", None, value):
                other.append(str(getattr(citation, name)))
            citation = replace(citation, **{name: value})
    if not label and year and citation == Citation(citation.authors, year) and is_surname(citation.authors):
        label, citation = citation.authors, Citation(year=year)  # Only a surname and a year: a label in two cells.
    label = as_label(without_marker(label)) or label
    if year and label and not citation.authors and not re.search(YEAR, label):
        label = as_label(f"{label} {year}") or label
    if label and citation == Citation(year=year) and str(year) in label:
        citation = Citation()
    return _line(" | ".join(filter(None, cells)), label, citation, tuple(other))


def _continues(previous: str, text: str) -> bool:
    """Whether an unnumbered line is the rest of the numbered reference above it, as in a list copied from a PDF."""
    above = read_citation(previous)
    if not above.authors or above.doi or as_label(previous) or AUTHOR_YEAR.fullmatch(text):
        return False
    return not above.year or not (previous.endswith(".") or read_citation(text).authors)


def _entries(rows: list[list[str]]) -> list[list[str]]:
    """The rows without their bullets and numbers, and with wrapped references put back together."""
    entries: list[list[str]] = []
    under_marker = False
    for row in rows:
        if not any(row):
            under_marker = False
            continue
        joined = "\t".join(map(tidy, row))
        is_marked = bool(LIST_MARKER.match(joined))
        cells = [cell for cell in map(tidy, without_marker(joined).split("\t")) if cell]
        if under_marker and not is_marked and len(cells) == 1 and _continues(entries[-1][0], cells[0]):
            entries[-1][0] += " " + cells[0]
            continue
        if all(map(AUTHOR_YEAR.fullmatch, cells)):  # The column headings of a table of studies.
            entries += [[cell] for cell in cells]
        else:
            entries.append(cells)
        under_marker = is_marked and len(cells) == 1
    return entries


def read_list(text: str) -> list[Line]:
    if len(text) > MAX_LENGTH:
        raise UnreadableList(f"That is more than {MAX_LENGTH:,} characters. Paste the list in parts.")
    rows = list(_rows(text))
    for number, row in enumerate(rows, 1):
        if sum(map(len, row)) > MAX_LINE_LENGTH:
            raise UnreadableList(f"Line {number} is over {MAX_LINE_LENGTH:,} characters. Put one study on each line.")
        if len(row) > MAX_COLUMNS:
            raise UnreadableList(f"Line {number} has over {MAX_COLUMNS} columns. Copy only labels and references.")
    filled = [cells for row in rows if any(cells := [tidy(cell) for cell in row])]
    headings = filled.pop(0) if filled and _is_header(filled[0]) else []
    _check_count(len(filled))
    if len(headings) > 1:
        lines = [_read_cells(cells, headings) for cells in filled]
    else:
        entries = _entries(filled if headings else rows)
        lines = [
            line for cells in entries for line in (_read_text(*cells) if len(cells) == 1 else [_read_cells(cells, [])])
        ]
    _check_count(len(lines))
    return lines


def _check_count(count: int) -> None:
    if not count:
        raise UnreadableList("There is no study in that text. Put one on each line.")
    if count > MAX_LINES:
        raise UnreadableList(f"That is {count:,} lines, and the limit is {MAX_LINES}. Paste the list in parts.")
