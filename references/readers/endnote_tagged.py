"""EndNote's tagged format (.enw), which extends Refer."""

import re
from collections.abc import Iterable, Iterator

from references.readers.entries import Fields, accession_pmid, add_entry, cut_short
from references.readers.reading import Reading
from references.readers.sources import Clues
from references.readers.tags import Tags, place, run_on

SIGN = re.compile(r"^%[0TA] .*\n+%\S ", re.M)


def read_endnote_tagged(lines: Iterable[str]) -> Reading:
    reading, clues = Reading("EndNote tagged"), Clues()
    for tags, position in _records(lines):
        problem = "" if tags.keys() & {"0", "T", "A"} else "It has no type, title or author, so part may be missing."
        add_entry(reading, _fields(tags), position, problem)
        clues.add(tags.every("~", "W", "U", "M"))
    reading.source = clues.source
    return reading


def _records(lines: Iterable[str]) -> Iterator[tuple[Tags, str]]:
    """A blank line parts records, but can also part an abstract's paragraphs, and %0 need not come first."""
    tags, values = Tags(), [""]
    count = start = 0
    follows_gap = False
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")
        if line == "%":
            raise cut_short(f"line {number}")
        if line[:1] != "%" or line[2:3].strip() or len(line) < 3:
            follows_gap = not line.strip()
            run_on(values, line)
            continue
        tag = line[1]
        if not count or (tag in "0T" and tag in tags) or (follows_gap and (tag in "0TA" or tag in tags)):
            if count:
                yield tags, place(count, start)
            tags, count, start = Tags(), count + 1, number
        follows_gap = False
        values = tags.setdefault(tag, [])
        values.append(line[3:])
    if count:
        yield tags, place(count, start)


def _fields(tags: Tags) -> Fields:
    return {
        "title": tags.first("T", "Q"),
        "authors": tags.every("A"),
        "year": tags.first("D", "8"),
        "journal": tags.first("J", "B"),
        "volume": tags.first("V"),
        "issue": tags.first("N"),
        "pages": tags.first("P"),
        "doi": tags.first("R"),
        "abstract": tags.every("X"),
        "pmid": accession_pmid(tags.first("M"), tags.every("~", "W")),
        "kind": tags.first("9", "0"),
        "keywords": tags.every("K"),
        "url": tags.every("U"),
        "notes": tags.every("Z", "<"),
    }
