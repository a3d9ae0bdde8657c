"""Study labels, such as "Klein 2018"."""

import re

from references.citations import ET_AL, PARTICLE, SURNAME, YEAR, Citation, first_surname, is_author_list, split_doi

LABEL_LENGTH = 100
_NAME = rf"(?:{SURNAME}|(?:{PARTICLE} ){{0,3}}[^\W\d_]+)"
AUTHOR_YEAR = re.compile(rf"(?P<name>{_NAME}(?: (?:&|and) {_NAME})?)(?:{ET_AL})?,? ?\(?(?P<year>{YEAR}[a-z]?)\b\)?\.?")


def as_label(text: str) -> str:
    """The label that this text is, or "" if it reads as something else. "Klein et al. (2018)" is "Klein 2018"."""
    if len(text) > LABEL_LENGTH or split_doi(text)[0] or "://" in text:
        return ""
    if cited := AUTHOR_YEAR.match(text):
        rest = text[cited.end() :]
        if re.fullmatch(r"[,;]?", rest):
            name = first_surname(cited["name"]) if is_author_list(cited["name"]) else cited["name"]
            return f"{name} {cited['year']}"
        if re.fullmatch(r" [(\[][^()\[\]]+[)\]]", rest):
            return text
    return text if len(text.split()) <= 4 and ". " not in text else ""


def suggest_label(citation: Citation) -> str:
    """The first author and the year; failing an author, the start of the title, or the DOI."""
    name = first_surname(citation.authors) or " ".join(citation.title.split()[:3]).rstrip(".,:;") or citation.doi
    # Room is left for the year, and for the letters that tell two studies apart.
    return f"{name[: LABEL_LENGTH - 10].strip()} {citation.year or ''}".strip()
