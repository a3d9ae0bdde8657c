"""Cuts a block copied from a paper or a spreadsheet into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import product

from consensus.parsing import Ambiguous, Unreadable, clean_text
from consensus.printed import Percent, read_estimate
from studies.names import tidy

MAX_BLOCK = 100_000
MAX_LINES = 501
MAX_COLUMNS = 40
MOST_WORDS_IN_A_HEADING = 6
MOST_LOOSE_DASHES = 4

Grid = list[list[str]]
IsHeading = Callable[[str], bool]

INTERVAL = r"(?:[\d.]+ ?% ?)?(?:CI|confidence interval)"
UNADJUSTED = re.compile(r"\b(?:un-?adjusted|crude|(?:uni|bi)-?varia(?:ble|te))\b", re.IGNORECASE)
ADJUSTED = re.compile(r"(?<!un-)\b(?:adjusted|multi-?varia(?:ble|te))\b", re.IGNORECASE)
ANALYSIS = re.compile(f"{UNADJUSTED.pattern}|{ADJUSTED.pattern}", re.IGNORECASE)
_DASHES = frozenset("-–—−‐‑‒")
_THRESHOLD = re.compile(r"[<>≤≥] ?[1-9][\d.]*")  # As in "Age ≥ 65".
_EMPTY = re.compile(r"[-–—−.·…]*|n/?a|n\.a\.|(1(\.0+)? )?[(\[]?ref(\.|erence|erent)?[)\]]?", re.IGNORECASE)
_WORD = re.compile(r"(?:[(\[][^()\[\]]*[)\]]|[^ \t])+")
_BETWEEN = re.compile(r"to|±|[<>≤≥]")


def is_empty(cell: str) -> bool:
    """Whether a cell holds only what tables print for nothing."""
    return bool(_EMPTY.fullmatch(cell))


def is_not_reported(cell: str) -> bool:
    return cell.casefold() in ("nr", "n.r.", "not reported")


def is_lone_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-–−+]? ?[\d.,·]*\d ?%?[*†‡]*", cell))


@lru_cache(maxsize=4096)
def is_figure(cell: str) -> bool:
    try:
        return not read_estimate(cell.lstrip("<>≤≥"), Percent.KEEP).name and bool(cell)
    except Unreadable as error:
        return isinstance(error, Ambiguous) and not cell[0].isalpha()


def read_grid(text: str, is_heading: IsHeading, heads_figures: IsHeading = lambda _: False) -> Grid:
    """Lines of equally many cells. `is_heading` helps to cut a header that has only spaces between its headings."""
    clean_text(text, MAX_BLOCK)
    text = text.replace("\0", "").lstrip("\ufeff")
    lines = [line for line in text.splitlines() if tidy(line)]
    if len(lines) > MAX_LINES:
        raise Unreadable(f"This has {len(lines):,} lines, and the limit is {MAX_LINES - 1} and a header.")
    analyses = ANALYSIS.findall(lines[0]) if len(lines) > 2 else []
    below = _words(lines[1].replace("\t", " ")) if analyses else []
    is_stacked = any(map(heads_figures, below)) and not _figures_at_end(below)
    if "\t" in text:  # Excel quotes a cell that has a line break in it.
        cut = csv.reader(io.StringIO(text, newline=""), "excel-tab")
        grid = [cells for line in cut if any(cells := [_tidied(cell) for cell in line])]
        grid = _aligned(grid[is_stacked:], heads_figures)
    elif named := _named_figures(tidy(text)):
        grid = named
    else:
        grid = _cut_at_spaces(lines[is_stacked:], is_heading, heads_figures)
    if is_stacked and grid:
        grid = _under_analyses(grid, analyses, heads_figures)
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
    count = [*marks, False].index(False)
    return count - bool(0 < count < len(words) and _THRESHOLD.fullmatch(words[-count]))


def ends_in_figure(name: str) -> bool:
    return any(map(is_figure, (words := _words(name))[len(words) - _figures_at_end(words) :]))


def _loose_dashes(words: list[str]) -> list[int]:
    """Where a dash could be an empty cell, a minus sign or the middle of an interval."""
    return [at for at, word in enumerate(words[:-1]) if word in _DASHES and is_figure(words[at + 1].split()[0])]


def _fitted(words: list[str], width: int, *, trusts_gaps: bool) -> list[str] | None:
    """The one reading of a line's loose dashes that gives it this many figures."""
    dashes = _loose_dashes(words)
    if _figures_at_end(words) == width and not any(words[at] == "−" for at in dashes):
        return words if trusts_gaps or not dashes else None
    dashes = [at for at in range(len(words) - 1) if at in dashes or (words[at] in _DASHES and at + 1 in dashes)]
    if len(dashes) > MOST_LOOSE_DASHES:
        return None
    found = set()
    for ways in product(("{} ", "{}", "\0{}"), repeat=len(dashes)):  # A gap, a sign, an interval.
        way = dict(zip(dashes, ways, strict=True))
        text = "".join(way.get(at, "{} ").format(word) for at, word in enumerate(words))
        reading = _words(text.replace(" \0", "").replace("\0", ""))
        name = reading[: len(reading) - width]
        is_whole = all(sum(map(str.isdigit, word)) == 0 or word in words for word in name)
        if is_whole and _figures_at_end(reading) == width and all(reading[at] != "−" for at in _loose_dashes(reading)):
            found.add(tuple(reading))
    return list(found.pop()) if len(found) == 1 else None


def _headed_width(words: list[str], is_heading: IsHeading, heads_figures: IsHeading) -> int:
    """How many columns of figures a header has, or 0 if some of it is not understood."""
    words, width = list(words), 0
    while size := next(
        (n for n in range(min(MOST_WORDS_IN_A_HEADING, len(words)), 0, -1) if heads_figures(" ".join(words[-n:]))), 0
    ):
        del words[-size:]
        width += 1
    return width if len(words) < 2 or is_heading(" ".join(words)) else 0


def _cut_at_spaces(lines: list[str], is_heading: IsHeading, heads_figures: IsHeading) -> Grid:
    """A PDF gives only spaces. A line is then a name, and as many figures as most lines end in."""
    worded = [_words(line) for line in lines]
    counts = [_figures_at_end(words) for words in worded]
    if not any(counts) or 2 * sum(map(bool, counts)) < len(lines) - 1:
        return [[tidy(line)] for line in lines]
    usual = Counter(count for words, count in zip(worded, counts, strict=True) if count and not _loose_dashes(words))
    width = min(usual, key=lambda count: (-usual[count], count), default=0)
    full = [words for words, count in zip(worded, counts, strict=True) if count >= width > 0]
    stems = {tuple(words[:-width]) for words in full}
    is_numbered = len(full) > 1 and len(stems) == 1 and all(stems) and all(each[-width].isdigit() for each in full)
    headed = 0 if counts[0] else _headed_width(worded[0], is_heading, heads_figures)
    width -= is_numbered  # "Model 1", "Model 2": the number is part of the name.
    if headed and (not usual or width > headed):
        width = headed
    grid = []
    for number, (words, count) in enumerate(zip(worded, counts, strict=True)):
        fitted = _fitted(words, width + is_numbered, trusts_gaps=bool(usual)) if count else None
        if fitted:
            cut = len(fitted) - width
            grid.append([" ".join(fitted[:cut]), *fitted[cut:]])
        elif number == 0 and not count and width:
            grid.append(_cut_header(words, width, is_heading))
        else:  # Nothing tells which of its figures belongs in which column.
            grid.append([" ".join(words), *[""] * bool(count and (width or not usual))])
    return grid


def _aligned(grid: Grid, heads_figures: IsHeading) -> Grid:
    """A heading that spans two columns, or a missing first one, leaves a header shorter than its lines."""
    if len(grid) < 2 or any(map(is_figure, grid[0])) or not any(map(heads_figures, grid[0])):
        return grid
    header, line = list(grid[0]), max(grid[1:], key=lambda cells: sum(map(is_figure, cells)))
    while not header[-1]:
        header.pop()
    width = max((at + 1 for at, cell in enumerate(line) if is_figure(cell)), default=0)
    if len(header) < width and heads_figures(header[0]) and not is_figure(line[0]):
        header.insert(0, "")
    for at in range(width - 1):
        spans = at < len(header) < width and re.fullmatch(rf"[(\[]?{INTERVAL}[)\]]?", header[at], re.IGNORECASE)
        if spans and header[at + 1 : at + 2] != [""] and all(map(is_lone_number, line[at : at + 2])):
            header.insert(at + 1, "")
    if max(len(header), len(grid[0])) < width:
        raise Unreadable("The header has fewer cells than the lines below it. Give each column a heading.")
    return [header, *grid[1:]]


def _under_analyses(grid: Grid, analyses: list[str], heads_figures: IsHeading) -> Grid:
    """Puts "Univariable" and the like before the headings that they span. Each begins with the same heading."""
    first = next(filter(heads_figures, grid[0]), None)
    if first is None or grid[0].count(first) != len(analyses):
        raise Unreadable("The header has two lines. Make it one, with headings such as “Adjusted OR”.")
    names = iter(analyses)
    return [[f"{next(names)} {cell}" if cell == first else cell for cell in grid[0]], *grid[1:]]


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
