"""Turns what a reviewer typed into the text that is stored."""

import re

from consensus.definition import Item, Kind
from studies.names import tidy

MAX_LENGTH = {Kind.PREDICTOR: 200, Kind.COUNT: 16, Kind.NUMBER: 30}
MAX_TEXT = 10_000

AS_PRINTED = str.maketrans("−–‐‑‒—－·∙⋅", "-------...")
_COUNT = re.compile(r"\d+|[1-9]\d{0,2}([, '’])\d{3}(\1\d{3})*", re.ASCII)
_NUMBER = re.compile(r"-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", re.ASCII)


class Unreadable(ValueError):
    """Typed text that is no answer to its item. The message says what would be."""


class Ambiguous(Unreadable):
    """Typed text that needs a decision. Each of `readings` is a way to type it that needs none."""

    def __init__(self, cause: str, readings: list[str]) -> None:
        super().__init__(f"{cause} It could mean {' or '.join(readings)}. Type the one that the paper means.")
        self.cause, self.readings = cause, readings


def clean_text(typed: str, limit: int = MAX_TEXT) -> str:
    text = typed.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > limit:
        raise Unreadable(f"This is {len(text):,} characters long, and the limit is {limit:,}.")
    return text


def parse(item: Item, typed: str) -> str:
    """The stored form of an answer; empty if nothing was typed. Numbers keep the digits that were printed."""
    text = clean_text(typed, MAX_LENGTH.get(item.kind, MAX_TEXT))
    if item.kind is Kind.TEXT:  # Its box has one line, and would join two without a space.
        text = " ".join(text.splitlines())
    if item.kind.is_free_text:
        return text if tidy(text) else ""
    text = tidy(text)
    if not text or item.kind is Kind.PREDICTOR:
        return text
    if item.kind is Kind.COUNT:
        return _count(text)
    if item.kind is Kind.NUMBER:
        return read_number(text.removesuffix("%").rstrip() if "%" in item.label else text)
    chosen = set(text.split())
    codes = [option.code for option in item.options if option.code in chosen]
    if len(codes) != len(chosen) or (item.kind is Kind.CHOICE and len(codes) > 1):
        raise Unreadable(f"“{text}” is not one of the choices.")
    return " ".join(codes)


def _count(typed: str) -> str:
    if not _COUNT.fullmatch(typed):
        raise Unreadable(f"“{typed}” is not a whole number. Type digits only, such as 1234.")
    return str(int(re.sub(r"\D", "", typed)))


def read_number(typed: str) -> str:
    text = re.sub(r"^(?:\+|(-)) *(?=[\d.,])", r"\1", typed.translate(AS_PRINTED))
    if _THOUSANDS.fullmatch(text):
        if text.count(",") == 1 and "." not in text:
            raise Ambiguous(f"“{typed}” can be read in two ways.", [text.replace(",", mark) for mark in ("", ".")])
        text = text.replace(",", "")
    text = text.replace(",", ".")
    if not _NUMBER.fullmatch(text):
        raise Unreadable(f"“{typed}” is not a number. Type just the number, such as 0.72, with nothing after it.")
    return re.sub(r"^(-?)\.", r"\g<1>0.", text)
