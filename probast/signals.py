"""Which items are signalling questions, and where an answer to one points. A team's own questions count too."""

from consensus.definition import Item, Kind, Option, Section
from consensus.values import State, Value
from probast.definition import Rating, Signal

POINTS_TO: dict[str, Rating] = {
    Signal.YES: Rating.LOW,
    Signal.PROBABLY_YES: Rating.LOW,
    Signal.PROBABLY_NO: Rating.HIGH,
    Signal.NO: Rating.HIGH,
    Signal.NO_INFORMATION: Rating.UNCLEAR,
    State.UNCLEAR: Rating.UNCLEAR,
}
OTHER = "other"  # An option of the team's own, such as Partly, which points nowhere.
_MEANINGS: dict[str, str] = {each: each for each in (*POINTS_TO, State.NOT_APPLICABLE)}
_MEANINGS[State.NOT_REPORTED] = Signal.NO_INFORMATION


def meaning_of(option: Option) -> str:
    """By its code or, since a team does not choose the codes of its own options, by its label."""
    return _MEANINGS.get(option.code) or _MEANINGS.get("_".join(option.label.lower().split()), OTHER)


def is_signalling(item: Item) -> bool:
    return item.kind is Kind.CHOICE and {Signal.YES, Signal.NO} <= set(map(meaning_of, item.options))


def signal_of(item: Item, value: Value) -> str:
    """A key of `POINTS_TO`, Not applicable or `OTHER`. Empty where there is no answer."""
    if not value.given:
        return _MEANINGS.get(value.state, "")
    return meaning_of(option) if (option := item.option(value.text)) else OTHER


def cited(question: Item, domain: Section) -> str:
    """As briefly as tells it from the domain's other questions."""
    if not question.number:
        return f"“{question.label}”"
    if question.when and sum(item.number == question.number for item in domain.items) > 1:
        return f"{question.number} ({', '.join(question.when.codes)})"
    return question.number
