"""A field's text without markup, entities or control characters."""

import html
import re
from html.entities import html5

_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|sec|title|abstracttext"
_INLINE = "a|b|i|u|em|strong|sub|sup|inf|span|font|small|sc|scp|italic|bold|underline|tt|(?:mml|jats):[a-z-]+"
# Only known tags, and attributes only with values, so that "p<a and q>b" stays.
_TAG = re.compile(
    rf"""</?(?:(?P<block>(?:jats:)?(?:{_BLOCKS}))|{_INLINE})(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>""", re.I
)
# Only with the semicolon, so that "R&D" and "?a=1&copy=2" stay.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,32});")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_MOST_LAYERS = 5  # Text that has passed through several programs is escaped several times.


def plain_lines(text: str) -> str:
    if "&" in text or "<" in text:
        text = _without_markup(text)
    if text.isprintable() and "  " not in text:
        return text.strip()
    return "\n".join(filter(None, map(visible_line, text.splitlines())))


def plain_line(text: str) -> str:
    return plain_lines(text).replace("\n", " ")


def visible_line(line: str) -> str:
    """Leaves "<" and "&" alone, as an identifier needs."""
    if line.isprintable():
        return " ".join(line.split()) if "  " in line else line.strip()
    return " ".join(_INVISIBLE.sub("", line).split())


def _without_markup(text: str) -> str:
    for _ in range(_MOST_LAYERS):
        before = text
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
        text = _TAG.sub(lambda tag: "\n" if tag["block"] else "", _ENTITY.sub(_character, text))
        if text == before:
            break
    return text


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])
