import pytest

from consensus.models import Comment, Decision
from consensus.outlining import add_evaluations
from consensus.submitting import submit
from consensus.values import State, plain, rows_of
from tests.acceptance.visitor import Visitor, words
from tests.consensus.play import (
    DEVELOPMENT,
    add_row,
    agreed_part,
    agreed_texts,
    give,
    last_round,
    make_study,
    member,
    save,
    sheet_of,
)


class Pair:
    """Ann and Bob on one study's CHARMS."""

    def __init__(self, cast):
        self.cast = cast
        self.study, self.evaluations = make_study(cast)
        self.assignment = give(cast, self.study, "charms")

    def add_models(self, count):
        names, lead = [f"Algorithm {n}" for n in range(count)], member(self.cast.review, self.cast.lead)
        self.evaluations += add_evaluations(self.study, by=lead, models=names, kinds=[DEVELOPMENT])

    def reveal(self, ann, bob):
        """Each gives these answers, and any `rows`, for every evaluation. Returns Ann's page."""
        for user, answers in ((self.cast.ann, ann), (self.cast.bob, bob)):
            sheet, rows = sheet_of(self.assignment, user), answers.pop("rows", [])
            for evaluation in self.evaluations:
                save(sheet, evaluation, **answers)
                for row in rows:
                    add_row(sheet, evaluation, **row)
            submit(sheet, by=user)
        return self.page_of(self.cast.ann)

    def page_of(self, user):
        return Visitor(user).open(last_round(self.assignment))

    def signed(self):
        """Bob signs off. Returns the agreed answers of each evaluation."""
        assert "is agreed" in self.page_of(self.cast.bob).press("Sign off").text
        return [agreed_texts(self.assignment, each) for each in self.evaluations]

    def agreed_rows(self, section):
        rows = rows_of(agreed_part(self.assignment, self.evaluations[0]).values, section).values()
        return [{key: value.text for key, value in cells.items()} for cells in rows]


@pytest.fixture
def pair(cast):
    return Pair(cast)


def named(*names, **more):
    return {"rows": [{"predictor": name, "predictor_status": "candidate"} for name in names], **more}


def test_only_real_differences_get_a_card_and_the_rest_can_be_opened(pair):
    page = pair.reveal({"age_mean": "41.50", "centres": "3"}, {"age_mean": "41.5", "centres": "4"})
    assert "entres" in words(page.card())
    assert "41.5" in page.fetch(page.root.find(".//details[@hx-get]").get("hx-get")).text


def test_one_click_takes_either_answer_and_the_partner_signs_off(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"centres": "4", "age_mean": "50"})
    assert "1 of 2 settled" in page.press("Ann", page.card("entres")).text
    assert "Waiting for Bob" in page.press("Bob", page.card("50")).text
    assert pair.signed() == [{"centres": "3", "age_mean": "50"}]


def test_a_third_value_is_settled_with_its_companion_and_an_unreadable_one_is_refused(pair):
    form = pair.reveal({"age_mean": "40", "age_sd": "9"}, {"age_mean": "50", "age_sd": "8"}).press("Another value")
    refusal = form.press("Use this value", **{"age_mean-text": "forty-five"})
    assert (refusal.status, "is not a number" in refusal.text, Decision.objects.count()) == (409, True, 0)
    form.press("Use this value", **{"age_mean-text": "45,0", "age_sd-text": "8.5"})
    assert pair.signed() == [{"age_mean": "45.0", "age_sd": "8.5"}]


def test_a_third_value_can_be_not_reported(pair):
    form = pair.reveal({"centres": "3"}, {"centres": "4"}).press("Another value")
    form.press("Use this value", **{"centres-text": "", "centres-state": "not_reported"})
    pair.signed()
    assert plain(agreed_part(pair.assignment, pair.evaluations[0]).values)["centres"].state is State.NOT_REPORTED


def test_a_third_value_for_one_item_cannot_blank_another(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"centres": "4", "age_mean": "50"})
    topics = [each.get("value") for each in page.root.findall(".//input[@name='topics']")]
    refusal = page.press("Another value", page.card("entres")).press("Use this value", topics=topics)
    assert (refusal.status, Decision.objects.count()) == (409, 0)


def test_a_third_value_that_is_impossible_is_flagged_and_holds_up_the_sign_off(pair):
    form = pair.reveal({"female_percent": "60"}, {"female_percent": "66"}).press("Another value")
    page = form.press("Use this value", **{"female_percent-text": "660"})
    assert "must be from 0 to 100" in words(page.card())
    assert "Sign off" not in pair.page_of(pair.cast.bob).text


def test_an_answer_that_both_got_wrong_can_be_changed_too(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"centres": "4", "age_mean": "40"})
    same = page.fetch(page.root.find(".//details[@hx-get]").get("hx-get"))
    page = same.press("Change").press("Use this value", **{"age_mean-text": "44"}).reload()
    page.press("Ann", page.card("entres"))
    assert pair.signed() == [{"centres": "3", "age_mean": "44"}]


def test_a_decision_from_a_stale_page_is_refused_and_a_double_click_counts_once(pair):
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    stale = pair.page_of(pair.cast.bob)
    assert [page.press("Ann", page.card()).status for _ in range(2)] == [200, 200]
    refusal = stale.press("Bob", stale.card())
    assert (refusal.status, "Ann (fictional) has just changed" in refusal.text) == (409, True)
    assert Decision.objects.count() == 1


def test_a_signature_is_only_for_the_decisions_that_the_signer_saw(pair):
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    decided = page.press("Bob", page.card())
    seen = pair.page_of(pair.cast.bob)
    decided.press("Ann", decided.card())
    assert "A decision has changed" in seen.press("Sign off").text
    assert agreed_part(pair.assignment, pair.evaluations[0]) is None


def test_undoing_a_decision_opens_the_difference_again(pair):
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    assert "0 of 1 settled" in page.press("Ann", page.card()).press("Undo").text


def test_the_same_difference_in_fourteen_evaluations_is_one_card_and_one_click(pair):
    pair.add_models(13)
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    assert "14 of 14 settled" in page.press("Bob", page.card()).text
    assert pair.signed() == [{"centres": "4"}] * 14


def test_one_evaluation_can_be_taken_off_a_folded_card_and_settled_apart(pair):
    pair.add_models(2)
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    alone = page.follow("Algorithm 0", page.card())
    alone.press("Ann", alone.card())
    assert page.press("Bob", page.card()).status == 409  # The folded card is out of date now.
    page = page.reload()
    assert len(page.cards()) == 2
    page.press("Bob", page.card("Algorithm 1"))
    assert [each["centres"] for each in pair.signed()] == ["4", "3", "4"]


def test_a_sections_wordings_are_settled_at_once_and_nothing_else_with_them(pair):
    ann = {"inclusion": "Adults", "exclusion": "Mania", "baseline": "Well", "centres": "3", "horizon": "Two years"}
    bob = {"inclusion": "Over 18", "exclusion": "Bipolar", "baseline": "Fit", "centres": "4", "horizon": "24 months"}
    page = pair.reveal(ann, bob)
    page.press("Ann", page.card("Well"))
    page = page.press("Bob", page.of_class("group-head", "Participants")[0])
    assert "3 of 5 settled" in page.text
    page.press("Ann", page.card("entres"))
    page.press("Keep both", page.card("24 months"))
    (agreed,) = pair.signed()
    assert agreed.pop("horizon") == "Two years; 24 months"
    assert agreed == {"inclusion": "Over 18", "exclusion": "Bipolar", "baseline": "Well", "centres": "3"}


@pytest.mark.parametrize(("button", "kept"), [("Keep", ["Age", "Sex", "Sleep"]), ("Drop", ["Age"])])
def test_a_tables_lone_rows_are_kept_or_dropped_at_once(pair, button, kept):
    page = pair.reveal(named("Age", "Sex"), named("Sleep", "age"))
    page.press(button, page.of_class("group-head", "only one sheet")[0])
    pair.signed()
    assert sorted(row["predictor"] for row in pair.agreed_rows("predictors")) == kept


def test_answers_that_only_one_gave_are_taken_at_once_from_either_side(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"horizon": "A year", "age_mean": "50"})
    page = page.press("Take the 2 answers")
    assert "2 of 3 settled" in page.text
    page.press("Ann", page.card("50"))
    assert pair.signed() == [{"centres": "3", "age_mean": "40", "horizon": "A year"}]


def test_a_bulk_decision_on_one_evaluations_tab_leaves_the_others_open(pair):
    pair.add_models(1)
    tab = pair.reveal(named("Age", "Sex"), {}).follow("Algorithm 0")
    tab = tab.press("Keep", tab.of_class("group-head", "only one sheet")[0])
    assert "2 of 4 settled" in tab.text
    assert len(tab.cards("Kept by Ann")) == len(tab.cards()) == 2


def test_rows_paired_by_hand_become_one_row_whose_differences_are_then_settled(pair):
    ann = {"rows": [{"predictor": "Sex", "predictor_status": "candidate"}]}
    page = pair.reveal(ann, {"rows": [{"predictor": "Gender", "predictor_status": "final"}]})
    form = page.press("Pair with another row", page.card("Sex"))
    (choice,) = form.root.findall(".//input[@name='partner_slot']")
    assert words(form.around(choice, "label")) == "Gender"
    page = form.press("Pair them", partner_slot=choice.get("value"))
    assert len(page.cards("Paired by Ann")) == 1
    for card, side in zip(page.of_class("needs-me"), ("Bob", "Ann"), strict=True):
        page.press(side, card)
    pair.signed()
    assert pair.agreed_rows("predictors") == [{"predictor": "Gender", "predictor_status": "candidate"}]


def test_the_third_reviewer_sees_what_was_referred_with_its_discussion_and_decides_with_a_reason(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"centres": "4", "age_mean": "50"})
    page.press("Ann", page.card("50"))
    discussed = page.press("Discuss", page.card("entres")).press("Comment", reason="One site closed")
    discussed.press("Refer").press("Refer", reason="We cannot tell")
    pair.page_of(pair.cast.bob).press("Sign off")
    queue = pair.page_of(pair.cast.third)
    assert all(text in words(queue.card()) for text in ("One site closed", "We cannot tell"))
    assert "Give the reason" in queue.press("Bob", queue.card()).text
    assert "Agreed on" in queue.press("Bob", queue.card(), reason="Four recruited").text
    assert agreed_texts(pair.assignment, pair.evaluations[0]) == {"centres": "4", "age_mean": "40"}


def test_all_that_remain_are_referred_together_and_one_can_be_taken_back(pair):
    page = pair.reveal({"centres": "3", "age_mean": "40"}, {"centres": "4", "age_mean": "50"})
    page = page.press("Refer them", reason="Please look")
    assert len(page.cards("With the third reviewer")) == 2
    page.press("Take the referral back", page.card("50"))
    assert "entres" in words(pair.page_of(pair.cast.third).card())


def test_a_comment_on_a_folded_card_keeps_it_folded_and_an_empty_one_is_refused(pair):
    pair.add_models(2)
    form = pair.reveal({"centres": "3"}, {"centres": "4"}).press("Discuss")
    assert ("Write a comment" in form.press("Comment", reason=" ").text, Comment.objects.count()) == (True, 0)
    form.press("Comment", reason="See the appendix")
    assert words(pair.page_of(pair.cast.bob).card()).count("See the appendix") == 1


def test_a_lead_can_waive_the_sign_off_with_a_reason(pair):
    page = pair.reveal({"centres": "3"}, {"centres": "4"})
    page.press("Ann", page.card())
    leads = pair.page_of(pair.cast.lead)
    assert "Give a reason" in leads.press("Waive").text
    leads.press("Waive", reason="Bob has left")
    assert "Lead (fictional) waived the sign-off" in leads.reload().text
    assert agreed_texts(pair.assignment, pair.evaluations[0]) == {"centres": "3"}
