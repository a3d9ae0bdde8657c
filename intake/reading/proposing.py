"""Proposes how a book is to be read."""

import re
import textwrap
from collections import Counter
from copy import deepcopy

from intake.reading.book import Book
from intake.reading.headers import Headers
from intake.reading.labels import BOTH, is_dated, read_kind
from intake.reading.layout import Layout, find_layout, lay_out
from intake.reading.mapping import Column, Mapping, Orientation, SheetMapping
from intake.reading.meanings import code_of
from intake.reading.questions import with_questions
from intake.reading.records import AGREED, sheet_lines
from intake.reading.targets import NOTE, RATINGS, SIGNALS, Forms, Role, Target, targets
from intake.reading.words import plain_words
from studies.names import fold

_NAMING = {Role.STUDY, Role.AUTHOR, Role.MODEL}


def propose(book: Book, forms: Forms) -> Mapping:
    known = targets(forms)
    headers = Headers(forms, known)
    sheets = [_described(sheet.name, find_layout(sheet, headers, book.name)) for sheet in book.sheets]
    if len(sheets) > 1:
        _choose_among(book, sheets, known)
    return with_questions(book, Mapping(sheets=sheets), known)


def revise(book: Book, mapping: Mapping, forms: Forms) -> Mapping:
    """A corrected mapping, with the questions that it now raises. A sheet with no columns gets them proposed."""
    known, mapping = targets(forms), deepcopy(mapping)
    for sheet in mapping.used_sheets:
        if not sheet.columns:
            headers, cells = Headers(forms, known), book.sheet(sheet.name)
            layout = lay_out(cells, sheet.orientation, sheet.header_rows or [1], headers, book.name)
            sheet.header_rows, sheet.columns, sheet.remark = layout.header_rows, _columns(layout), ""
    return with_questions(book, mapping, known)


def _described(name: str, layout: Layout) -> SheetMapping:
    kind = read_kind(name) if re.search(r"(?i)develop|deriv|valid", name) else ""
    return SheetMapping(
        name=name,
        orientation=layout.orientation,
        header_rows=layout.header_rows,
        kind="" if kind == BOTH else kind,
        columns=_columns(layout),
    )


def _columns(layout: Layout) -> list[Column]:
    # In robvis's files, which end with a weight, “No information” marks a rating that was not given.
    is_robvis = any(plain_words(field.header) == "weight" for field in layout.matches)
    columns = []
    for field, target in layout.matches.items():
        samples = [textwrap.shorten(value, 60, placeholder="…") for value in field.distinct[:3]]
        is_untold = is_robvis and "No information" in field.distinct and target.endswith(("_rob", "_app"))
        codes = {code_of("No information"): NOTE} if is_untold else {}
        if field.distinct:
            columns.append(Column(place=field.place, header=field.title, samples=samples, target=target, codes=codes))
    return columns


def _choose_among(book: Book, sheets: list[SheetMapping], known: dict[str, Target]) -> None:
    """Skips instructions and working notes, and reads each answer from the fullest sheet that has it."""
    answers = {sheet.name: [c for c in sheet.columns if c.target and known[c.target].item] for sheet in sheets}
    ranked = sorted(sheets, key=lambda each: (not AGREED.search(each.name.casefold()), -len(answers[each.name])))
    kept: list[tuple[SheetMapping, set[tuple[str, str, str]]]] = []
    for sheet in ranked:
        own, spare = answers[sheet.name], sum(not column.target for column in sheet.columns)
        has_codes = any(known[column.target].scale == RATINGS for column in own)
        if not own or not _NAMING & {column.target for column in sheet.columns}:
            _skip(sheet, "It has no studies with answers that Concord knows.")
        elif kept and not has_codes and 2 * len(own) < spare:
            _skip(sheet, "Concord knows few of its columns.")
        else:
            read = list(sheet_lines(book, sheet, known, {}, []))
            lines = {(fold(line.study), line.kind, fold(line.model)) for line in read}
            texts = [cell.text for line in read for cell in line.cells if cell.text and cell.target.scale == SIGNALS]
            is_guidance = 2 * sum(len(text) > 20 for text in texts) > len(texts)
            if kept and is_guidance and not any(is_dated(line.study) for line in read):
                _skip(sheet, "It explains the questions, and names no study.")
                continue
            _drop_repeats(sheet, own, [other for other, theirs in kept if _covers(theirs, lines)], known)
            kept += [(sheet, lines)] * (sheet.orientation is not Orientation.SKIP)


def _covers(theirs: set[tuple[str, str, str]], lines: set[tuple[str, str, str]]) -> bool:
    vague = {(study, k, m) for study, kind, model in theirs for k in (kind, "") for m in (model, "")}
    return lines <= vague


def _drop_repeats(
    sheet: SheetMapping, own: list[Column], earlier: list[SheetMapping], known: dict[str, Target]
) -> None:
    source = {column.target: (other, column) for other in reversed(earlier) for column in other.columns}
    repeats = [column for column in own if column.target in source]
    if len(repeats) == len(own):
        _skip(sheet, f"It has the same studies and items as “{source[own[0].target][0].name}”.")
        return
    sizes = {
        each.name: Counter(c.target.partition(".")[0] for c in each.columns if c.target) for each in (sheet, *earlier)
    }
    for column in repeats:
        # Ratings stay: they are checked against each other, and words on one sheet can explain codes on another.
        if known[column.target].scale != RATINGS:
            (other, theirs), form = source[column.target], column.target.partition(".")[0]
            is_fuller = sizes[sheet.name][form] > sizes[other.name][form] and not AGREED.search(other.name.casefold())
            dropped, reader = (theirs, sheet) if is_fuller else (column, other)
            dropped.target, dropped.remark = "", f"It is read from “{reader.name}”."


def _skip(sheet: SheetMapping, remark: str) -> None:
    sheet.orientation, sheet.columns, sheet.remark = Orientation.SKIP, [], remark
