"""Running text, described once for every writer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exports.text import as_text


class Passage(NamedTuple):
    heading: str
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Prose:
    title: str
    passages: Sequence[Passage]


def to_text(prose: Prose) -> bytes:
    blocks = [prose.title, *(text for each in prose.passages for text in (each.heading, *each.paragraphs))]
    return "\n\n".join(map(as_text, blocks)).encode() + b"\n"
