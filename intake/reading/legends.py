"""The key to its codes that a file may carry: “1 = low”, “+ indicates low risk”, or a table of two columns."""

import re
from collections.abc import Iterator

from intake.reading.book import Book
from intake.reading.labels import stated_kind
from intake.reading.meanings import NO_INFORMATION, code_of, on_scale
from intake.reading.targets import KINDS, RATINGS, SIGNALS

_CODE = r"[-−–]?\d|[-+?−–✓✔✗✘☺☹]|N/?A|[A-Z]{1,2}"
_WORDS = (
    r"(?i:(?:probably )?(?:yes|no)(?: information)?|not applicable|not reported|low|high|unclear|uncertain"
    r"|development|(?:external )?validation)\b"
)
_FORWARD = re.compile(
    rf"""(?<![\w.+-])["“'(]?({_CODE})["”')]?(?: ?[=:,] ?| [-–] | (?:indicates|means|denotes|is|for) | )({_WORDS})"""
)
_BACKWARD = re.compile(
    rf"""\b({_WORDS})(?i: risk(?: of bias)?| rob| concerns?)? ?[=(] ?["“']?({_CODE})(?![\w.]\w|\w)"""
)

Legend = dict[tuple[str, str], str]  # By scale and code.


def legend_of(book: Book) -> Legend:
    """Only a key to at least two codes counts, and only a code that is explained in one way throughout."""
    found: dict[tuple[str, str], set[str]] = {}
    for pairs in _keys(book):
        for scale in (RATINGS, SIGNALS, KINDS):
            meanings = [(code_of(code), meaning) for code, words in pairs if (meaning := _meaning(scale, words))]
            if len({meaning for _, meaning in meanings} - {NO_INFORMATION, "not_applicable"}) > 1 or (
                meanings and {code for code, _ in meanings} == {"NA"}
            ):
                for code, meaning in meanings:
                    found.setdefault((scale, code), set()).add(meaning)
    return {key: meanings.pop() for key, meanings in found.items() if len(meanings) == 1}


def _meaning(scale: str, words: str) -> str:
    return stated_kind(words) if scale == KINDS else on_scale(scale, words).meaning


def _keys(book: Book) -> Iterator[list[tuple[str, str]]]:
    for sheet in book.sheets:
        listed: list[tuple[str, str]] = []
        for row in sheet.cells:
            texts = list(filter(None, dict.fromkeys(row)))
            if len(texts) == 2:
                listed += [(code, words) for code, words in (texts, texts[::-1]) if re.fullmatch(_CODE, code)]
            elif len(texts) == 1 and len(pairs := _pairs(texts[0])) == 1:
                listed += pairs
        yield listed
        for text in {text for row in sheet.cells for text in row if len(text) > 10}:
            yield _pairs(text)


def _pairs(text: str) -> list[tuple[str, str]]:
    """ "low = 1, high = 2" also holds "1, high", so the reading that explains more codes is taken."""
    text = " ".join(text[:2000].split())
    backward = [(code, words) for words, code in _BACKWARD.findall(text)]
    return max(backward, _FORWARD.findall(text), key=len)
