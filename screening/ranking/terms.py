"""Counting the terms of many texts at once. A term is known only by its hash, so no vocabulary is kept."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers = NDArray[np.int64]

KINDS = ("stems", "pairs", "title stems", "title letters")
BITS = 20
WIDTH = len(KINDS) << BITS  # Each kind of term has its own range of columns.

STEM = 5  # Letters. Cutting words short is a stemmer that works in most languages.
RUN = 4
LONGEST_TEXT = 10_000  # Characters. Some databases export a whole paper as its abstract.

_IS_LETTER = np.array([chr(code).isalnum() for code in range(1 << 16)])
_IS_ACCENT = np.array([unicodedata.combining(chr(code)) > 0 for code in range(1 << 16)])
_GOLDEN = np.int64(-0x61C8864680B583EB)  # Fibonacci hashing. Overflow is meant.


class Text(NamedTuple):
    title: str
    abstract: str


def count_terms(texts: Sequence[Text]) -> sparse.csr_array:
    """A row for each text. Case, accents, punctuation and spacing make no difference."""
    stems, stem_rows = _stems(*_letters([f"{title} {abstract}" for title, abstract in texts]))
    title = _letters([title for title, _ in texts])
    found = [(stems, stem_rows), _runs(stems, stem_rows, 2), _stems(*title), _runs(*title, RUN)]
    cells = [
        rows * WIDTH + (kind << BITS) + ((hashes >> (64 - BITS)) & ((1 << BITS) - 1))
        for kind, (hashes, rows) in enumerate(found)
    ]
    filled, counts = np.unique(np.concatenate(cells), return_counts=True)
    starts = np.searchsorted(filled, np.arange(len(texts) + 1) * WIDTH)
    parts = counts.astype(np.float32), (filled % WIDTH).astype(np.int32), starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(texts), WIDTH))


def _letters(texts: Sequence[str]) -> tuple[Integers, Integers]:
    """The characters' codes, with one 0 around each word, and the text that each belongs to."""
    plain = (unicodedata.normalize("NFKD", each[:LONGEST_TEXT]).casefold() for each in texts)
    encoded = [f" {each} ".encode("utf-16-le", "replace") for each in plain]
    codes = np.frombuffer(b"".join(encoded), "<u2")
    rows = np.repeat(np.arange(len(texts)), [len(each) // 2 for each in encoded])
    kept = ~_IS_ACCENT[codes]
    codes, rows = codes[kept], rows[kept]
    is_letter = _IS_LETTER[codes]
    kept = is_letter | np.roll(is_letter, 1) | (np.diff(rows, prepend=-1) > 0)
    return (codes * is_letter)[kept].astype(np.int64), rows[kept]


def _stems(codes: Integers, rows: Integers) -> tuple[Integers, Integers]:
    starts = np.flatnonzero((codes > 0) & (np.roll(codes, 1) == 0))
    hashes, in_word = np.zeros(len(starts), np.int64), np.ones(len(starts), bool)
    for offset in range(STEM):
        letters = codes.take(starts + offset, mode="clip")
        in_word &= letters > 0
        hashes = _mixed(hashes, letters * in_word)
    return hashes, rows[starts]


def _runs(items: Integers, rows: Integers, length: int) -> tuple[Integers, Integers]:
    """Every `length` neighbours within one text."""
    starts = np.flatnonzero(rows[length - 1 :] == rows[: 1 - length])
    hashes = np.zeros(len(starts), np.int64)
    for offset in range(length):
        hashes = _mixed(hashes, items[starts + offset])
    return hashes, rows[starts]


def _mixed(hashes: Integers, more: Integers) -> Integers:
    return ((hashes ^ (hashes >> 32)) + more) * _GOLDEN
