"""A reconciliation's topics as cards. A difference that several evaluations share is one card."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from consensus.comparison import Comparison
from consensus.deciding import is_in_pair, partners_for
from consensus.equality import essence
from consensus.hints import evidence_for
from consensus.listing import Shown, row_label, shown
from consensus.models import Comment, Round
from consensus.topics import Action, Gap, Status, Topic
from consensus.values import BLANK, Cells
from consensus.views.controls import Control
from consensus.views.finding import names_in
from reviews.models import Member


class Desk:
    """One round's comparison, as one member sees it."""

    def __init__(self, round_: Round, comparison: Comparison, member: Member) -> None:
        self.round, self.comparison, self.viewer = round_, comparison, member.user
        self.names = names_in(round_.assignment.study)
        self.sheets = list(round_.sheets.standing().select_related("author"))
        self.authors = [str(sheet.author or "As agreed") for sheet in self.sheets]
        can_act = member.can_work and round_.state in Round.SETTLING
        self.is_third = can_act and member.user_id == round_.third_id
        self.is_pair = can_act and not self.is_third and is_in_pair(round_, member.user)
        self.comments: dict[str, list[Comment]] = defaultdict(list)
        for comment in round_.comments.select_related("by").order_by("pk"):
            self.comments[comment.topic].append(comment)

    @cached_property
    def hints(self) -> dict[tuple[int, str], list[str]]:
        frame, found = self.comparison.frame, defaultdict(list)
        if evidence := evidence_for(self.viewer, self.round.assignment, frame.outline):
            for evaluation in frame.evaluations:
                for hint in evidence.hints(frame.instrument, frame.outline, evaluation):
                    found[evaluation, hint.item].append(hint.text)
        return found

    def needs_me(self, topic: Topic) -> bool:
        return (self.is_pair and topic.needs_pair) or (self.is_third and topic.needs_third)

    def cards(self, topics: Iterable[Topic]) -> list["Card"]:
        twins = defaultdict(list)
        for topic in topics:
            twins[self._likeness(topic)].append(topic)
        return [Card(self, each) for each in twins.values()]

    def _likeness(self, topic: Topic) -> Hashable:
        ruling = topic.ruling
        if ruling and ruling.action is Action.PAIR:  # A pairing names one row of one evaluation.
            return topic.key
        return (
            topic.section.key,
            row_label(self.comparison.frame.form, topic.section, topic.context),
            frozenset(topic.first.items()),
            frozenset(topic.second.items()),
            topic.status,
            ruling and (ruling.action, ruling.by_id, ruling.reason, frozenset(ruling.values.items())),
            tuple(problem.message for problem in topic.problems),
            tuple(comment.text for comment in self.comments[topic.key]),
        )


def is_difference(topic: Topic) -> bool:
    return topic.status is not Status.SAME or bool(topic.problems)


@dataclass(frozen=True)
class Side:
    action: str
    key: int
    author: str
    lines: list[tuple[Shown, bool]]  # Each answer, and whether the other side differs.
    is_chosen: bool


@dataclass
class Card:
    desk: Desk
    topics: list[Topic]

    def __post_init__(self) -> None:
        self.topic = topic = self.topics[0]
        self.id = "t" + hashlib.sha256(topic.key.encode()).hexdigest()[:12]
        self.ruling, self.status = topic.ruling, topic.status
        self.is_row = topic.gap is Gap.ROW
        self.row_label = row_label(self.desk.comparison.frame.form, topic.section, topic.context)
        self.title = self.row_label or f"A {topic.section.row_name}" if self.is_row else topic.items[0].title
        self.comments = self.desk.comments[topic.key]
        self.needs_me = self.desk.needs_me(topic)
        self.is_referred = self.status is Status.REFERRED
        self.is_decided = self.status in (Status.DECIDED, Status.RULED)
        if self.desk.is_third:
            self.can_decide = topic.is_with_third and is_difference(topic)
            self.can_undo, self.can_refer = self.status is Status.RULED, False
        else:
            self.can_decide = self.desk.is_pair and not topic.is_with_third
            self.can_refer = self.desk.is_pair and self.status not in (Status.REFERRED, Status.RULED)
            is_ours = self.status is Status.DECIDED or (self.is_referred and not topic.protected)
            self.can_undo = self.desk.is_pair and is_ours

    @property
    def versions(self) -> list[str]:
        return [f"{topic.key}@{topic.version}" for topic in self.topics]

    @property
    def evaluations(self) -> list[tuple[int, str]]:
        return list({topic.evaluation: self.desk.names[topic.evaluation] for topic in self.topics}.items())

    @property
    def hints(self) -> list[str]:
        """Only those that hold for every evaluation on the card."""
        key = "" if self.is_row else self.topic.items[0].key
        first, *others = (self.desk.hints.get((topic.evaluation, key), []) for topic in self.topics)
        return [hint for hint in first if all(hint in each for each in others)]

    def _lines(self, cells: Cells, other: Cells) -> list[tuple[Shown, bool]]:
        lines = []
        for each in shown(self.topic.items or self.topic.section.items, cells) if cells else []:
            theirs = other.get(each.item.key, BLANK)
            if each.value.answered or each.value.note or theirs.answered or each.item in self.topic.items[:1]:
                lines.append((each, bool(other) and essence(each.item, each.value) != essence(each.item, theirs)))
        return lines

    @property
    def sides(self) -> list[Side]:
        """The two answers. For a lone row, choosing the side that has it keeps it, and the other side drops it."""
        first, second = self.topic.first, self.topic.second
        sides = []
        for key, (action, cells, other) in enumerate([(Action.FIRST, first, second), (Action.SECOND, second, first)]):
            if self.is_row:
                action = Action.KEEP if cells else Action.DROP
            is_chosen = bool(self.ruling and self.ruling.action in (action, Action.BOTH))
            sides.append(Side(action, key + 1, self.desk.authors[key], self._lines(cells, other), is_chosen))
        return sides

    @property
    def has_two_wordings(self) -> bool:
        sides = (self.topic.first, self.topic.second)
        return self.topic.gap is Gap.WORDING and all(map(_fullness, sides))

    @property
    def is_paired(self) -> bool:
        return bool(self.ruling and self.ruling.action is Action.PAIR)

    @property
    def other_value(self) -> list[tuple[Shown, bool]]:
        return self.result if self.ruling and self.ruling.action is Action.OTHER else []

    @property
    def result(self) -> list[tuple[Shown, bool]]:
        return self._lines(self.topic.result, {})

    @property
    def controls(self) -> list[Control]:
        """For typing a third value. They start from what stands, or else from the fuller of the two answers."""
        answers = self.topic.result or max(self.topic.first, self.topic.second, key=_fullness)
        return [Control(f"{self.id}-{each.item.key}", each) for each in shown(self.topic.items, answers)]

    @property
    def partners(self) -> list[tuple[str, str]]:
        comparison = self.desk.comparison
        rows = partners_for(comparison, self.topic, as_third=self.desk.is_third)
        return [(each.row.slot, row_label(comparison.frame.form, each.section, each.context)) for each in rows]


def _fullness(cells: Cells) -> int:
    return sum(value.given for value in cells.values())
