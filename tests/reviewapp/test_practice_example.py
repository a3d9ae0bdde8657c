from collections import Counter

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from msgspec.structs import replace

from consensus.agreed import agreed_data
from consensus.assigning import assign, reassign
from consensus.correcting import reopen
from consensus.deciding import decide, refer_the_rest
from consensus.layering import agreed_layers
from consensus.models import Assignment, Dispute, Round, Sheet
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations, change_evaluation, settle_dispute
from consensus.progress import Stage, progress_of
from consensus.reconciling import comparison_of
from consensus.rounds import frame_of
from consensus.saving import save_answer
from consensus.scope import Scope
from consensus.storage import read
from consensus.submitting import submit
from consensus.topics import Action, Gap, Status
from consensus.values import STUDY, RowId, Settled, given, plain, rows_of
from extraction.checks import check
from references.counts import record_counts
from reviewapp.examples.partner_sheets import fill_in
from reviewapp.examples.partners import take_turns
from reviewapp.examples.practice import add_practice_review
from reviewapp.examples.practice_studies import FORMS
from reviewapp.examples.short_charms import SHORT_CHARMS
from reviews.models import Role, User
from screening.models import Case, Plan
from screening.progress import waiting_for
from screening.queueing import next_cases
from studies.adding import add_study
from studies.kinds import EvaluationKind
from synthesis.saving import create_analysis
from synthesis.spec import Spec
from tests.cast import client_of, person
from tests.screening import play
from tests.screening.play import ABSTRACTS, FULL_TEXTS

BUTTON = "Let the practice partners take their turn"
STUDIES = 20


class Practice:
    def __init__(self):
        self.me = person("Newcomer")
        self.review = add_practice_review(self.me)
        self.member, self.client = self.review.members.get(user=self.me), client_of(self.me)
        self.pat, self.robin = User.objects.filter(is_fictional=True).order_by("name")
        self.alder, self.birch, self.cedar = self.review.studies.order_by("pk")[:3]

    def round(self, study, key):
        return Round.objects.filter(assignment__study=study, assignment__key=key).latest("number")

    def sheet(self, key):
        return self.round(self.alder, key).sheets.get(author=self.me)

    def stage(self, study):
        return next(each.stage for each in progress_of(self.review) if each.study == study)

    def agreed(self, study, key):
        return agreed_layers(Assignment.objects.get(study=study, key=key), FORMS[key]).content

    def overview(self):
        return self.client.get(self.review.get_absolute_url())

    def ask_partners(self, **headers):
        return self.client.post(reverse("practice_turn", args=[self.review.slug]), headers=headers)

    def screen(self, stage, choice):
        for pk in next_cases(Plan.of(self.review, stage), self.me, count=10, held=[]):
            play.vote(self, Case.objects.get(pk=pk), self.me, choice)

    def read_carefully(self):
        for key in FORMS:
            fill_in(self.sheet(key), by=self.me)


@pytest.fixture
def practice(db):
    return Practice()


def differences(round_):
    return [topic for topic in comparison_of(round_).topics.values() if topic.status is not Status.SAME]


def test_a_newcomer_finishes_the_practice_by_following_its_next_step(practice):
    def follow(done, title):
        context = practice.overview().context
        assert (context["practice_done"], context["step"].title) == (done, title)
        page = practice.client.get(context["step"].url, follow=True)
        assert page.status_code == 200
        return page.text

    def settle(round_, **details):
        for topic in differences(round_):
            action = Action.KEEP if topic.gap is Gap.ROW else Action.FIRST
            decide(round_, by=practice.me, action=action, topics={topic.key: topic.version}, **details)

    follow(0, "Screen the titles and abstracts")
    practice.screen(ABSTRACTS, "include")
    assert "It reports risk factors." in follow(1, "Settle a conflict")
    for case in waiting_for(practice.member):
        play.decide(practice, case, practice.me, "exclude")
    assert BUTTON in follow(1, "Settle a conflict")
    practice.ask_partners()
    assert "The Elm model" in practice.review.reports.filter(cases__isnull=False)[0].title
    follow(2, "Vote on a full text")
    practice.screen(FULL_TEXTS, "include")
    assert practice.review.studies.count() == STUDIES + 2
    assert "412 consecutive adults" in follow(3, "Fill in CHARMS for Alder 2021 (fictional)")
    fill_in(practice.sheet("charms"), by=practice.me)
    follow(4, "Fill in PROBAST for Alder 2021 (fictional)")
    fill_in(practice.sheet("probast"), by=practice.me)
    follow(5, "Reconcile CHARMS")
    settle(practice.round(practice.alder, "charms"))
    follow(6, "Reconcile PROBAST")
    settle(practice.round(practice.alder, "probast"))
    assert BUTTON in follow(7, "Have your partner sign off")
    practice.ask_partners()
    assert "It could change who gets swabbed." in follow(8, "Act as third reviewer on Birch 2022 (fictional)")
    settle(practice.round(practice.birch, "probast"), reason="Pat's reading is closer to the report.")
    assert "C-statistic of the Maple model" in follow(9, "Pool the validations")
    create_analysis(practice.review, title="All models", kind="performance", spec=Spec(), by=practice.me)
    assert practice.overview().context["practice_done"] == 10

    assert "You have finished the practice" in practice.overview().text
    table = practice.client.get(reverse("writeup:download", args=[practice.review.slug, "risk-of-bias", "csv"]))
    assert "Overall assessment of risk of bias,High,Low,Low,High" in table.text


@pytest.mark.parametrize("choice", ABSTRACTS.choices)
def test_any_vote_meets_a_conflict_and_every_referral_can_be_ended(practice, choice):
    assert (record_counts(practice.review).all_found, record_counts(practice.review).all_duplicates) == (8, 1)
    practice.screen(ABSTRACTS, choice)
    pilot, *others = waiting_for(practice.member)
    for case in others:
        play.refer(practice, case, practice.me)
    take_turns(practice.review)
    assert list(waiting_for(practice.member)) == [pilot]
    play.decide(practice, pilot, practice.me, "include")
    take_turns(practice.review)
    assert [each.how for each in play.cases_at(practice) if each in others] == [Case.How.THIRD] * len(others)
    assert all(each.outcome for each in play.cases_at(practice))
    practice.screen(FULL_TEXTS, "include")
    assert all(each.is_revealed for each in play.cases_at(practice, FULL_TEXTS))


def test_the_practice_starts_with_one_study_to_do_one_to_decide_and_the_rest_agreed(practice):
    stages = [each.stage for each in progress_of(practice.review)]
    assert stages == [Stage.IN_PROGRESS, Stage.REFERRED, *[Stage.AGREED] * (STUDIES - 2)]
    referred = practice.round(practice.birch, "probast")
    assert (referred.third, referred.with_third) == (practice.me, 3)
    assert {topic.key for topic in differences(referred)} == set(referred.comments.values_list("topic", flat=True))


def test_the_agreed_studies_pass_the_checks_and_have_no_flagged_rating(practice):
    evaluations = [each for study in agreed_data(practice.review).studies[2:] for each in study.evaluations]
    assert Counter(each.model for each in evaluations if each.kind is EvaluationKind.VALIDATION) == {
        "Maple model": 14,
        "Cedar rule": 4,
    }
    for each in evaluations:
        assert not list(check(each.forms["charms"].values, each.kind))
        assert not each.forms["probast"].hint_changed


def test_the_partners_answer_only_what_the_reviews_own_form_asks(db, monkeypatch):
    sections = (
        replace(section, items=tuple(item for item in section.items if not item.key.startswith("effect")))
        for section in SHORT_CHARMS.sections
    )
    monkeypatch.setattr("reviewapp.examples.practice.SHORT_CHARMS", replace(SHORT_CHARMS, sections=tuple(sections)))
    monkeypatch.setattr("reviewapp.examples.practice.add_agreed_studies", lambda review, lead: None)
    monkeypatch.setattr("reviewapp.examples.practice._add_analysis", lambda review, lead: None)
    practice = Practice()
    (part,) = read(
        practice.pat,
        practice.round(practice.alder, "charms").sheets.get(author=practice.pat),
        [practice.alder.evaluations.get().pk],
    ).values()
    assert [set(row) for row in rows_of(part, "predictors").values()] == [{"predictor", "predictor_status"}] * 2
    assert "Pool the validations" not in practice.overview().text


def test_the_partners_are_marked_as_fictional_and_cannot_sign_in(practice):
    for partner in (practice.pat, practice.robin):
        assert "fictional" in partner.name
        assert partner.email.endswith(".invalid")
        assert not partner.is_active
        assert not partner.has_usable_password()
    assert all("fictional" in str(each) for each in (practice.review, *practice.review.studies.all()))


def test_a_careful_reader_meets_each_kind_of_difference(practice):
    practice.read_carefully()
    gaps = {key: Counter(each.gap for each in differences(practice.round(practice.alder, key))) for key in FORMS}
    assert gaps == {"charms": {Gap.ANSWER: 1, Gap.WORDING: 1, Gap.ROW: 1}, "probast": {Gap.MINOR: 1, Gap.ANSWER: 3}}


def test_the_shortened_form_keeps_everything_that_its_items_refer_to():
    for section in SHORT_CHARMS.sections:
        keys = {item.key for item in section.items}
        assert {item.when.item for item in section.items if item.when} <= keys
        assert {item.settled_with for item in section.items if item.settled_with} <= keys
    assert [section.key for section in SHORT_CHARMS.sections if section.repeats] == [
        "samples",
        "predictors",
        "performance",
    ]


def test_the_partners_leave_the_newcomers_reconciliation_to_the_newcomer(practice):
    practice.read_carefully()
    assert take_turns(practice.review) == []
    assert BUTTON not in practice.overview().text


def test_the_third_reviewer_decides_what_is_referred_by_the_report(practice):
    practice.read_carefully()
    for key in FORMS:
        refer_the_rest(practice.round(practice.alder, key), by=practice.me, reason="I am not sure.")
    assert BUTTON in practice.overview().text
    practice.ask_partners()
    assert practice.stage(practice.alder) is Stage.AGREED
    part = practice.agreed(practice.alder, "charms")[practice.alder.evaluations.get().pk]
    (sample,) = rows_of(part, "samples").values()
    assert (sample["sample_participants"].text, sample["sample_participants"].settled) == ("380", Settled.THIRD)
    assert len(rows_of(part, "performance")) == 2


def test_the_third_reviewer_settles_even_an_empty_sheet(practice):
    for key in FORMS:
        submit(practice.sheet(key), by=practice.me)
        refer_the_rest(practice.round(practice.alder, key), by=practice.me, reason="I skipped this.")
    take_turns(practice.review)
    assert practice.stage(practice.alder) is Stage.AGREED


def test_the_third_reviewer_gives_the_reason_that_a_check_asks_for(practice):
    sheet, evaluation = practice.sheet("probast"), practice.alder.evaluations.get().pk
    save_answer(sheet, by=practice.me, evaluation=evaluation, row=RowId("d1"), key="q1_1", value=given("no"), version=0)
    save_answer(
        sheet, by=practice.me, evaluation=evaluation, row=RowId("d1"), key="d1_rob", value=given("high"), version=0
    )
    fill_in(sheet, by=practice.me)
    round_ = practice.round(practice.alder, "probast")
    (question,) = (topic for topic in differences(round_) if "q1_1" in topic.first)
    decide(round_, by=practice.me, action=Action.FIRST, topics={question.key: 0})
    refer_the_rest(round_, by=practice.me, reason="I am not sure.")
    take_turns(practice.review)
    agreed = plain(practice.agreed(practice.alder, "probast")[evaluation])
    assert (agreed["q1_1"].text, agreed["d1_rob"].text, agreed["d1_rob_why"].given) == ("no", "low", True)


def test_a_partner_confirms_a_correction(practice):
    assignment = practice.cedar.assignments.get(key="charms")
    sheet = reopen(assignment, by=practice.member, items=Scope({STUDY: ["country"]}), reason="A slip.")
    value = given("North Examplia")
    save_answer(sheet, by=practice.me, evaluation=STUDY, row=RowId("study"), key="country", value=value, version=1)
    submit(sheet, by=practice.me)
    assert take_turns(practice.review) == ["Pat (fictional) signed off CHARMS correction for Cedar 2023 (fictional)."]
    assert plain(practice.agreed(practice.cedar, "charms")[STUDY])["country"].text == "North Examplia"


def test_a_partner_completes_a_sheet_that_was_handed_back_and_keeps_its_answers(practice):
    pats = practice.round(practice.alder, "charms").sheets.get(author=practice.pat)
    before = read(practice.pat, pats)
    (added,) = add_evaluations(practice.alder, by=practice.member, models=["Other"], kinds=[EvaluationKind.VALIDATION])
    take_turns(practice.review)
    assert Sheet.objects.filter(round__assignment__study=practice.alder).exclude(submitted_at=None).count() == 2
    after = read(practice.pat, pats)
    assert not any(field.is_missing for field in frame_of(pats.round).fields(added.pk, after.pop(added.pk)))
    assert after == before


@pytest.mark.parametrize("change", [Dispute.Change.RETIRE, Dispute.Change.RECLASSIFY])
def test_the_partners_accept_a_change_to_the_outline_and_answer_what_it_asks(practice, change):
    validation = practice.cedar.evaluations.get(kind=EvaluationKind.VALIDATION)
    development = practice.cedar.evaluations.get(kind=EvaluationKind.DEVELOPMENT)
    change_evaluation(development, Dispute.Change.RETIRE, by=practice.member, reason="It does not belong.")
    take_turns(practice.review)
    change_evaluation(validation, change, by=practice.member, reason="I read it differently.")
    take_turns(practice.review)
    assert set(Dispute.objects.values_list("state", flat=True)) == {Dispute.State.ACCEPTED}
    assert not next(each for each in progress_of(practice.review) if each.study == practice.cedar).tasks


def test_the_third_reviewer_settles_a_referred_dispute(practice):
    evaluation = practice.alder.evaluations.get()
    dispute = change_evaluation(evaluation, Dispute.Change.RECLASSIFY, by=practice.member, reason="It is external.")
    settle_dispute(dispute, Dispute.State.REFERRED, by=practice.member, reason="Robin will know.")
    take_turns(practice.review)
    dispute.refresh_from_db()
    assert (dispute.state, dispute.by_third) == (Dispute.State.ACCEPTED, True)


def test_the_partners_reject_a_change_that_the_outline_cannot_take(practice):
    validation = practice.cedar.evaluations.get(kind=EvaluationKind.VALIDATION)
    dispute = change_evaluation(validation, Dispute.Change.RECLASSIFY, by=practice.member, reason="It was refitted.")
    for assignment in practice.cedar.assignments.all():
        reassign(assignment, Team(Mode.DUAL, practice.pat, practice.me, practice.robin), by=practice.me, reason="Swap.")
    take_turns(practice.review)
    dispute.refresh_from_db()
    assert dispute.state == Dispute.State.REJECTED
    assert "already has its development" in dispute.reply


@pytest.mark.parametrize("mode", [Mode.DUAL, Mode.CHECKED])
def test_the_partners_finish_a_study_that_the_newcomer_gives_them(practice, mode):
    study = add_study(practice.review, label="Damson 2024 (fictional)", reports=[], by=practice.me)
    for key in FORMS:
        assign(study, key, Team(mode, practice.pat, practice.robin), by=practice.me)
    take_turns(practice.review)
    assert practice.stage(study) is Stage.AGREED


def test_the_partners_reconcile_between_themselves(practice):
    assignment = practice.alder.assignments.get(key="charms")
    reassign(assignment, Team(Mode.DUAL, practice.robin, practice.pat, practice.me), by=practice.me, reason="Swap.")
    take_turns(practice.review)
    round_ = practice.round(practice.alder, "charms")
    assert (round_.state, {round_.recorded_by, round_.signed_by}) == ("agreed", {practice.pat, practice.robin})


@pytest.mark.parametrize(
    ("came_from", "goes_to"),
    [
        ("http://testserver/r/practice/work/", "http://testserver/r/practice/work/"),
        ("https://example.org/", "/r/practice/"),
    ],
)
def test_the_turn_returns_to_the_page_that_asked_if_it_is_ours(practice, came_from, goes_to):
    assert practice.ask_partners(referer=came_from).url == goes_to
    assert "Nothing is waiting for the practice partners" in practice.overview().text


def test_only_those_who_work_in_a_practice_review_can_ask_for_a_turn(practice, cast, rf):
    viewer = practice.review.members.create(user=cast.viewer, role=Role.VIEWER)
    lead_elsewhere = cast.review.members.get(user=cast.lead)
    for member, status in ((viewer, 403), (lead_elsewhere, 404), (practice.member, 302)):
        request = rf.get("/")
        request.user, request.member = member.user, member
        assert (BUTTON in render_to_string("examples/practice_turn.html", request=request)) == (status == 302)
        assert client_of(member.user).post(reverse("practice_turn", args=[member.review.slug])).status_code == status
