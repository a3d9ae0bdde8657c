"""LaTeX, as reference managers write it, as plain text."""

import re
from functools import lru_cache

# Exports leave "%", "&" and a lone "$" unescaped, so a LaTeX parser would lose text. It is given one command at a time.
_LETTER = r"(?:\\[ij]\b|[A-Za-z])"
_TOKEN = re.compile(
    rf"""\\(?:['"`^~=.](?:\{{{_LETTER}?\}}|{_LETTER})|[bcdHkruv](?:\{{{_LETTER}\}}| {_LETTER})|[A-Za-z]+ ?|.)"""
    r"|[{}]|``|''|---?|~",
    re.S,
)
_MATHS = re.compile(r"(?<!\\)\$(?=[^\s$])([^$]{1,200})(?<![\s\\])\$(?!\d)")
_SCRIPT = re.compile(r"(?<!\\)[_^]")
_ESCAPED = re.compile(r"\\([^A-Za-z])|[{}]")
_DIRECT = {
    "{": "", "}": "", "``": '"', "''": '"', "--": "–", "---": "—", "-": "-", "\\\\": " ", "\\-": "", "\\/": "",
    "\\textless": "<", "\\textgreater": ">", "\\textbackslash": "\\", "\\textasciitilde": "~", "\\textbar": "|",
    "\\textunderscore": "_", "\\par": "\n",
}  # fmt: skip


def from_latex(text: str) -> str:
    if "$" in text:
        text = _MATHS.sub(lambda maths: "{" + _SCRIPT.sub("", maths[1]) + "}", text)
    if "\\" in text or "--" in text or "~" in text or "``" in text or "''" in text:
        return _TOKEN.sub(_replacement, text)
    return text.replace("{", "").replace("}", "")


def from_verbatim(text: str) -> str:
    """For a DOI or a link, in which "--" and "~" are themselves."""
    return _ESCAPED.sub(r"\1", text.replace("\\textunderscore", "_").replace("\\url", ""))


def _replacement(token: re.Match[str]) -> str:
    if token[0] == "~":  # A space between words, but "about" before a number.
        return " " if token.string[token.start() - 1 : token.start()].strip("(= ") else "~"
    return _command(token[0])


@lru_cache(maxsize=4096)
def _command(token: str) -> str:
    name = token.rstrip(" ") if len(token) > 2 else token
    if name in _DIRECT:
        return _DIRECT[name]
    if len(name) == 2 and not name[1].isalpha():
        return name[1]
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        text: str = LatexNodes2Text().latex_to_text(name + "{}{}")
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # A command that needs its arguments.
        return ""
    # The space that ends "\ss " inside a word goes. After a symbol, writers mean it.
    return text + (" " if name != token and text and not (text.isalpha() and len(name) < 4) else "")
