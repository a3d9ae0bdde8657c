"""Holds one assignment of the toy form to the ten rules, from the raw tables and from what people were seen to do.

Each typed answer quotes the id of its sheet, so it can be traced wherever it turns up.
"""

import re
from collections import Counter, defaultdict
from decimal import Decimal

from django.db.models import Q

from consensus.agreed import agreed_data, revealed_data
from consensus.blinding import revealed_authors, visible_answers
from consensus.hints import evidence_for
from consensus.models import Answer, Assignment, Decision, Round, Sheet
from consensus.storage import read_sheets
from consensus.values import BLANK, plain, rows_of
from tests.consensus.toy import TOY

WORDINGS = re.compile("\n|; ")
FIELDS = ("pk", "row__sheet", "row__evaluation", "row__slot", "item", "state", "text", "note", "settled")
TABLE = {"name", "unit", "weight"}
PLAIN = TOY.items.keys() - TABLE
WORDINGS = re.compile("\n|; ")
DEVELOPMENT_ONLY = {"shrunk", "method", "weight"}
ESTIMATE = ("slope", "se", "shrunk")


def trace(sheet):
    return f"from-sheet-{sheet.pk}"


def cells_in(covers):
    return {(int(evaluation), key) for evaluation, keys in covers.items() for key in keys}


def meaning(answer):
    if answer is None or answer.state == "blank":
        return None
    return answer.state, Decimal(answer.text) if re.fullmatch(r"[\d.]+", answer.text) else answer.text.lower()


class Referee:
    def __init__(self, assignment):
        self.assignment, self.study, self.review = assignment, assignment.study, assignment.study.review
        # What people were seen to do.
        self.submitted, self.unsigned = set(), set()
        self.third_values = defaultdict(set)
        # What has been observed so far.
        self.answers, self.revealed, self.closed = set(), {}, set()
        self.readable, self.checked = defaultdict(set), defaultdict(set)
        self.independent, self.last_agreed, self.origin = {}, {}, {}
        self.states = set()

    def look(self, viewer):
        self._load()
        self._nothing_vanishes()
        self._reveals_wait_for_everyone()
        self._blind_answers_stay_private(viewer)
        self._rounds_cover_the_outline_once()
        self._only_a_third_reviewer_amends()
        agreed = [each for each in self.rounds if each.state == "agreed" and each.pk not in self.closed]
        for round_ in sorted(agreed, key=lambda each: each.agreed_at):
            self.closed.add(round_.pk)
            self._agreement_is_earned(round_)
        self._outputs_are_the_last_agreed()

    def _load(self):
        self.rounds = list(self.assignment.rounds.all())
        self.open = [each for each in self.rounds if each.state not in ("agreed", "cancelled")]
        self.states |= {each.state for each in self.rounds}
        self.sheets = list(Sheet.objects.order_by("pk"))
        self.rows = list(Answer.objects.order_by("version").values_list(*FIELDS, named=True))
        self.latest = defaultdict(dict)
        for each in self.rows:
            self.latest[each.row__sheet][each.row__evaluation or 0, each.row__slot, each.item] = each
        self.decisions = list(Decision.objects.order_by("pk"))
        self.asked = {(0, "country")} | {
            (pk, key)
            for pk, kind in self.study.evaluations.filter(retired_at=None).values_list("pk", "kind")
            for key in TOY.items.keys() - {"country"} - (set() if kind == "development" else DEVELOPMENT_ONLY)
        }
        self.output = agreed_data(self.review, ["toy"])

    def _standing(self, round_):
        ours = (each for each in self.sheets if each.round_id == round_.pk)
        return [each for each in ours if each.kind != "agreed" and not each.retired_at]

    def _nothing_vanishes(self):
        assert self.answers <= set(self.rows)
        self.answers = set(self.rows)
        for pk, content in self.revealed.items():
            assert self.latest[pk] == content, "a revealed sheet changed"

    def _reveals_wait_for_everyone(self):
        for round_ in self.rounds:
            sheets = [each for each in self._standing(round_) if each.author_id]
            if any(each.revealed_at and each.pk not in self.revealed for each in sheets):
                assert all(each.revealed_at and each.pk in self.submitted for each in sheets)
                takes_two = round_.mode in ("dual", "checked") and not round_.is_correction
                assert len({each.author_id for each in sheets}) == 1 + takes_two
                asked = cells_in(round_.covers) - cells_in(round_.carries)
                had_seen = any(asked & (self.readable[None] | self.readable[each.author_id]) for each in sheets)
                self.independent[round_.pk] = [each.kind for each in sheets] == ["own", "own"] and not had_seen
            if [each.kind for each in sheets] == ["own", "check"] and sheets[0].pk in self.submitted:
                self.checked[sheets[1].author_id].add(sheets[0].pk)
        self.readable = defaultdict(set)  # By reader, with None for everyone: the cells of other people's answers.
        for sheet in self.sheets:
            answered = {(at[0], at[2]) for at, answer in self.latest[sheet.pk].items() if meaning(answer)}
            if sheet.revealed_at and sheet.kind != "baseline":
                self.revealed[sheet.pk] = self.latest[sheet.pk]
                self.readable[None] |= answered
            elif sheet.kind == "check":
                self.readable[sheet.author_id] |= answered

    def _blind_answers_stay_private(self, viewer):
        outline = {0: None} | dict(self.study.evaluations.values_list("pk", "kind"))
        public = [
            self.output,
            [revealed_data(self.review, each.author) for each in self.sheets[-2:] if each.author_id][:1],
            list(self.review.predictors.values()),
            list(self.review.events.values()),
            [each.values for each in self.decisions],
        ]
        private = [
            read_sheets(viewer, Q()),
            list(visible_answers(viewer, Q()).values_list("text", "quote")),
            evidence_for(viewer, Assignment(study=self.study, key="reader"), outline),
        ]
        own = {each.pk for each in self.sheets if each.author_id == viewer.pk} | self.checked[viewer.pk]
        for shown, allowed in ((public, set()), (private, own)):
            sources = {int(pk) for pk in re.findall(r"from-sheet-(\d+)", repr(shown))}
            assert sources <= allowed | self.revealed.keys(), f"{viewer} can read a blind sheet"
        authors = {each.author_id for each in self.sheets if each.pk in self.revealed}
        assert {each.pk for each in revealed_authors(self.review)} <= authors

    def _rounds_cover_the_outline_once(self):
        opened = Counter(cell for each in self.open for cell in cells_in(each.covers))
        assert max(opened.values(), default=1) == 1, "open rounds overlap"
        covered = set(opened).union(*(cells_in(each.covers) for each in self.rounds if each.state == "agreed"))
        for evaluation, key in self.asked - covered:
            assert key in TABLE, f"no round covers {key}"
            assert (evaluation, "name") in opened, "a column waits for a table that is not open"
        for round_ in self.open:
            if round_.state == "answering" and not round_.is_correction:
                assert cells_in(round_.covers) - cells_in(round_.carries), "a round asks nothing"

    def _only_a_third_reviewer_amends(self):
        last = {}
        for each in self.decisions:
            earlier = last.get((each.round_id, each.topic))
            assert each.as_third or not (earlier and earlier.as_third and earlier.action not in ("refer", "pair"))
            last[each.round_id, each.topic] = each

    def _agreement_is_earned(self, round_):
        (sheet,) = (each for each in self.sheets if each.round_id == round_.pk and each.kind == "agreed")
        agreed, sources = self.latest[sheet.pk], [self.latest[each.pk] for each in self._standing(round_)]
        for (evaluation, _, key), answer in agreed.items():
            texts = [each for source in sources for at, each in source.items() if (at[0], at[2]) == (evaluation, key)]
            offered = {each.text for each in texts} | self.third_values[round_.pk, evaluation, key]
            assert not answer.text or set(WORDINGS.split(answer.text)) <= {
                p for t in offered for p in WORDINGS.split(t)
            }

        decisions = [each for each in self.decisions if each.round_id == round_.pk]
        for evaluation, key in cells_in(round_.covers):
            at, group = (evaluation, "", key), ESTIMATE if key in ESTIMATE else (key,)
            now = agreed.get(at)
            if key in PLAIN - {"detail"}:
                given = {meaning(source.get(at)) for source in sources}
                if not any(re.fullmatch(rf"{evaluation}:\w+::({'|'.join(group)})", each.topic) for each in decisions):
                    assert given == {meaning(now)}, "only equal answers pass with no decision, and they pass unchanged"
                before = self.last_agreed.get((evaluation, key))
                if round_.is_correction and meaning(before) != meaning(now):
                    assert now.settled == "third" or round_.pk not in self.unsigned
                    assert now.settled == "third" or not (before and before.settled == "third")
            if key in PLAIN:
                self.last_agreed[evaluation, key] = now
        if not (round_.is_correction or round_.carries) and any(each.settled == "pair" for each in agreed.values()):
            assert round_.signed_by_id
            assert round_.pk not in self.unsigned
        if "name" in {key for _, key in cells_in(round_.covers)}:
            removed = {at[:2] for at, answer in agreed.items() if at[2] == "_removed" and answer.text}
            for evaluation in {each for each, key in cells_in(round_.covers) if key == "name"}:
                self.last_agreed[evaluation, "rows"] = sorted(
                    answer.text
                    for at, answer in agreed.items()
                    if (at[0], at[2]) == (evaluation, "name") and at[:2] not in removed and meaning(answer)
                )
        if not round_.is_correction:
            self.origin |= dict.fromkeys(cells_in(round_.covers) - cells_in(round_.carries), round_.pk)

    def _outputs_are_the_last_agreed(self):
        (study,) = self.output.studies
        parts = {0: study.forms.get("toy")} | {each.id: each.forms.get("toy") for each in study.evaluations}
        reopened = {cell for each in self.open for cell in cells_in(each.covers) - cells_in(each.carries)}
        for evaluation, key in self.asked:
            part = parts[evaluation]
            if (evaluation, key) not in self.origin:
                assert part is None or key in part.waiting
                continue
            assert (key in part.reopened) == ((evaluation, key) in reopened)
            if key in PLAIN:
                assert meaning(plain(part.values).get(key)) == meaning(self.last_agreed[evaluation, key])
        for evaluation, part in parts.items():
            if evaluation and part:
                self._passes_the_checks(evaluation, part.values)

        independent = {self.independent[pk] for cell, pk in self.origin.items() if cell in self.asked}
        how = study.how.get("toy", "")
        assert "independently" not in how or True in independent
        assert False not in independent or re.search("One reviewer|not blind|Imported", how)

    def _passes_the_checks(self, evaluation, values):
        cells = defaultdict(lambda: BLANK, plain(values))
        size, events = cells["size"].number, cells["events"].number
        assert not (size and events and events > size) or cells["events"].note
        assert not cells["overall"].answered or cells["overall"].basis == cells["rating"].text
        assert not cells["detail"].answered or cells["design"].text == "other"
        names = [row["name"] for row in rows_of(values, "terms").values()]
        assert sorted(each.text for each in names) == self.last_agreed[evaluation, "rows"]
        unexplained = [meaning(each) for each in names if not each.note]
        assert len(set(unexplained)) == len(unexplained)

    def is_all_agreed(self):
        is_idle = all(each.state == Round.State.DORMANT for each in self.open)
        return is_idle and not self.output.left_out("toy") and self.asked <= self.origin.keys()
