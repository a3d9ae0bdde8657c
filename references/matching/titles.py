"""Reading a title through the notes that databases add to it, and comparing two."""

import re
from enum import IntEnum

from msgspec import Struct
from rapidfuzz.distance import Indel

from references.matching.folding import without_markup, words_of

LONGEST = 600  # Characters. More than this is an abstract in the wrong column.
SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "its", "of", "on", "s", "the", "to", "with"}
)
_IDLE = SMALL_WORDS - {"a"}

# What MEDLINE says of the original, which does not make the record an erratum.
_NOTICE = re.compile(r"[\[(](?:published )?(?:erratum|correction|retraction|comment)s? (?:appears? )?in\b.*", re.I)
_RETRACTED = re.compile(r"^retracted(?: article)?:|\(retracted article\b.*", re.I)
_LAST_BRACKET = re.compile(r"\[([^\[\]]*)\]?[ .]*$")
_ERRATUM = re.compile(
    r"^\W*(?:(?:author|publisher)\W*s? )?(?:errat(?:um|a)\b|corrigend|addendum|expression of concern|retraction not"
    r"|(?:correction|retraction)s?(?: to\b| for:| ?[:.\-–—\"“]|$))"
    r"|[-–—:.(\[] ?(?:erratum|corrigendum|correction|retraction|addendum)\W*$"
)
# Web of Science and Embase end an erratum's title with a citation of the original.
_CITATION = re.compile(r"\((?:(?:retraction of )?vol\.? \d+, pg|[^()]{3,120}\((?:19|20)\d\d\),? \d).*")
_ERRATUM_HEADING = re.compile(r"^(?:erratum|corrigendum|correction)(?: to)?\W+(?=.{25})")
_REPLY = re.compile(r"\brepl(?:y|ies)\b|\brejoinder\b|\bauthor\W*s?\W* respon|^\W*(?:in |a )?response(?: to\b|:|\W*$)")
_COMMENT = re.compile(r"^\W*(?:re:|(?:a |editorial |invited )?comment(?:s|ary)?(?: on\b| to\b|:)|letter (?:re|to|by))")
_ROLE_WORDS = re.compile(r"errat|corrigend|addend|concern|retract|correction|repl[yi]|rejoin|respon|re:|comment|letter")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = _ROMAN | {word: str(number) for number, word in enumerate(_SPELLED, 1)}
_PART = re.compile(r"\b(?:part|pt) (\d+|[a-d])\b")
_DIGITS = re.compile(r"\d+")
_STOCK = re.compile(r"(?:untitled|notitle(?:available)?|titlenotavailable|notavailable|unknown|na|none|null)")
# One of these, added to a title, names another publication of the same study.
_SEQUELS = frozenset(
    {"protocol", "rationale", "design", "baseline", "update", "updated", "revisited", "follow", "followup", "extension"}
    | {"results", "interim", "final", "secondary", "subgroup", "hoc", "plan", "pilot", "part", "summary", "not", "non"}
)
_OPPOSITES = ("non", "un", "in", "im", "a", "ab", "anti", "dis", "de", "re", "pre", "post", "fe", "wo", "sub")
_CONTRASTS = (("hyper", "hypo"), ("inter", "intra"), ("micro", "macro"), ("pre", "post"), ("in", "de"), ("in", "ex"))
_NOTE = re.compile(r"[\[(](?:\w+ )?(protocol|abstract|letter)[\])]")
_ACRONYM = re.compile(r"\b\w*[A-Z]\w*[A-Z]\w*")
# British spellings, each with its American one.
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("is", "iz"), ("ys", "yz"), ("ll", "l"), ("tre", "ter"))


class Title(Struct, frozen=True, order=True, gc=False):
    text: str  # Folded words, between spaces.
    key: str  # The same without spaces, since sources split words differently.
    other: str  # The key of a title in another language, given in brackets.
    role: str  # "erratum", "reply", "comment", or nothing.
    part: str
    translated: bool
    note: str  # "protocol", "abstract" or "letter", from a note in brackets.
    raw: str

    @property
    def telling(self) -> bool:
        """Whether it is long enough to name one work, as "Editorial" and "Letter to the editor" are not."""
        return len(self.key.encode()) >= 25


class Likeness(IntEnum):
    DIFFERENT = 0
    SIMILAR = 1  # Mostly the same words, but one that differs may matter.
    EXTENDED = 2  # One is the other with a subtitle or a heading, or was cut off.
    NEAR = 3  # A letter or two apart: a slip, or another word ("Iran" and "Iraq").
    SAME = 4  # But for small words and British or American spelling.


def read_title(raw: str) -> Title:
    text, other, translated = without_markup(raw[:LONGEST]).lower(), "", False
    if "[" in text or "retracted" in text or (" in" in text and "(" in text):
        text = _RETRACTED.sub("", _NOTICE.sub("", text)).strip()
    role = _role(text) if _ROLE_WORDS.search(text) else ""
    if "(" in text and (citation := _CITATION.search(text)):
        text, role = text[: citation.start()], "erratum"
    if role == "erratum":
        text = _ERRATUM_HEADING.sub("", text)
    whole = text
    while "[" in text and (last := _LAST_BRACKET.search(text)) and last.start():
        text = text[: last.start()]
        if len(last[1]) >= 25:
            other = "".join(_words(last[1]))
    translated = bool(other) or text.startswith("[")
    words = _words(text)
    key = "".join(words)
    if _STOCK.fullmatch(key):
        words, key = [], ""
    part = _PART.search(" ".join(_words(whole))) if "part" in whole or "pt" in words else None
    note = _NOTE.search(whole) if "[" in whole or "(" in whole else None
    return Title(
        " ".join(words), key, other, role, part[1] if part else "", translated, note[1] if note else "", raw[:LONGEST]
    )


def _words(text: str) -> list[str]:
    return [_NUMBERS.get(word, word) for word in words_of(text) if word != "and" and word != "the"]


def _role(text: str) -> str:
    roles = (("erratum", _ERRATUM), ("reply", _REPLY), ("comment", _COMMENT))
    return next((role for role, pattern in roles if pattern.search(text)), "")


def likeness(first: Title, second: Title) -> Likeness:
    if not first.key or not second.key:
        return Likeness.DIFFERENT
    if first.key in (second.key, second.other) or first.other == second.key:
        return Likeness.SAME
    short, long = (first, second) if (len(first.key), first.key) < (len(second.key), second.key) else (second, first)
    ratio = Indel.normalized_similarity(short.key, long.key, score_cutoff=0.75)
    inside = len(short.key) >= 10 and short.key in long.key
    if not ratio and not inside:
        return Likeness.DIFFERENT
    lost, added = _unshared(short.text.split(), long.text.split())
    if ratio >= 0.9:
        if "".join(lost) == "".join(added) or _american(lost) == _american(added):
            return Likeness.SAME
        if _respelled(lost, added) and (_acronyms(first) | _acronyms(second)).isdisjoint({*lost, *added} - {"a"}):
            return Likeness.NEAR
    if (inside or not lost) and _SEQUELS.isdisjoint(added) and not (added and all(map(str.isdigit, added))):
        return Likeness.EXTENDED
    return Likeness.SIMILAR


def _unshared(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """The words of each that the other lacks at that place, without the small ones. "A" may name a vitamin."""
    lost: list[str] = []
    added: list[str] = []
    for step in Indel.opcodes(first, second):
        if step.tag != "equal":
            lost += first[step.src_start : step.src_end]
            added += second[step.dest_start : step.dest_end]
    return [word for word in lost if word not in _IDLE], [word for word in added if word not in _IDLE]


def _american(words: list[str]) -> str:
    for british, american in _SPELLINGS:
        # In a short word, a letter more makes another word: "four" and "for".
        words = [word.replace(british, american) if len(word) > 5 else word for word in words]
    return "".join(words)


def _acronyms(title: Title) -> set[str]:
    return set() if title.raw.isupper() else set(words_of(" ".join(_ACRONYM.findall(title.raw))))


def _respelled(lost: list[str], added: list[str]) -> bool:
    lost, added = ([word for word in words if word != "a"] for words in (lost, added))
    if "".join(lost) == "".join(added):
        return True
    return len(lost) == len(added) and all(map(_one_word, lost, added))


def _one_word(first: str, second: str) -> bool:
    """A slip or another spelling, as against another number, a word's opposite or another word."""
    if first == second:
        return True
    if min(len(first), len(second)) < 4 or _DIGITS.findall(first) != _DIGITS.findall(second):
        return False
    for one, other in ((first, second), (second, first)):
        if any(one == prefix + other for prefix in _OPPOSITES):
            return False
        if any(one.startswith(a) and other == b + one[len(a) :] for a, b in _CONTRASTS):
            return False
    return Indel.distance(first, second) <= (2 if len(first) + len(second) < 20 else 3)
