"""People do things in any order, rightly and wrongly. The rules hold throughout, and the study can always be finished.

For a longer search: CONCORD_TEST_STORIES=500 pytest tests/consensus/test_ten_rules.py -s
"""

import os
import sys
from collections import Counter

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace

from consensus.assigning import assign, reassign
from consensus.correcting import cancel_correction, reopen
from consensus.deciding import decide, partners_for, refer_the_rest
from consensus.models import Assignment, Dispute, Round, Sheet
from consensus.modes import Mode, Team
from consensus.outlining import People, add_evaluations, change_evaluation, settle_dispute
from consensus.reconciling import comparison_of, revision_of, sign_off, waive_sign_off
from consensus.rounds import frame_of
from consensus.saving import add_rows, copy_answers, mark_not_reported, save_answer
from consensus.scope import Scope
from consensus.storage import read
from consensus.submitting import submit, withdraw
from consensus.topics import Action, Gap, Status
from consensus.values import BLANK, REMOVED, RowId, given, rows_of
from reviews.refusal import Refused
from tests.consensus.play import DEVELOPMENT, NOT_REPORTED, VALIDATION, as_value, make_study
from tests.consensus.referee import Referee, trace
from tests.consensus.toy import TOY, TYPED

STORIES = int(os.environ.get("CONCORD_TEST_STORIES", "12"))
SOUND = {"size": "100", "events": "5"}
DEEP = {
    "reconciling", "signing", "referred", "agreed", "cancelled", "correction agreed", "later blind round",
    "third reviewer decided", "waived", "check sheet", "retired sheet", "started again", "dispute accepted",
    "first", "second", "both", "other", "keep", "drop", "pair", "refer", "undo",
}  # fmt: skip


class Story(RuleBasedStateMachine):
    """Hypothesis orders the rules. Their details come from a seeded generator that favours moves which can succeed."""

    def __init__(self, cast, reached):
        super().__init__()
        self.cast, self.reached, self.referee = cast, reached, None
        self.members = {member.user: member for member in cast.review.members.select_related("user").order_by("pk")}
        self.workers = [cast.lead, cast.ann, cast.bob, cast.third, cast.spare]
        self.savepoint = transaction.savepoint()

    @initialize(rng=st.randoms(use_true_random=True))
    def begin(self, rng):
        self.rng, self.serial = rng, 0
        self.cast.review.needs_sign_off = not self.chance(0.2)
        self.cast.review.save()
        kinds = rng.choice([[DEVELOPMENT], [VALIDATION], [VALIDATION], [DEVELOPMENT, VALIDATION], []])
        self.study, _ = make_study(self.cast, kinds=kinds)
        self.referee = Referee(assign(self.study, "toy", self.any_team(), by=self.cast.lead))
        for _ in range(rng.randrange(12)):
            self.work()
            self.the_rules_hold()

    @invariant()
    def the_rules_hold(self):
        self.referee.look(self.rng.choice(list(self.members)))

    # Choosing

    def chance(self, probability):
        return self.rng.random() < probability

    def one_of(self, options):
        options = list(options)
        return self.rng.choice(options) if options else None

    def usually(self, *people):
        people = [person for person in people if person]
        return self.one_of(people if people and self.chance(0.85) else self.members)

    def fresh_name(self):
        self.serial += 1
        return f"Name {self.serial}"

    def any_team(self):
        mode = self.rng.choices(list(Mode), [8, 3, 1, 1])[0]
        usual = [self.cast.ann, self.cast.bob, self.cast.third]
        first, second, third = usual if self.chance(0.5) else self.rng.sample(self.workers, 3)
        return Team(mode, first, second if mode.takes_two else None, None if self.chance(0.1) else third)

    def any_value(self, key, sheet=None):
        value = self.one_of([BLANK, NOT_REPORTED]) if self.chance(0.15) else self.typed(key, self.one_of(TYPED[key]))
        if sheet and key == "name" and self.chance(0.2):
            value = given(trace(sheet))
        return replace(value, quote=trace(sheet)) if sheet else value

    def typed(self, key, text):
        return as_value(TOY.items[key], text)

    def assignment(self):
        return Assignment.objects.get()

    def any_sheet(self):
        sheets = Sheet.objects.exclude(author=None).order_by("pk")
        likely = sheets.filter(revealed_at=None, retired_at=None) if self.chance(0.85) else sheets
        return self.one_of(likely) or self.one_of(sheets)

    def any_round(self, *states):
        return self.one_of(Round.objects.filter(state__in=states).order_by("pk"))

    def any_evaluation(self):
        return self.one_of(self.study.evaluations.order_by("pk"))

    def attempt(self, act, *args, **details):
        try:
            act(*args, **details)
        except Refused:
            return False
        return True

    # Acts that the referee is told about

    def save(self, sheet, by, evaluation, row, key, value, *, behind=0):
        versions = {}
        before = read(sheet.author, sheet, [evaluation], versions).get(evaluation, {}).get(row, {}).get(key, BLANK)
        version = versions.get((evaluation, row, key), 0) - behind
        save_answer(sheet, by=by, evaluation=evaluation, row=row, key=key, value=value, version=version)
        after = read(by, sheet, [evaluation]).get(evaluation, {}).get(row, {}).get(key, BLANK)
        assert by == sheet.author
        assert replace(after, basis="", settled=None) == replace(value, basis="", settled=None)
        assert not behind or after == before, "a stale tab overwrote an answer"

    def hand_in(self, sheet, by):
        submit(sheet, by=by)
        assert by == sheet.author
        self.referee.submitted.add(sheet.pk)
        if sheet.kind == "proposal" and set(sheet.round.pair_ids) - {by.pk}:
            self.referee.unsigned.add(sheet.round_id)

    def settle(self, round_, by, topic, action, values=None, partner_slot=""):
        as_third = by == round_.third
        details = {"values": values, "partner_slot": partner_slot, "reason": "See the paper."}
        before, after = decide(round_, by=by, action=action, topics={topic.key: topic.version}, **details)
        assert as_third or by in (round_.first, round_.second)
        assert not as_third or topic.is_with_third
        if not as_third:
            self.referee.unsigned.add(round_.pk)
            for key, each in before.topics.items():
                if each.status is Status.RULED and "detail" not in each.first:
                    assert key in after.topics or after.topics[topic.key].status is Status.REFERRED
        for key, value in (values or {}).items():
            self.referee.third_values[round_.pk, topic.evaluation, key].add(value.text)

    def sign(self, round_, by):
        topics = comparison_of(round_).topics.values()
        recorder = max((each.ruling for each in topics if each.status is Status.DECIDED), key=lambda each: each.id)
        sign_off(round_, by=by, revision=revision_of(round_))
        assert by in (round_.first, round_.second)
        needs_partner = round_.second and (self.cast.review.needs_sign_off or round_.is_correction)
        assert not needs_partner or by.pk != recorder.by_id
        self.referee.unsigned.discard(round_.pk)

    def waive(self, round_, by):
        waive_sign_off(round_, by=by, revision=revision_of(round_), reason="On leave.")
        assert by == self.cast.lead
        self.referee.unsigned.discard(round_.pk)

    # The next step that the study waits for

    def fill(self, sheet):
        frame, by = frame_of(sheet.round), sheet.author
        for evaluation in frame.evaluations:
            if "name" in frame.scope[evaluation] and self.chance(0.8):
                keys = sorted(frame.scope[evaluation] & {"name", "unit", "weight"})
                rows = [{key: self.any_value(key, sheet) for key in keys} for _ in range(self.rng.randint(1, 2))]
                add_rows(sheet, by=by, evaluation=evaluation, section="terms", rows=rows)
            fields = list(frame.fields(evaluation, read(by, sheet).get(evaluation, {})))
            for field in self.rng.sample(fields, min(len(fields), 4)):
                value = self.any_value(field.item.key, sheet)
                self.attempt(self.save, sheet, by, evaluation, field.row, field.item.key, value)

    def mend(self, sheet):
        frame, by = frame_of(sheet.round), sheet.author
        for evaluation in frame.evaluations:
            while problems := frame.problems(evaluation, part := read(by, sheet).get(evaluation, {})):
                row, key = problems[0].row, problems[0].item
                if row.slot:
                    twins = [row, *(each for each in rows_of(part, "terms") if not part[each].get(REMOVED, BLANK).text)]
                    assert any(self.attempt(self.save, sheet, by, evaluation, r, REMOVED, given("yes")) for r in twins)
                elif key == "overall":
                    self.save(sheet, by, evaluation, row, key, self.typed(key, "high"))
                else:
                    key = key if key in frame.scope[evaluation] else "size"
                    self.save(sheet, by, evaluation, row, key, self.typed(key, SOUND[key]))

    def resolve(self, round_, by, topic):
        if topic.status is Status.OPEN and self.chance(0.25):
            self.settle(round_, by, topic, Action.REFER)
        elif topic.status is Status.REFERRED and not topic.protected and self.chance(0.2):
            self.settle(round_, round_.first, topic, Action.UNDO)
        elif topic.problems:
            sound = SOUND | {"name": self.fresh_name(), "overall": "high"}
            values = {key: self.typed(key, sound[key]) for key in topic.first if key in sound}
            self.settle(round_, by, topic, Action.OTHER, values)
        elif topic.gap is not Gap.ROW:
            actions = [Action.FIRST, Action.SECOND, *[Action.BOTH] * (topic.gap is Gap.WORDING)]
            self.settle(round_, by, topic, self.one_of(actions))
        elif partner := self.one_of(partners_for(comparison_of(round_), topic, as_third=by == round_.third)):
            self.settle(round_, by, topic, Action.PAIR, partner_slot=partner.row.slot)
        else:
            self.settle(round_, by, topic, self.one_of([Action.KEEP, Action.DROP]))

    def waiting(self, round_):
        """Topics that wait for someone. A problem is mended where it can be, and not at every change it is shown on."""
        mendable = {"size", "events", "name", "overall"}
        topics = [each for each in comparison_of(round_).topics.values() if each.needs_pair or each.needs_third]
        return [each for each in topics if not each.problems or mendable & {item.key for item in each.items}]

    def take_next_step(self):
        """Nothing here may be refused: that would be a dead end. Returns whether there was anything to do."""
        lead = self.cast.lead
        if not self.study.evaluations.current().exists():
            add_evaluations(self.study, by=self.members[lead], models=[self.fresh_name()], kinds=[VALIDATION])
            return True
        round_ = self.any_round(Round.State.ANSWERING, *Round.SETTLING)
        if round_ is None:
            return False
        if round_.state == Round.State.ANSWERING:
            sheet = round_.sheets.standing().filter(submitted_at=None).first()
            self.fill(sheet)
            self.mend(sheet)
            self.hand_in(sheet, sheet.author)
        elif round_.state == Round.State.SIGNING and self.chance(0.25):
            self.waive(round_, lead)
        elif round_.state == Round.State.SIGNING:
            pair = [each for each in (round_.first, round_.second) if each]
            assert any(self.attempt(self.sign, round_, each) for each in self.rng.sample(pair, len(pair)))
        elif round_.with_third and not round_.third:
            authors = {sheet.author for sheet in Sheet.objects.filter(round__state__in=Round.SETTLING)}
            team = self.assignment().team
            third = self.one_of(each for each in self.workers if each not in {*authors, team.first, team.second})
            team = Team(team.mode, team.first, team.second, third)
            reassign(self.assignment(), team, by=lead, reason="A third is needed.", start_again=third is None)
        else:
            assert self.waiting(round_), "the round waits, but nothing in it does"
            for _ in range(4):
                topic = self.one_of(self.waiting(round_)) if round_.state in Round.SETTLING else None
                if topic and (by := round_.third if topic.needs_third else round_.first):
                    self.resolve(round_, by, topic)
        return True

    @rule()
    def work(self):
        """Once all is agreed, something is changed, so that a story does not idle."""
        if not self.take_next_step():
            self.one_of([self.correct, self.change_the_outline])()

    @rule()
    def work_for_a_while(self):
        for _ in range(4):
            self.work()
            self.the_rules_hold()

    # Anything that anyone might try

    @rule()
    def edit_a_sheet(self):
        sheet, evaluation = self.any_sheet(), self.any_evaluation()
        by, pk = self.usually(sheet.author), evaluation.pk if evaluation else 0
        key = self.one_of([*TYPED, REMOVED, REMOVED])
        section = "terms" if key == REMOVED else TOY.section_of[key].key
        row = self.one_of(rows_of(read(sheet.author, sheet).get(pk, {}), section)) or RowId(section)
        value = self.one_of([given("yes"), BLANK]) if key == REMOVED else self.any_value(key, sheet)
        self.attempt(self.save, sheet, by, 0 if key == "country" else pk, row, key, value, behind=self.chance(0.2))

    @rule()
    def edit_in_bulk(self):
        sheet, source, target = self.any_sheet(), self.any_evaluation(), self.any_evaluation()
        if source is None:
            return
        by, keys = self.usually(sheet.author), list(TYPED)
        rows = [{"name": self.any_value("name", sheet)}, {}]
        act, details = self.one_of(
            [
                (add_rows, {"evaluation": source.pk, "section": "terms", "rows": rows}),
                (mark_not_reported, {"evaluation": source.pk, "keys": keys}),
                (
                    copy_answers,
                    {"source": source.pk, "keys": keys, "targets": [target.pk], "overwrite": self.chance(0.5)},
                ),
            ]
        )
        assert not self.attempt(act, sheet, by=by, **details) or by == sheet.author

    @rule()
    def submit_or_withdraw(self):
        sheet = self.any_sheet()
        by = self.usually(sheet.author)
        if not sheet.submitted_at:
            self.attempt(self.hand_in, sheet, by)
        elif self.attempt(withdraw, sheet, by=by):
            assert by == sheet.author
            assert sheet.pk not in self.referee.revealed
            self.referee.submitted.discard(sheet.pk)

    @rule()
    def decide_anything(self):
        for _ in range(4):
            if not (round_ := self.any_round(*Round.SETTLING)):
                return
            topics = list(comparison_of(round_).topics.values())
            topic = self.one_of([each for each in topics if each.status is not Status.SAME or self.chance(0.1)])
            if topic:
                by = self.usually(round_.first, round_.second, *[round_.third] * 2 * topic.is_with_third)
                action = self.one_of([*Action, Action.REFER])
                values = {item.key: self.any_value(item.key) for item in topic.items}
                self.attempt(self.settle, round_, by, topic, action, values, self.one_of(topics).row.slot)

    @rule()
    def refer_what_remains(self):
        if round_ := self.any_round(*Round.SETTLING):
            by = self.usually(round_.first, round_.second)
            assert not self.attempt(refer_the_rest, round_, by=by, reason="Stuck.") or by.pk in round_.pair_ids

    @rule()
    def sign_or_waive(self):
        if round_ := self.any_round(Round.State.SIGNING):
            self.attempt(self.one_of([self.sign, self.waive]), round_, self.one_of(self.members))

    @rule()
    def correct(self):
        assignment = self.assignment()
        team = assignment.team
        for _ in range(2):
            by = self.usually(team.first, team.second, team.third, self.cast.lead)
            ruled = [at for at, last in self.referee.last_agreed.items() if getattr(last, "settled", "") == "third"]
            evaluation, key = self.one_of(sorted(ruled if ruled and self.chance(0.5) else self.referee.asked))
            if self.attempt(reopen, assignment, by=self.members[by], items=Scope({evaluation: [key]}), reason="Typo."):
                assert by in (team.first, team.second, team.third, self.cast.lead)

    @rule()
    def cancel_a_correction(self):
        if round_ := self.any_round(*Round.OPEN):
            authors = [sheet.author for sheet in round_.sheets.order_by("pk")]
            by = self.usually(*authors, self.cast.lead)
            if self.attempt(cancel_correction, round_, by=self.members[by]):
                assert round_.is_correction
                assert by in (*authors, self.cast.lead)

    @rule()
    def change_the_outline(self):
        team, evaluation = self.assignment().team, self.any_evaluation()
        by = self.usually(team.first, team.second, self.cast.lead)
        if evaluation is None or (self.study.evaluations.count() < 3 and self.chance(0.2)):
            kinds = [self.one_of([DEVELOPMENT, VALIDATION])]
            done = self.attempt(
                add_evaluations, self.study, by=self.members[by], models=[self.fresh_name()], kinds=kinds
            )
        else:
            likely = ["restore"] * 4 if evaluation.retired_at else ["reclassify"] * 3
            change = Dispute.Change(self.one_of([*likely, "retire"]))
            done = self.attempt(change_evaluation, evaluation, change, by=self.members[by], reason="See the methods.")
        assert not done or by in (team.first, team.second, self.cast.lead)
        if self.chance(0.8):
            self.settle_a_dispute()

    @rule()
    def settle_a_dispute(self):
        if dispute := self.one_of(Dispute.objects.filter(state__in=Dispute.UNSETTLED).order_by("pk")):
            team, was_open = self.assignment().team, dispute.state == "open"
            by = self.usually(*([team.first, team.second] if was_open else [team.third]), self.cast.lead)
            outcome = self.one_of([*Dispute.State, *[Dispute.State.ACCEPTED] * 6])
            if self.attempt(settle_dispute, dispute, outcome, by=self.members[by], reason="See the methods."):
                deciders = [team.first, team.second] if was_open else [team.third]
                if outcome in ("accepted", "rejected"):
                    assert by == self.cast.lead or (by in deciders and by != dispute.raised_by)

    @rule()
    def change_people_or_mode(self):
        by, again = self.usually(self.cast.lead), self.chance(0.3)
        if self.attempt(reassign, self.assignment(), self.any_team(), by=by, reason="Moved.", start_again=again):
            assert by == self.cast.lead

    # The end

    def finish(self):
        for dispute in Dispute.objects.filter(state__in=Dispute.UNSETTLED):
            people = People.among([self.assignment()])
            ways = [(each, outcome) for each in self.members.values() for outcome in people.outcomes(dispute, each)]
            assert any(outcome == "accepted" for _, outcome in ways)
            settle_dispute(dispute, Dispute.State.WITHDRAWN, by=self.members[dispute.raised_by])
        for _ in range(100):
            if not self.take_next_step():
                break
            self.the_rules_hold()
        assert self.referee.is_all_agreed()

    def count_what_was_reached(self):
        rounds, sheets, decisions = self.referee.rounds, self.referee.sheets, self.referee.decisions
        found = {
            "correction agreed": any(each.is_correction and each.signed_by_id and each.agreed_at for each in rounds),
            "later blind round": any(each.number > 1 and not each.reason for each in rounds),
            "carried table": any(each.carries for each in rounds),
            "third reviewer decided": any(each.as_third for each in decisions),
            "third reviewer decided a correction": any(
                each.as_third and each.round.is_correction for each in decisions
            ),
            "waived": any(each.waived for each in rounds),
            "check sheet": any(each.kind == "check" for each in sheets),
            "retired sheet": any(each.retired_at for each in sheets),
            "not blind": any(each.kind == "own" and not each.blind for each in sheets),
            "started again": any(each.starts_again for each in rounds),
            "dispute accepted": Dispute.objects.filter(state="accepted").exists(),
        }
        names = {name for name in found if found[name]} | {each.action for each in decisions} | self.referee.states
        self.reached.update(names)

    def teardown(self):
        try:
            if self.referee and sys.exception() is None:
                self.finish()
                self.count_what_was_reached()
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_the_ten_rules_hold_whatever_people_do_and_the_study_can_always_be_agreed(cast, toy):
    reached = Counter()
    # A shorter story would draw other details, so shrinking would take long and gain little.
    options = settings(
        max_examples=STORIES, stateful_step_count=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: Story(cast, reached), settings=options)
    print("Stories that reached each state:", dict(reached.most_common()))
    assert reached.keys() >= DEEP
