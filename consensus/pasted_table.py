"""Cuts a block copied from a paper or a spreadsheet into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable

from consensus.parsing import Ambiguous, Unreadable, clean_text
from consensus.printed import Percent, read_estimate
from studies.names import tidy

MAX_BLOCK = 100_000
MAX_LINES = 501
MAX_COLUMNS = 40
MOST_WORDS_IN_A_HEADING = 6

Grid = list[list[str]]

_EMPTY = re.compile(r"[-–—−.·…]*|n/?a|n\.a\.|(1(\.0+)? )?[(\[]?ref(\.|erence|erent)?[)\]]?", re.IGNORECASE)
_WORD = re.compile(r"(?:[(\[][^()\[\]]*[)\]]|[^ \t])+")
_BETWEEN = re.compile(r"to|±|[<>≤≥]")


def is_empty(cell: str) -> bool:
    """Whether a cell holds only what tables print for nothing."""
    return bool(_EMPTY.fullmatch(cell))


def is_not_reported(cell: str) -> bool:
    return cell.casefold() in ("nr", "n.r.", "not reported")


def is_figure(cell: str) -> bool:
    try:
        return not read_estimate(cell.lstrip("<>≤≥"), Percent.KEEP).name and bool(cell)
    except Unreadable as error:
        return isinstance(error, Ambiguous) and not cell[0].isalpha()


def read_grid(text: str, is_heading: Callable[[str], bool]) -> Grid:
    """Lines of equally many cells. `is_heading` helps to cut a header that has only spaces between its headings."""
    clean_text(text, MAX_BLOCK)
    text = text.replace("\0", "").lstrip("\ufeff")
    lines = [line for line in text.splitlines() if tidy(line)]
    if len(lines) > MAX_LINES:
        raise Unreadable(f"This has {len(lines):,} lines, and the limit is {MAX_LINES - 1} and a header.")
    if "\t" in text:  # Excel quotes a cell that has a line break in it.
        cut = csv.reader(io.StringIO(text, newline=""), "excel-tab")
        grid = [cells for line in cut if any(cells := [_tidied(cell) for cell in line])]
    elif named := _named_figures(tidy(text)):
        grid = named
    else:
        grid = _cut_at_spaces(lines, is_heading)
    width = max(map(len, grid), default=0)
    if width > MAX_COLUMNS:
        raise Unreadable(f"This has {width:,} columns, and the limit is {MAX_COLUMNS}.")
    return [cells + [""] * (width - len(cells)) for cells in grid]


def swapped(grid: Grid) -> Grid:
    if len(grid) > MAX_COLUMNS:
        raise Unreadable(f"Swapping would make {len(grid):,} columns, and the limit is {MAX_COLUMNS}.")
    return [list(column) for column in zip(*grid, strict=True)]


def _tidied(cell: str) -> str:
    """A thin space is kept, since between digits it groups thousands."""
    return "\u202f".join(map(tidy, re.split(r"(?<=\d)[\u2009\u202f\u00a0](?=\d{3}(?!\d))", cell)))


def _named_figures(text: str) -> Grid:
    """A run such as "MSE = 11.26; and R² = .38" as a header and one line. Empty for any other text."""
    text = re.sub(r"^\((.*)\)$", r"\1", text.rstrip("."))
    parts = re.split(r"[;,] (?:and )?(?=[^\W\d][^=;,()]*=(?![^(]*\)))", text)
    pairs = [[side.strip() for side in part.split("=", 1)] for part in parts]
    return swapped(pairs) if all(len(pair) == 2 and is_figure(pair[1]) for pair in pairs) else []


def _words(line: str) -> list[str]:
    """Words, and figures with their intervals."""
    words: list[str] = []
    for word in _WORD.findall(_tidied(line)):
        last = words[-1] if words else ""
        follows_figure = is_figure(last) and (word[0] in "([%" or word in ("to", "±"))
        if follows_figure or (_BETWEEN.fullmatch(last.rpartition(" ")[2]) and is_figure(word)):
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def _figures_at_end(words: list[str]) -> int:
    marks = [is_figure(word) or is_empty(word) or is_not_reported(word) for word in reversed(words)]
    return [*marks, False].index(False)


def _cut_at_spaces(lines: list[str], is_heading: Callable[[str], bool]) -> Grid:
    """A PDF gives only spaces. A line is then a name, and as many figures as most lines end in."""
    worded = [_words(line) for line in lines]
    counts = [_figures_at_end(words) for words in worded]
    usual = Counter(filter(None, counts))
    if 2 * usual.total() < len(lines) - 1:
        return [[tidy(line)] for line in lines]
    width = min(usual, key=lambda count: (-usual[count], count), default=0)
    full = [words for words, count in zip(worded, counts, strict=True) if count >= width > 0]
    if len(full) > 1 and len({tuple(words[:-width]) for words in full}) == 1 and full[0][:-width]:
        width -= 1  # "Model 1", "Model 2": the number is part of the name.
    grid = []
    for number, (words, count) in enumerate(zip(worded, counts, strict=True)):
        cut = len(words) - width
        if count >= width:
            grid.append([" ".join(words[:cut]), *words[cut:]])
        elif number == 0 and not count:
            grid.append(_cut_header(words, width, is_heading))
        else:  # Nothing tells which of its cells are the empty ones.
            grid.append([" ".join(words)])
    return grid


def _cut_header(words: list[str], width: int, is_heading: Callable[[str], bool]) -> list[str]:
    """From the right. Words that are no known heading make one heading between those that are."""
    is_word_each, headings = len(words) <= width + 1, list[str]()
    words, was_known = list(words), True
    while words and (len(headings) < width or not was_known):
        sizes = range(min(MOST_WORDS_IN_A_HEADING, len(words)), 0, -1)
        size = next((size for size in sizes if is_heading(" ".join(words[-size:]))), 0)
        if len(headings) == width and (size or is_word_each or len(words) == 1):
            break
        if size or was_known or is_word_each or len(words) <= width - len(headings) + 1:
            headings.insert(0, " ".join(words[-(size or 1) :]))
        else:
            headings[0] = f"{words[-1]} {headings[0]}"
        del words[-(size or 1) :]
        was_known = bool(size)
    return [" ".join(words), *[""] * (width - len(headings)), *headings]
