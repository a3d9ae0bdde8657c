"""How two reviewers' blind answers compared at the reveal, and what became of their differences."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache

from django.db.models import Count, Q, QuerySet

from consensus.blinding import visible_answers, visible_sheets
from consensus.definition import Item
from consensus.models import Decision, Round, Row, Sheet
from consensus.modes import Mode
from consensus.scope import Scope
from consensus.tallies import FormTally, Tally, Way, answer_pairs, compared, matched_rows, narrowed
from consensus.topics import Action
from consensus.values import REMOVED, STUDY, Cells, Part, RowId, State, Value
from consensus.versions import current_forms
from reviews.models import Review
from studies.kinds import EvaluationKind
from studies.models import Evaluation

_Sheet = dict[tuple[int, str], Part]  # By evaluation and section.
_Place = tuple[int, int, str, str]  # Round, evaluation, the first sheet's slot, and the leading item.


def independent_rounds(review: Review) -> QuerySet[Round]:
    """The revealed rounds of included studies that two people answered blind, whether agreed yet or not."""
    blind = visible_sheets(None).filter(round__assignment__study__review=review, kind=Sheet.Kind.OWN, blind=True)
    return Round.objects.filter(
        pk__in=blind.values("round").annotate(sheets=Count("pk")).filter(sheets=2).values("round"),
        assignment__study__excluded_at=None,
        state__in=[*Round.SETTLING, Round.State.AGREED],
        mode=Mode.DUAL,
        is_correction=False,
        exposed=False,
    )


def tallies_of(review: Review) -> dict[str, FormTally]:
    """By form. Where two rounds asked the same thing, the earlier counts."""
    found = {key: FormTally(form) for key, form in current_forms(review).items()}
    chosen = independent_rounds(review).filter(assignment__key__in=found).select_related("assignment")
    rounds = list(chosen.prefetch_related("form_version").order_by("number", "pk"))
    ids, forms = [each.pk for each in rounds], {each.form_version_id: each.form_version for each in rounds}
    keys = {item.key for each in forms.values() for section in each.form.sections for item in narrowed(section).items}
    sheets, ways = _sheets(ids, keys), _ways(ids)
    outlines: defaultdict[int, dict[int, EvaluationKind | None]] = defaultdict(lambda: {STUDY: None})
    for pk, study, kind in Evaluation.objects.current().filter(study__review=review).values_list("pk", "study", "kind"):
        outlines[study][pk] = EvaluationKind(kind)
    counters: dict[int, _Counter] = {}
    for each in rounds:
        counter = counters.setdefault(each.assignment_id, _Counter(found[each.assignment.key], ways))
        counter.add(each, outlines[each.assignment.study_id], *sheets[each.pk])
    return found


@dataclass
class _Counter:
    """Counts the rounds of one assignment."""

    tally: FormTally
    ways: Mapping[_Place, Way]
    counted: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))  # Items, by evaluation.

    def add(self, round_: Round, outline: Mapping[int, EvaluationKind | None], first: _Sheet, second: _Sheet) -> None:
        form = round_.form_version.form
        scope = round_.scope & Scope.everything(form, outline)
        new = scope - round_.carried - Scope(self.counted)
        for section in map(narrowed, form.sections):
            countable = compared(section)
            for evaluation in new:
                if not (items := [item for item in countable if item.key in new[evaluation]]):
                    continue
                ours, theirs = (sheet.get((evaluation, section.key), {}) for sheet in (first, second))
                rows, alone = matched_rows(form, section, ours, theirs)
                if alone:
                    self.tally.lone_rows[section.key] += alone
                for row, partner in rows.items():
                    for item, pair in answer_pairs(form, items, ours[row], theirs[partner], scope[evaluation]):
                        self._count(round_, evaluation, row, item, pair)

    def _count(self, round_: Round, evaluation: int, row: RowId, item: Item, pair: tuple[str, str]) -> None:
        tally = self.tally.items.get(item.key) or self.tally.items.setdefault(item.key, Tally())
        tally.pairs[pair] += 1
        if item.key not in self.counted[evaluation]:
            self.counted[evaluation].add(item.key)
            tally.studies.add(round_.assignment.study_id)
            if evaluation != STUDY:
                tally.evaluations.add(evaluation)
        if pair[0] != pair[1]:
            way = self.ways.get((round_.pk, evaluation, row.slot, item.settled_with or item.key), Way.OPEN)
            has_lapsed = way is Way.OPEN and round_.state == Round.State.AGREED  # Another decision made it moot.
            is_alone = way is Way.DISCUSSION and not round_.second_id
            tally.ways[Way.OTHERWISE if has_lapsed or is_alone else way] += 1


def _sheets(rounds: Collection[int], keys: Collection[str]) -> dict[int, list[_Sheet]]:
    """Each round's two sheets, with only these items, and without blanks, notes or quotations."""
    which = Q(round__in=rounds, kind=Sheet.Kind.OWN)
    sheets: dict[int, _Sheet] = {}
    by_round = defaultdict(list)
    for pk, round_ in visible_sheets(None).filter(which).order_by("pk").values_list("pk", "round"):
        by_round[round_].append(sheets.setdefault(pk, {}))
    cells_of: dict[int, Cells] = {}
    rows = Row.objects.filter(sheet__in=visible_sheets(None).filter(which)).order_by("pk")
    for pk, sheet, evaluation, section, slot in rows.values_list("pk", "sheet", "evaluation", "section", "slot"):
        cells_of[pk] = sheets[sheet].setdefault((evaluation or STUDY, section), {})[RowId(section, slot)] = {}
    value_of, wanted = cache(lambda state, text: Value(State(state), text)), {*keys, REMOVED}
    answers = visible_answers(None, which).order_by("row", "item", "version")
    for row, key, state, text in answers.values_list("row", "item", "state", "text").iterator(5000):
        if state == State.BLANK:
            cells_of[row].pop(key, None)
        elif key in wanted:
            cells_of[row][key] = value_of(state, text)
    return by_round


def _ways(rounds: Collection[int]) -> dict[_Place, Way]:
    """The latest decision on a topic stands."""
    ways = {}
    decisions = Decision.objects.filter(round__in=rounds).order_by("pk")
    for round_, topic, action, as_third in decisions.values_list("round", "topic", "action", "as_third"):
        evaluation, _, slots, item = topic.split(":")
        way = Way.OPEN if action in (Action.REFER, Action.UNDO) else Way.THIRD if as_third else Way.DISCUSSION
        ways[round_, int(evaluation), slots.partition("~")[0], item] = way
    return ways
