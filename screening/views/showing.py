"""What the pages that show one record share."""

from typing import Any, NamedTuple

from screening.highlighting import highlight
from screening.models import Case, Criteria, Reason
from screening.rules import Ballot, Choice, Stage

_KEYS = {
    Choice.INCLUDE: "i",
    Choice.MAYBE: "m",
    Choice.EXCLUDE: "e",
    Choice.NOT_RETRIEVED: "r",
    Choice.ONGOING: "o",
    Choice.AWAITING: "a",
}


class Button(NamedTuple):
    ballot: Ballot
    label: str
    key: str

    @property
    def value(self) -> str:
        return value_of(self.ballot)


def value_of(ballot: Ballot) -> str:
    return f"{ballot.choice}:{ballot.reason}" if ballot.reason else ballot.choice


def buttons(stage: Stage, choices: list[Choice], reasons: list[Reason]) -> list[Button]:
    """A full text is excluded by choosing its reason, so that this takes one key too."""
    found = []
    for choice in choices:
        if choice is Choice.EXCLUDE and stage is Stage.FULL_TEXTS:
            found += [
                Button(Ballot(choice, each.pk), each.label, str(at) if at < 10 else "")
                for at, each in enumerate(reasons, 1)
            ]
        else:
            found.append(Button(Ballot(choice), choice.label, _KEYS[choice]))
    return found


def reading(case: Case, criteria: Criteria) -> dict[str, Any]:
    """For screening/_record.html."""
    record, words = case.record, (criteria.include_words, criteria.exclude_words)
    marked = {name: highlight(getattr(record, name), *words) for name in ("title", "abstract", "keywords")}
    return {"case": case, "record": record, "report": case.report, "marked": marked}
