"""BibTeX and BibLaTeX, with the liberties that exports take: repeated fields and keys, and spaces in their names."""

import re
from collections.abc import Iterable, Iterator

from references.readers.authors import family_first
from references.readers.entries import Fields, add_entry, cut_short, labelled_pmid
from references.readers.latex import from_latex, from_verbatim
from references.readers.reading import Damage, Reading
from references.readers.sources import Clues
from references.readers.tags import place

SIGN = re.compile(r"^[ \t]*@[A-Za-z]+\s*[{(]", re.M)

_START = re.compile(r"@([A-Za-z]++)\s*+[{(]")
_KEY = re.compile(r"[^,={}]*+,|[^,={}]*+(?=\})")
_NAME = re.compile(r"(?:[\s,]|%[^\n]*+)*+([^=,{}\"\n]++)\s*+=\s*+")
_END = re.compile(r"(?:[\s,]|%[^\n]*+)*+[})]")
_NEXT = re.compile(r"\s*+[,})]")
_FIELD_LINE = re.compile(r'\n[ \t]*+[\w-]++[ \t]*+=[ \t]*+[{"]')
_FLAT = r"(?:[^{}\\]++|\\.)"
_SHALLOW = re.compile(rf"\{{((?:{_FLAT}|\{{{_FLAT}*+\}})*+)\}}", re.S)
_DELIMITER = re.compile(r'\\.|[{}"]', re.S)
_WORD = re.compile(r"[^\s,#{})]*+")
_JOIN = re.compile(r"\s*+#\s*+")
_AND = re.compile(r"[{}]| and ", re.I)
_LONGEST_STRING = 1000  # Of an abbreviation, since each can be defined as twice the one before.


def read_bibtex(lines: Iterable[str]) -> Reading:
    reading, clues = Reading("BibTeX"), Clues()
    strings: dict[str, str] = {}
    count, unfinished = 0, ""
    for line, block in _blocks(lines):
        at = 0
        while start := _START.search(block, at):
            kind = start[1].lower()
            if kind in ("comment", "preamble"):
                break
            key = _KEY.match(block, start.end())
            values, at, problem = _entry(block, key.end() if key else start.end(), strings)
            if kind == "string":
                strings |= {name: value[:_LONGEST_STRING] for name, value in values.items()}
                continue
            count += 1
            position = place(count, line)
            unfinished = position if problem and not block.rstrip().endswith(("\n}", "}}")) else ""
            add_entry(reading, _fields(kind, values), position, problem)
            clues.add(values.get("source", ""), values.get("unique-id", ""), values.get("url", ""))
        if rest := re.search(r"^[ \t]*(?:title|author)[ \t]*=", block[at:] if at else "", re.I | re.M):
            where = f"line {line + block.count(chr(10), 0, at + rest.start())}"
            reading.damage.append(Damage(where, "These fields are outside any entry, and were left out.", False))
        elif re.search(r"^@[A-Za-z]*\Z", block[-30:], re.M):
            unfinished = place(count + 1, line + block.count("\n"))
    if unfinished:
        raise cut_short(f"{unfinished}, which is not closed")
    reading.source = clues.source
    return reading


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Cuts at each line that starts an entry, so that a lost brace cannot swallow the entries after it."""
    block: list[str] = []
    start = 1
    for number, line in enumerate(lines, 1):
        if "@" in line and _START.match(line.lstrip("\ufeff \t")):
            yield start, "".join(block)
            block, start = [], number
        block.append("\n" if line.startswith("%") and _START.search(line) else line)  # Commented out.
    yield start, "".join(block)


def _entry(block: str, at: int, strings: dict[str, str]) -> tuple[dict[str, str], int, str]:
    """Its fields, where it ends, and what is wrong with it."""
    values: dict[str, str] = {}
    while name := _NAME.match(block, at):
        value, end = _value(block, name.end(), strings)
        if end < 0 or ("=" in value and _FIELD_LINE.search(value) and not _NEXT.match(block, end)):
            break  # It lacks a closing brace, and has run on to the entry's own.
        at, key = end, name[1].strip().lower()
        if key in ("keywords", "keyword", "annote", "note") and key in values:
            values[key] += "\n" + value
        else:
            values.setdefault(key, value)
    if closing := _END.match(block, at):
        return values, closing.end(), ""
    for line in block[at:].split("\n"):
        key, equals, value = line.partition("=")
        if equals:
            values.setdefault(key.strip(" \t,").lower(), value.strip(' \t,"'))
    return values, len(block), "Its braces, quotes or commas do not match, so part of it may be missing or misread."


def _value(block: str, at: int, strings: dict[str, str]) -> tuple[str, int]:
    """The text and its end, which is -1 if it has none."""
    parts = []
    while True:
        if shallow := _SHALLOW.match(block, at):
            part, at = shallow[1], shallow.end()
        elif block[at : at + 1] in ("{", '"'):
            end = _closing(block, at)
            if end < 0:
                return "", -1
            part, at = block[at + 1 : end], end + 1
        elif word := _WORD.match(block, at):
            part, at = strings.get(word[0].lower(), word[0]), word.end()
        parts.append(part)
        if not (join := _JOIN.match(block, at)):
            return "".join(parts), at
        at = join.end()


def _closing(block: str, at: int) -> int:
    depth, closer = 0, "}" if block[at] == "{" else '"'
    for mark in _DELIMITER.finditer(block, at + 1):
        if mark[0] == closer and depth == 0:
            return mark.start()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return -1


def _fields(kind: str, values: dict[str, str]) -> Fields:
    def raw(*names: str) -> str:
        for name in names:
            if value := values.get(name):
                return value
        return ""

    def text(*names: str) -> str:
        # A line break is only a space in LaTeX.
        return from_latex(raw(*names).replace("\n", " "))

    keywords = [from_latex(raw(name)).replace("\n ", " ") for name in ("author_keywords", "keywords", "keywords-plus")]
    is_pubmed = raw("eprinttype").lower() in ("pubmed", "pmid")
    return {
        "title": text("title") or (text("booktitle") if kind in ("book", "proceedings") else ""),
        "authors": ";".join(map(_author, _names(" ".join(raw("author").split())))),
        "year": raw("year", "date", "earlyaccessdate"),
        "journal": text("journal", "journaltitle", "booktitle", "shortjournal"),
        "volume": text("volume"),
        "issue": text("number", "issue"),
        "pages": text("pages", "art_number", "article-number", "articleno"),
        "doi": from_verbatim(raw("doi")),
        "abstract": text("abstract"),
        "pmid": text("pmid", "pubmed_id", "pubmed-id") or (raw("eprint") if is_pubmed else labelled_pmid(raw("note"))),
        "kind": text("document_type", "type") or kind,
        "keywords": ";".join(words if ";" in words else words.replace(",", ";") for words in keywords),
        "url": from_verbatim(raw("url")),
        "notes": from_latex("\n".join(raw(name) for name in ("note", "annote", "annotation"))),
    }


def _names(authors: str) -> Iterator[str]:
    """Parts the names at each "and" that is outside braces."""
    depth = start = 0
    for mark in _AND.finditer(authors):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if len(mark[0]) > 1 and depth <= 0:
            yield authors[start : mark.start()]
            start = mark.end()
    yield authors[start:]


def _author(name: str) -> str:
    is_literal = name.startswith("{") and _closing(name, 0) == len(name) - 1
    return from_latex(name) if is_literal else family_first(from_latex(name))
