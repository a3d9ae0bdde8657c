"""Text reduced to the words that survive a trip through any database."""

import html
import re
import unicodedata

_TAG = re.compile(r"</?[a-zA-Z][\w:]*(?: [^<>=]{1,30}=[^<>]{0,200})?/?>")
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))
_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}
_ACCENTS = dict.fromkeys(range(0x300, 0x370), "")
# Letters that Unicode does not count as accented, and Unicode's odd spelling of lambda.
_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "λ": "lambda"}
_PLAIN = _GREEK | _ACCENTS | {ord(letter): plain for letter, plain in _LETTERS.items()}


def without_markup(text: str) -> str:
    if "&" in text:
        text = html.unescape(text)
    return _TAG.sub("", text) if "<" in text else text


def words_of(text: str) -> list[str]:
    """In lower case, without accents or punctuation, and with Greek letters spelled out."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFKD", text.replace("™", "")).casefold().translate(_PLAIN))
