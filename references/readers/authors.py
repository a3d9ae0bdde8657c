"""Any producer's list of authors as "Klein, N. S.; van Loo, Hanna M."."""

import re

from references.citations import PARTICLE

_GROUP = re.compile(
    r"\b(?:group|team|consortium|committee|investigators|collaborat\w+|network|study|trial|society|association|council"
    r"|organi[sz]ation|institutes?|cent(?:er|re)s?|department|ministry|university|college|agency|administration"
    r"|foundation|academy|commission|services?|office|of|for)\b",
    re.I,
)
_SUFFIX = re.compile(r",? (Jr|Sr|2nd|3rd|4th)\.?$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.?[ -]?){1,5}")
_INITIAL = re.compile(r"(-?)([^\W\d_])")
_INITIALS_FIRST = re.compile(r"((?:[^\W\d_]\.[ -]{0,2}){1,5})([^,]{2,})")
_FAMILY_LAST = re.compile(rf"(.+?) ((?:{PARTICLE} ){{0,3}}\S+)")
_SCOPUS_ID = re.compile(r"(?: \(\d{6,}\))+$")
_NOBODY = {"[no author name available]", "[no authors listed]", "[anonymous]", "et al", "et al.", "others"}
_LONGEST_NAME = 200


def normal_authors(text: str) -> str:
    """`text` is one plain line."""
    names = (name for piece in text.split(";") for name in _names(piece))
    return "; ".join(name for name in names if name and name.lower() not in _NOBODY)


def family_first(name: str) -> str:
    """For a format that promises that a name without a comma ends with the family name."""
    if "," in name or len(name) > _LONGEST_NAME or _GROUP.search(name) or _ends_in_initials(name):
        return name
    found = _FAMILY_LAST.fullmatch(name)
    return f"{found[2]}, {found[1]}" if found else name


def _names(piece: str) -> list[str]:
    piece = piece.strip(" ,")
    if " and " in piece:
        parts = piece.split(" and ")
        people = [part for part in parts if "," in part or _ends_in_initials(part)]
        if (
            not _GROUP.search(piece)
            or len(people) > 1
            or any(part.endswith(".") or "," in part for part in people if not _GROUP.search(part))
        ):
            return [name for part in parts for name in _names(part)]
    parts = [part.strip() for part in piece.split(",")]
    if len(parts) > 1 and " " in parts[0] and (listed := _comma_list(parts)):
        return [_person(name) for name in listed]
    if len(parts) > 3 and len(parts) % 2 == 0 and all(map(_are_initials, parts[1::2])):
        return [_person(f"{family}, {given}") for family, given in zip(parts[::2], parts[1::2], strict=True)]
    return [_person(piece)]


def _comma_list(parts: list[str]) -> list[str]:
    """The names in "Klein NS, van Loo HM" or "N. Klein, H. van Loo", and none in "van Loo, Hanna M"."""
    if not (_ends_in_initials(parts[0]) or _INITIALS_FIRST.fullmatch(parts[0])) or _are_initials(parts[1]):
        return []
    names: list[str] = []
    for part in parts:
        if names and _SUFFIX.fullmatch(f" {part}"):
            names[-1] += f" {part}"
        else:
            names.append(part)
    return names if len(names) > 1 and " " in names[1] else []


def _are_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text))


def _ends_in_initials(name: str) -> bool:
    family, _, last = _SUFFIX.sub("", name).rpartition(" ")
    return bool(family) and _are_initials(last) and not _GROUP.search(name)


def _person(name: str) -> str:
    if len(name) > _LONGEST_NAME:
        return name
    if name.endswith(")"):
        name = _SCOPUS_ID.sub("", name).strip(" ,")
    suffix = _SUFFIX.search(name)
    bare = name[: suffix.start()] if suffix else name
    family, comma, given = bare.partition(",")
    if not comma:
        family, given = _divided(bare)
    family, given = family.strip(), given.strip()
    if not given:
        return name
    # In "WANG, LI" the capitals may be a whole name.
    if _are_initials(given) and not (comma and family.isupper() and given.isalpha() and len(given) > 1):
        given = "".join(f"{hyphen or ' '}{letter}." for hyphen, letter in _INITIAL.findall(given)).lstrip()
    return f"{family}, {given}, {suffix[1]}" if suffix else f"{family}, {given}"


def _divided(name: str) -> tuple[str, str]:
    """The family name and the initials, if the name begins or ends with initials."""
    if _GROUP.search(name):
        return name, ""
    if (found := _INITIALS_FIRST.fullmatch(name)) and found[1].isupper() and not _are_initials(found[2]):
        return found[2], found[1].strip()
    words = name.split(" ")
    cut = len(words)
    if cut > 1 and _are_initials(words[-1]):
        cut -= 1
        while cut > 1 and len(words[cut - 1].rstrip(".")) == 1 and words[cut - 1].isupper():
            cut -= 1
    return " ".join(words[:cut]), " ".join(words[cut:])
