"""Two sheets and the decisions so far give the topics, and the agreed answers as far as they are settled."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from consensus.definition import Item, Kind, Section
from consensus.equality import essence, is_minor, row_identity
from consensus.frame import Frame, holds
from consensus.pairing import pair_rows
from consensus.topics import Action, Gap, Ruling, Status, Topic
from consensus.values import BLANK, Cells, Content, Part, RowId, Settled, Source, Value, rows_of

Veto = tuple[int, str, Hashable]  # Evaluation, section and identity of a row that a third reviewer dropped.


@dataclass
class Comparison:
    frame: Frame
    sheets: tuple[Content, Content]
    rulings: Mapping[str, Ruling]
    vetoes: Collection[Veto]
    topics: dict[str, Topic] = field(default_factory=dict)
    result: Content = field(default_factory=dict)

    def revised(self, rulings: Mapping[str, Ruling]) -> "Comparison":
        """The same sheets after further decisions. Only the evaluations that those concern are compared again."""
        changed = {int(key.partition(":")[0]) for key, ruling in rulings.items() if ruling != self.rulings.get(key)}
        after = Comparison(self.frame, self.sheets, rulings, self.vetoes)
        for evaluation in self.frame.evaluations:
            if evaluation in changed:
                after.add(evaluation)
            else:
                after.topics.update(pair for pair in self.topics.items() if pair[1].evaluation == evaluation)
                after.result[evaluation] = self.result[evaluation]
        return after

    def add(self, evaluation: int) -> None:
        first, second = (
            self.frame.whole(evaluation, each.get(evaluation, {}), keep_blanks=True) for each in self.sheets
        )
        topics: list[Topic] = []
        self.result[evaluation] = {}
        for section in self.frame.sections(evaluation):
            if section.repeats:
                topics += self._table(evaluation, section, rows_of(first, section.key), rows_of(second, section.key))
            else:
                row = RowId(section.key)
                topics += self._row(evaluation, section, row, row, first.get(row, {}), second.get(row, {}))
        self.topics.update((topic.key, topic) for topic in topics)
        if all(topic.is_settled for topic in topics):
            self._check(evaluation, topics)
        else:
            self._check_early(evaluation, topics)

    def _table(self, evaluation: int, section: Section, first: Part, second: Part) -> Iterator[Topic]:
        pairs = pair_rows(self.frame.form, section, first, second)
        paired, rows = {*pairs, *pairs.values()}, first | second
        prefix = f"{evaluation}:{section.key}:"
        ruled = {
            slot
            for key, ruling in self.rulings.items()
            if ruling.as_third and ruling.decides and key.startswith(prefix) and not key.endswith(":")
            for slot in key.split(":")[2].split("~")
        }
        alone = {
            row: self._lone_row(evaluation, section, row, first.get(row, {}), second.get(row, {}), row.slot in ruled)
            for row in rows
            if row not in paired
        }
        by_hand = _pair_by_hand(alone)
        for row in rows:
            if row in pairs:
                yield from self._row(evaluation, section, row, pairs[row], first[row], second[pairs[row]])
            if row in paired or row in by_hand.values():
                continue
            yield (topic := alone[row])
            if row in by_hand:
                ours, theirs = (row, by_hand[row]) if row in first else (by_hand[row], row)
                topic.first, topic.second = first[ours], second[theirs]
                yield from self._row(evaluation, section, ours, theirs, topic.first, topic.second)
            elif topic.ruling and topic.ruling.action is Action.KEEP:
                how = Settled.THIRD if topic.ruling.as_third else Settled.PAIR
                kept = {key: replace(value, settled=how) for key, value in topic.context.items()}
                yield from self._row(evaluation, section, row, row, kept, kept)

    def _lone_row(
        self, evaluation: int, section: Section, row: RowId, first: Cells, second: Cells, holds_ruling: bool
    ) -> Topic:
        key, cells = f"{evaluation}:{section.key}:{row.slot}:", first or second
        vetoed = (evaluation, section.key, row_identity(self.frame.form, section, cells)) in self.vetoes
        protected = holds_ruling or _has_third_decision(first) or (vetoed and not first)
        return Topic(key, evaluation, section, row, (), first, second, Gap.ROW, self.rulings.get(key), protected, cells)

    def _row(
        self, evaluation: int, section: Section, row: RowId, partner: RowId, first: Cells, second: Cells
    ) -> Iterator[Topic]:
        form, keys = self.frame.form, self.frame.scope[evaluation]
        result = self.result[evaluation].setdefault(row, {})
        around = {key: value for key, value in first.items() if key not in keys}
        slots = row.slot if row == partner else f"{row.slot}~{partner.slot}"
        # Changing an answer can hide those that follow from it, so a third reviewer's decision protects both.
        ruled = {key for key, value in first.items() if value.settled is Settled.THIRD}
        ruled |= {when.item for key in ruled if (when := form.items[key].when)}
        unsettled: set[str] = set()
        for leader in section.items:
            items = tuple(item for item in form.groups[leader.key] if item.key in keys)
            if not items or leader is not items[0]:
                continue
            if leader.when and leader.when.item not in unsettled and not holds(leader, around | result):
                continue
            ours, theirs = ({item.key: side.get(item.key, BLANK) for item in items} for side in (first, second))
            key = f"{evaluation}:{section.key}:{slots}:{leader.key}"
            gap, ruling = self._gap(items, ours, theirs), self.rulings.get(key)
            topic = Topic(key, evaluation, section, row, items, ours, theirs, gap, ruling, not ruled.isdisjoint(ours))
            topic.context, topic.result = first, _result(topic)
            result.update(topic.result)
            if not topic.is_settled or (leader.when and leader.when.item in unsettled):
                unsettled.update(ours)
            yield topic

    def _gap(self, items: tuple[Item, ...], first: Cells, second: Cells) -> Gap:
        if first == second:
            return Gap.NONE
        if self.frame.is_correction:  # Even a changed note or a trailing zero is a change for the partner to confirm.
            same = all(replace(first[key], settled=None) == replace(second[key], settled=None) for key in first)
            return Gap.NONE if same else Gap.ANSWER
        gaps = {_item_gap(item, first[item.key], second[item.key]) for item in items}
        return next(gap for gap in (Gap.ANSWER, Gap.MINOR, Gap.WORDING, Gap.NONE) if gap in gaps)

    def _check(self, evaluation: int, topics: list[Topic]) -> None:
        by_item = {(topic.row, item.key): topic for topic in topics for item in topic.items}
        changed = [topic for topic in topics if topic.status is not Status.SAME]
        for problem in self.frame.problems(evaluation, self.result[evaluation]):
            # A problem outside a correction's scope is laid at the door of every change that may have caused it.
            for topic in [by_item[at]] if (at := (problem.row, problem.item)) in by_item else changed:
                topic.problems.append(problem)

    def _check_early(self, evaluation: int, topics: list[Topic]) -> None:
        """A half-settled evaluation would raise false alarms, except in a settled row of a table or a typed value."""
        waiting = {topic.row for topic in topics if not topic.is_settled}
        decided = {topic.row for topic in topics if topic.ruling and topic.row not in waiting}
        sure = {
            (topic.row, item.key): topic
            for topic in topics
            if topic.row in decided and (topic.row.slot or (topic.ruling and topic.ruling.action is Action.OTHER))
            for item in topic.items
        }
        for problem in self.frame.problems(evaluation, self.result[evaluation]) if sure else []:
            if topic := sure.get((problem.row, problem.item)):
                topic.problems.append(problem)


def compare(
    frame: Frame, first: Content, second: Content, rulings: Mapping[str, Ruling], vetoes: Collection[Veto] = ()
) -> Comparison:
    comparison = Comparison(frame, (first, second), rulings, vetoes)
    for evaluation in frame.evaluations:
        comparison.add(evaluation)
    return comparison


def _pair_by_hand(alone: Mapping[RowId, Topic]) -> dict[RowId, RowId]:
    """A pairing lapses if its other row is no longer free, which a change to the columns that are asked can cause."""
    free = {row for row, topic in alone.items() if not (topic.ruling and topic.ruling.decides)}
    pairs = {}
    for row, topic in alone.items():
        if topic.ruling and topic.ruling.action is Action.PAIR:
            partner = RowId(row.section, topic.ruling.partner_slot)
            if partner in free:
                free.remove(partner)
                pairs[row] = partner
            else:
                topic.ruling = replace(topic.ruling, action=Action.REFER if topic.ruling.as_third else Action.UNDO)
    return pairs


def _has_third_decision(cells: Cells) -> bool:
    return any(value.settled is Settled.THIRD for value in cells.values())


def _item_gap(item: Item, first: Value, second: Value) -> Gap:
    if essence(item, first) == essence(item, second):
        return Gap.NONE
    if item.kind.is_free_text and not (first.state.label or second.state.label):
        return Gap.WORDING
    return Gap.MINOR if is_minor(item, first, second) else Gap.ANSWER


def _result(topic: Topic) -> Cells:
    if topic.ruling and topic.ruling.decides:
        how = Settled.THIRD if topic.ruling.as_third else Settled.PAIR
        return {key: replace(topic.ruling.values.get(key, BLANK), settled=how) for key in topic.first}
    if topic.status is not Status.SAME:
        return {}
    both = ((item, topic.first[item.key], topic.second[item.key]) for item in topic.items)
    return {item.key: unite(item, first, second) for item, first, second in both if (first, second) != (BLANK, BLANK)}


def unite(item: Item, first: Value, second: Value) -> Value:
    """One answer from two that are equal or differ only in wording, with the notes and quotations of both."""

    def joined(*texts: str, between: str = "\n") -> str:
        return between.join(dict.fromkeys(filter(None, texts)))

    if first == second:
        return replace(first, settled=first.settled or Settled.SAME)
    if essence(item, first) != essence(item, second):
        text = joined(first.text, second.text, between="; " if item.kind is Kind.TEXT else "\n")
    else:  # Of 0.72 and 0.720, the longer is as the paper printed it.
        text = max(first.text, second.text, key=len) if item.kind.is_number else first.text
    return replace(
        first if first.answered else second,
        text=text,
        note=joined(first.note, second.note),
        quote=joined(first.quote, second.quote),
        passages=joined(*first.passages.split(), *second.passages.split(), between=" "),
        basis=joined(first.basis, second.basis),  # Given on different grounds, it is asked again.
        source=second.source if first.source is Source.REPORTED or second.source is Source.AUTHORS else first.source,
        settled=first.settled or Settled.SAME,
    )
