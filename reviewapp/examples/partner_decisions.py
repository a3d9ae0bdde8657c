"""How a practice partner settles differences: by the careful reading of the study, where there is one."""

from typing import NamedTuple

from consensus.comparison import Comparison
from consensus.deciding import decide, refer_the_rest
from consensus.definition import Form
from consensus.equality import essence, row_identity
from consensus.models import Round
from consensus.reconciling import comparison_of
from consensus.topics import Action, Gap, Status, Topic
from consensus.values import BLANK, Cells, Content, display, rows_of
from reviewapp.examples.partner_sheets import excused
from reviewapp.examples.practice_studies import reading_of
from reviews.models import User


class _Choice(NamedTuple):
    action: Action
    reason: str
    values: Cells | None = None


def reconcile(round_: Round, *, by: User) -> None:
    """Settle each open difference. What still fails a check after that goes to the third reviewer."""
    reading, comparison = reading_of(round_.assignment.study, round_.assignment.key), comparison_of(round_)
    while topic := next((each for each in comparison.topics.values() if each.status is Status.OPEN), None):
        comparison = _settle(round_, comparison, topic, reading, by)
    if any(topic.needs_pair for topic in comparison.topics.values()):
        refer_the_rest(round_, by=by, reason="Our answers do not pass the form's checks.")


def rule(round_: Round, *, by: User) -> None:
    """Decide each referred item as third reviewer."""
    reading, comparison = reading_of(round_.assignment.study, round_.assignment.key), comparison_of(round_)
    for key in list(comparison.topics):
        if (topic := comparison.topics.get(key)) and topic.needs_third:
            comparison = _settle(round_, comparison, topic, reading, by)


def _settle(round_: Round, comparison: Comparison, topic: Topic, reading: Content, by: User) -> Comparison:
    action, reason, values = _choose(comparison.frame.form, topic, reading)
    return decide(round_, by=by, action=action, topics={topic.key: topic.version}, values=values, reason=reason)[1]


def _choose(form: Form, topic: Topic, reading: Content) -> _Choice:
    if topic.gap is Gap.ROW:
        if topic.problems:
            return _Choice(Action.DROP, "This row does not fit with the other answers.")
        return _Choice(Action.KEEP, "One of the two found this, and keeping it loses nothing.")
    if topic.problems:
        values = dict(topic.result)
        for problem in topic.problems:
            key = problem.item if problem.item in topic.first else topic.items[0].key
            values[key] = excused(form.items[key], values.get(key, BLANK), problem)
        return _Choice(Action.OTHER, "The answer stands, with a note to explain it.", values)
    leader, careful = topic.items[0], _careful_row(form, topic, reading)
    if answer := careful.get(leader.key):
        reason = f"I read the report as: {display(leader, answer).rstrip('.')}. {answer.note}".strip()
        for action, side in ((Action.FIRST, topic.first), (Action.SECOND, topic.second)):
            if essence(leader, side[leader.key]) == essence(leader, answer):
                return _Choice(action, reason)
        return _Choice(Action.OTHER, reason, careful)
    first, second = (
        sum(value.given + value.answered for value in side.values()) for side in (topic.first, topic.second)
    )
    return _Choice(Action.FIRST if first > second else Action.SECOND, "I have nothing to set against this answer.")


def _careful_row(form: Form, topic: Topic, reading: Content) -> Cells:
    identity = row_identity(form, topic.section, topic.context)
    rows = rows_of(reading.get(topic.evaluation, {}), topic.section.key).values()
    return next((cells for cells in rows if row_identity(form, topic.section, cells) == identity), {})
