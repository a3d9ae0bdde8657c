"""Marking a protocol's keywords in a title or an abstract."""

import re
from functools import lru_cache

MOST_KEYWORDS = 500


def split_keywords(typed: str) -> list[str]:
    """One a line, or between commas or semicolons."""
    words = (each.strip().strip('"“”') for each in re.split(r"[\n,;]", typed))
    return list(dict.fromkeys(each for each in words if re.search(r"\w", each)))


def _keyword(typed: str) -> str:
    """Whole words, unless one ends in *. A hyphen and a space are the same."""
    words = (re.escape(each.strip("*")) + r"\w*" * each.endswith("*") for each in re.split(r"[\s-]+", typed))
    return r"[\s‐–-]+".join(words)


@lru_cache(maxsize=64)
def _pattern(include: str, exclude: str) -> re.Pattern[str] | None:
    """The longest keyword wins, so that "not depressed" is not marked as "depressed"."""
    tones = {
        word: tone for tone, typed in (("include", include), ("exclude", exclude)) for word in split_keywords(typed)
    }
    ordered = enumerate(sorted(tones, key=len, reverse=True))
    choices = "|".join(f"(?P<{tones[word]}_{at}>{_keyword(word)})" for at, word in ordered)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE) if tones else None


def highlight(text: str, include: str, exclude: str) -> list[tuple[str, str]]:
    """The text in stretches, each with "include", "exclude" or ""."""
    pattern, stretches, end = _pattern(include, exclude), [], 0
    for found in pattern.finditer(text) if pattern else []:
        stretches += [(text[end : found.start()], ""), (found[0], str(found.lastgroup).partition("_")[0])]
        end = found.end()
    return [*stretches, (text[end:], "")]
