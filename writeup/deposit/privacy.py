"""Keeping mail addresses out of a deposit. The history has them for invitees, and for people who gave no name."""

import re

_ADDRESS = re.compile(r"\w[\w.%+'-]{0,63}@(?:[\w-]{1,63}\.){1,10}[^\W\d_][\w-]+")


def without_addresses(text: str) -> str:
    return "\n".join(_ADDRESS.sub("[address removed]", line) if "@" in line else line for line in text.split("\n"))
