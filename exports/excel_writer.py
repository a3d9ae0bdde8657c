"""Tables as an Excel workbook, a sheet each."""

import io
import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from statistics import median_high
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import cell_autofit_width

from exports.colours import HEADER, HEADING, RULE, TONES
from exports.paging import page_breaks, placed, split_at
from exports.table import Cell, Heading, Plain, Table, as_cell
from exports.text import MOST_DECIMALS, as_text
from exports.upright import LONGEST_SYMBOL, symbol_columns, with_upright_headers
from exports.widths import body_columns, prose_widths, shown, words

# Excel's own limits.
LONGEST_TEXT = 32_767  # In UTF-16 code units.
MOST_DIGITS = 15
TALLEST_ROW = 409
CUT = " [Cut here: too long for an Excel cell. The CSV export has the whole text.]"

# Widths are in characters, and heights in points.
PAGE_WIDTH = 140  # Landscape A4, within the margins, at full size.
PORTRAIT_WIDTH = 95
WIDEST_PORTRAIT = 115  # What fits upright A4 at about 80%.
WIDEST_PAGE = 208  # What fits at about 70%. A wider table is split.
SPLIT_SCALE = 64  # Percent. It leaves slack, since programs differ in how wide they make a column.
WIDEST_COLUMN = NARROWEST_LABELS = 24
BOLD = 1.1  # How much wider bold letters are.
LINE_HEIGHT, DIGIT = 13, 5.6
LONGEST_UPRIGHT = 30  # A longer header takes more lines, side by side.
LINES_A_PIECE = 10  # Of a row that is too tall for Excel. A page can break between pieces.
MOST_KEY_LINES = 5

Call = tuple[Callable[..., object], tuple[object, ...]]  # A worksheet's method, and its arguments after the place.
Style = tuple[tuple[str, Any], ...]
_BODY: Style = (("text_wrap", True), ("valign", "vcenter"), ("border", 1), ("border_color", RULE))
_CENTRED: Style = (("align", "center"),)
_PROSE: Style = (("align", "left"), ("valign", "top"))
_HEADER: Style = (("bold", True), ("bg_color", HEADER))
_UPRIGHT: Style = (("rotation", 90), ("align", "center"), ("valign", "bottom"))
_MAJOR: Style = (("bold", True), ("bg_color", HEADING), ("valign", "vcenter"))
_MINOR: Style = (("italic", True), ("valign", "vcenter"))
_NOTE: Style = (("text_wrap", True), ("valign", "top"))


def to_excel(tables: Iterable[Table]) -> bytes:
    output = io.BytesIO()
    # Arial, or a font of the same widths, is on every system: with a substitute, pages would break elsewhere.
    options = {"in_memory": True, "default_format_properties": {"font_name": "Arial", "font_size": 10}}
    with Workbook(output, options) as workbook:
        for table in tables:
            (_write_tidy if table.tidy else _write_for_print)(workbook, table)
    return output.getvalue()


class _Sheet:
    """A worksheet that writes text as text and numbers as numbers, whatever they look like."""

    def __init__(self, workbook: Any, name: str, title: str) -> None:
        self.format = lru_cache(maxsize=None)(lambda style: workbook.add_format(dict(style)))
        self.page = workbook.add_worksheet(name)
        self.page.set_landscape()
        self.page.set_paper(9)  # A4
        self.page.set_margins(left=0.4, right=0.4, top=0.7, bottom=0.6)
        # "&" starts a code in a header, which holds 255 characters.
        self.page.set_header("&L&B" + textwrap.shorten(as_text(title), 120, placeholder="…").replace("&", "&&"))
        self.page.set_footer("&RPage &P of &N")

    def write(self, row: int, column: int, value: Plain, style: Style = (), marks: str = "") -> None:
        method, arguments = self._call_for(value, style, marks)
        method(row, column, *arguments)

    def write_plain(self, rows: Iterable[Sequence[Plain]], start: int) -> None:
        """Prepares each distinct value once, since a sheet can have 100,000 cells."""
        # Numbers are known by their digits, since 0.720 and 0.72 would be one key.
        texts: dict[str, Call] = {}
        numbers: dict[str, Call] = {}
        for row, values in enumerate(rows, start):
            for column, value in enumerate(values):
                if value is None:
                    continue
                calls, key = (texts, value) if isinstance(value, str) else (numbers, str(value))
                if key:
                    method, arguments = calls.get(key) or calls.setdefault(key, self._call_for(value, (), ""))
                    method(row, column, *arguments)

    def _call_for(self, value: Plain, style: Style, marks: str) -> Call:
        text = as_text(value)
        pattern = "@" if isinstance(value, str) or value is None else _number_pattern(text)
        if marks or pattern not in ("@", "0"):
            # A mark is part of the cell's format, so that its value can still be counted and filtered.
            style = (*style, ("num_format", f'{pattern}"{marks}"' if marks else pattern))
        form = [self.format(style)] if style else []
        if not text:
            return self.page.write_blank, (None, *form)
        if pattern != "@":
            return self.page.write_number, (float(text), *form)
        text = _fitted(text)
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take such a string for its own rich-text XML, and write it unescaped.
            return self.page.write_rich_string, (text[0], text[1], text[2:], *form)
        return self.page.write_string, (text, *form)

    def merge(self, row: int, column: int, span: int, style: Style, rows: int = 1) -> None:
        if span > 1 or rows > 1:
            self.page.merge_range(row, column, row + rows - 1, column + span - 1, "", self.format(style))

    def set_lines(self, row: int, lines: int) -> None:
        """Excel does not fit a row's height to merged cells, so heights are worked out here."""
        self.page.set_row(row, min(lines * LINE_HEIGHT + 3, TALLEST_ROW))

    def write_notes(self, row: int, notes: Iterable[str], widths: Sequence[int]) -> None:
        for note in notes:
            lines = textwrap.wrap(as_text(note), sum(widths), break_on_hyphens=False)
            # A long note takes several rows, since one row cannot run over a page.
            for start in range(0, len(lines), 20):
                piece = lines[start : start + 20]
                self.merge(row, 0, len(widths), _NOTE)
                self.write(row, 0, " ".join(piece), _NOTE)
                self.set_lines(row, len(piece))
                row += 1


def _number_pattern(printed: str) -> str:
    """The format that shows a number as it was printed, or "@" (text) for one that Excel would alter."""
    decimals = len(printed.partition(".")[2])
    if "E" in printed or decimals > MOST_DECIMALS or len(Decimal(printed).as_tuple().digits) > MOST_DIGITS:
        return "@"
    return "0." + "0" * decimals if decimals else "0"


def _fitted(text: str) -> str:
    if len(text) * 2 <= LONGEST_TEXT or len(units := text.encode("utf-16-le")) <= 2 * LONGEST_TEXT:
        return text
    return units[: 2 * (LONGEST_TEXT - len(CUT))].decode("utf-16-le", errors="ignore") + CUT


def _write_tidy(workbook: Any, table: Table) -> None:
    sheet = _Sheet(workbook, table.name, table.title)
    names = [cell.value for cell in table.head[0]]
    rows: Sequence[Sequence[Any]] = table.rows
    for column, name in enumerate(names):
        longest = max((len(as_text(row[column])) for row in rows[:100]), default=0)
        sheet.page.set_column(column, column, max(len(as_text(name)) + 4, min(longest + 1, 50)))
        sheet.write(0, column, name, _HEADER)
    sheet.write_plain(rows, 1)
    sheet.page.freeze_panes(1, 0)
    sheet.page.repeat_rows(0)
    sheet.page.autofilter(0, 0, len(rows), len(names) - 1)


def _write_for_print(workbook: Any, table: Table) -> None:
    table = with_upright_headers(table)
    sheet = _Sheet(workbook, table.name, table.title)
    room = PORTRAIT_WIDTH - table.width, WIDEST_PAGE - table.width  # A column is padded by about one.
    widths = prose_widths(table, _word_width, *room) if table.prose else _column_widths(table)
    padded = [width + 1 for width in widths]
    breaks = page_breaks(table.head[0], padded, WIDEST_PAGE + 1)
    sheet.page.hide_gridlines(2)
    if sum(padded) <= WIDEST_PORTRAIT:
        sheet.page.set_portrait()
    for column, width in enumerate(widths):
        sheet.page.set_column(column, column, width)

    for number, cells in enumerate(table.head):
        _write_header(sheet, number, list(split_at(breaks, cells)), widths, table)
    number = len(table.head)
    for row in table.rows:
        if isinstance(row, Heading):
            _write_heading(sheet, number, row, widths, is_split=bool(breaks))
            number += 1
        else:
            number += _write_row(sheet, number, list(split_at(breaks, map(as_cell, row))), widths, table.prose)

    sheet.page.freeze_panes(len(table.head), 1)
    sheet.page.repeat_rows(0, len(table.head) - 1)
    notes = [str(note) for note in table.notes]
    if not breaks:
        sheet.page.fit_to_pages(1, 0)
        sheet.write_notes(number + 1, [table.key, *notes], widths)
        return
    sheet.page.set_print_scale(SPLIT_SCALE)
    sheet.page.set_v_pagebreaks(breaks)
    sheet.page.repeat_columns(0)
    # The first column is on every page, and so is a key that fits it. Notes there would be printed as many times.
    key = table.key
    if _lines(key, widths[0]) > MOST_KEY_LINES:
        key, notes = "", [key, *notes]
    sheet.write_notes(number + 1, [f"{key} See also the next sheet's notes.".strip() if notes else key], widths[:1])
    if notes:
        apart = _Sheet(workbook, f"{table.name[:25]}-notes", table.title)
        apart.page.set_column(0, 0, PAGE_WIDTH)
        apart.page.fit_to_pages(1, 0)
        apart.write_notes(0, notes, [PAGE_WIDTH])


def _style(cell: Cell, column: int, is_prose: bool) -> Style:
    style = _BODY + (_PROSE if is_prose else _CENTRED if column else ())
    if cell.strong:
        style += (("bold", True),)
    return (*style, ("bg_color", TONES[cell.tone])) if cell.tone else style


def _write_header(sheet: _Sheet, row: int, cells: Sequence[Cell], widths: Sequence[int], table: Table) -> None:
    lines = 1
    for column, cell in placed(cells):
        style = _style(cell, column, table.prose) + _HEADER
        if cell.upright:
            style += _UPRIGHT
            lines = max(lines, math.ceil(min(len(shown(cell)) + 1, LONGEST_UPRIGHT) * DIGIT * BOLD / LINE_HEIGHT))
        else:
            lines = max(lines, _lines(shown(cell), sum(widths[column : column + cell.span]) - 1))
        sheet.merge(row, column, cell.span, style)
        sheet.write(row, column, cell.value, style, cell.marks)
    sheet.set_lines(row, lines)


def _write_heading(sheet: _Sheet, row: int, heading: Heading, widths: Sequence[int], is_split: bool) -> None:
    """Its text runs on over the empty cells beside it, if they are on its page and are enough."""
    style = _MINOR if heading.minor else _MAJOR
    room = widths[:1] if is_split else widths
    lines = _lines(as_text(heading.text), sum(room))
    if lines > 1:
        style += (("text_wrap", True),)
        sheet.merge(row, 0, len(room), style)
    for column in range(len(widths)):
        sheet.write(row, column, None if column else heading.text, style)
    sheet.set_lines(row, lines)


def _write_row(sheet: _Sheet, row: int, cells: Sequence[Cell], widths: Sequence[int], is_prose: bool) -> int:
    """Gives the number of rows taken. Text too tall for one row is merged down over several, and so stays whole."""
    places = list(placed(cells))
    lines = max((_lines(shown(cell), sum(widths[at : at + cell.span])) for at, cell in places), default=1)
    rows = 1 if lines * LINE_HEIGHT < TALLEST_ROW else math.ceil(lines / LINES_A_PIECE)
    for column, cell in places:
        style = _style(cell, column, is_prose)
        sheet.merge(row, column, cell.span, style, rows)
        sheet.write(row, column, cell.value, style, cell.marks)
    for each in range(rows):
        sheet.set_lines(row + each, math.ceil(lines / rows))
    return rows


@lru_cache(maxsize=1024)
def _lines(text: str, width: int) -> int:
    """A wide column holds more letters than digits, since its wide and narrow letters even out."""
    return sum(len(textwrap.wrap(line, width + 1 + width // 16)) or 1 for line in text.split("\n"))


def _column_widths(table: Table) -> list[int]:
    """The first column fits its labels. The others are as narrow as their words allow, and equal but for long names."""
    labels, *columns = body_columns(table)
    labels += [shown(row[0]) for row in table.head] + [row.text for row in table.rows if isinstance(row, Heading)]
    symbols = symbol_columns(table)
    widths = [LONGEST_SYMBOL if at in symbols else _body_width(set(texts)) for at, texts in enumerate(columns, 1)]
    usual = median_high(widths or [0])
    widths = [min(max(map(len, labels)) + 1, 50), *(max(width, usual) for width in widths)]
    for row in table.head:
        for start, cell in list(placed(row))[1:]:
            # Each column under a merged header has room for it, since a page break can leave that column alone.
            needed = (_upright_width if cell.upright else _word_width)(shown(cell))
            if start in symbols:
                needed = math.ceil(needed / cell.span)
            for column in range(start, start + cell.span):
                widths[column] = max(widths[column], needed)
    # Labels on two lines are better than a page more.
    if NARROWEST_LABELS <= (left := WIDEST_PAGE - table.width - sum(widths[1:])) < widths[0]:
        widths[0] = left
    return widths


def _body_width(texts: set[str]) -> int:
    longest = max(map(len, texts), default=0)
    return max(9, _word_width(" ".join(texts)), min(longest // 2, WIDEST_COLUMN))


def _upright_width(text: str) -> int:
    return math.ceil(_lines(text, LONGEST_UPRIGHT) * LINE_HEIGHT / DIGIT)


def _word_width(text: str) -> int:
    """Room for the widest word, in bold. It is measured, since "Mohammadi" is far wider than "Pirillini"."""
    digit = cell_autofit_width("00") - cell_autofit_width("0")
    padding = cell_autofit_width("0") - digit
    pixels = max((cell_autofit_width(word) - padding for word in set(words(text))), default=0)
    return min(math.ceil(BOLD * pixels / digit), WIDEST_COLUMN)
