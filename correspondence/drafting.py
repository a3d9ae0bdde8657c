"""The message to a study's authors. Concord never sends it."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple


class Asked(NamedTuple):
    model: str  # Empty for the study as a whole.
    topic: str
    text: str


class Draft(NamedTuple):
    subject: str
    body: str


def _lines(questions: Iterable[Asked]) -> list[str]:
    """By model. A question about several models is put once, under all their names."""
    models: dict[tuple[str, str], dict[str, None]] = {}
    for each in questions:
        models.setdefault((each.topic, each.text), {})[each.model] = None
    groups: dict[str, list[str]] = {"": []}
    for (topic, text), names in models.items():
        words = f"{topic.rstrip('.?')}. {text}" if topic and text else topic or text
        groups.setdefault("; ".join(filter(None, names)), []).append(words)
    numbers = count(1)
    return [
        "\n".join([f"About {heading or 'the study'}:", *(f"{next(numbers)}. {each}" for each in asked)])
        for heading, asked in groups.items()
        if asked
    ]


def draft(
    *,
    review: str,
    label: str,
    citations: Sequence[str],
    questions: Sequence[Asked],
    to: str,
    sender: str,
    wrote_on: date | None = None,
) -> Draft:
    reading = "\n".join([f"We are reading your study{':' if citations else f', {label}.'}", *citations])
    parts = [
        f"Dear {to or 'authors'},",
        f"I wrote to you on {wrote_on.day} {wrote_on:%B %Y}, and hope you will not mind a reminder."
        if wrote_on
        else "",
        f"We are carrying out a systematic review, “{review}”. {reading}",
        "We would like to report it accurately. Could you help us with the following?" if questions else "",
        *_lines(questions),
        "If something was not recorded or is no longer available, that is useful for us to know too. "
        "The review will say which information came from you.",
        f"With thanks,\n{sender}",
    ]
    subject = f"{'Reminder: questions' if wrote_on else 'Questions'} about your study ({label}) for a systematic review"
    return Draft(subject, "\n\n".join(filter(None, parts)))
