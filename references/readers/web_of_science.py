"""Web of Science's plain text. Its tab-delimited file is a spreadsheet with the same tags as headings."""

import re
from collections.abc import Iterable

from references.readers.entries import Fields, add_entry, cut_short, page_range
from references.readers.reading import Reading
from references.readers.tags import Tags, place

SIGN = re.compile(r"^FN .*\n+VR \d|^PT [A-Z] *\n+[A-Z][A-Z0-9] ", re.M)
TAB_SIGN = re.compile(r"^PT\t(?:\w\w\t){3}", re.M)


def read_web_of_science(lines: Iterable[str]) -> Reading:
    reading = Reading("Web of Science plain text", source="Web of Science")
    tags: Tags | None = None
    values: list[str] = []
    count, position, problem, awaits_end = 0, "its heading", "", False
    for number, line in enumerate(lines, 1):
        if line[0] in " \t\n":
            values.append(line.strip())
            continue
        line = line.lstrip("\ufeff")
        tag = line[:2]
        if line[2:3].strip() or not tag.isupper():
            values.append(line.strip())
        elif tag in ("FN", "VR", "EF") and tags is None:
            awaits_end = tag != "EF"
        else:
            if tag == "PT" or tags is None:
                if tags is not None:
                    add_entry(reading, _fields(tags), position, "It has no ER line, so part of it may be missing.")
                count += 1
                tags, position = Tags(), place(count, number)
                problem = "" if tag == "PT" else "It has no PT line, so part of it may be missing."
            if tag == "ER":
                add_entry(reading, _fields(tags), position, problem)
                tags, values = None, []
            else:
                if tag == "TI" and tag in tags:
                    problem = "It has two titles, so two records may have run together."
                values = tags.setdefault(tag, [])
                values.append(line[3:].strip())
    if tags is not None or awaits_end:
        raise cut_short(f"{position}, with no closing EF line")
    return reading


def _fields(tags: Tags) -> Fields:
    def text(tag: str) -> str:
        return " ".join(tags.get(tag, ()))

    return {
        "title": text("TI"),
        "authors": tags.every("AF" if "AF" in tags else "AU", "CA"),
        "year": tags.first("PY", "EA", "PD"),
        "journal": text("SO"),
        "volume": text("VL"),
        "issue": text("IS"),
        "pages": page_range(text("BP"), text("EP")) or text("AR"),
        "doi": text("DI"),
        "abstract": text("AB"),
        "pmid": text("PM") or (text("UT") if text("UT").startswith("MEDLINE:") else ""),
        "kind": text("DT"),
        "keywords": f"{text('DE')};{text('ID')}",
    }
