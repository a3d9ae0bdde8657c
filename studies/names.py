import re
import unicodedata

# What Word, Markdown and people put before an item. A bare number is left, as in "5 year survival" or "2.5 mg".
LIST_MARKER = re.compile(
    r"[\s\ufeff]*(?:[•◦▪■●○‣·\uf0a7\uf0b7]\s*|[-–—*]\s+|o\t|\[\d{1,3}\]\s*|\(?\d{1,3}\)\s*|\d{1,3}\.(?!\d)\s*|\d{1,3}\t"
    r"|\(?[a-z]\)\s+|[a-z]\.\t)"
)


def fold(text: str) -> str:
    """What is left of typed text when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFC", text).casefold().split())


def in_order(text: str) -> str:
    """A sort key that puts Model 2 before Model 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), fold(text))


def tidy(text: str) -> str:
    """One line with single spaces, without the invisible characters that come with copied text."""
    return " ".join(re.sub("[\u00ad\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())


def without_marker(item: str) -> str:
    marker = LIST_MARKER.match(item)
    return item[marker.end() :] if marker else item


def _split_outside_brackets(line: str, separator: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for at, character in enumerate(line):
        depth = max(0, depth + (character in "([{") - (character in ")]}"))
        if character == separator and not depth and not re.fullmatch(r"\d,\d", line[at - 1 : at + 2]):
            parts.append(line[start:at])
            start = at + 1
    return [*parts, line[start:]]


def split_names(text: str) -> list[str]:
    """The names in a pasted list, in order, each once.

    One a line; or, on a single line, between tabs, failing that semicolons, failing that commas. So
    "Age, years; Sex" is two names. Brackets and numbers such as 1,000 are never split.
    """
    items = [line for line in text.splitlines() if tidy(line)]
    if len(items) == 1:
        line = without_marker(items[0]).strip()
        splits = [line.split("\t"), _split_outside_brackets(line, ";"), _split_outside_brackets(line, ",")]
        items = next((parts for parts in splits if len(parts) > 1), items)
    names: dict[str, str] = {}
    for item in items:
        if name := tidy(without_marker(item)).strip(",; "):
            names.setdefault(fold(name), name)
    return list(names.values())
