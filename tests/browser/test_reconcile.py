import pytest
from playwright.sync_api import expect

from consensus.values import rows_of
from tests.browser.pages import card
from tests.consensus import play


@pytest.fixture
def differing(open_as, cast):
    study, (evaluation,) = play.make_study(cast)
    assignment = play.give(cast, study, "charms")
    for user, design, centres, age, wording, name in [
        (cast.ann, "trial", 3, "45.4", "Adverts", "Sex"),
        (cast.bob, "registry", 4, "45.3", "Referrals", "Gender"),
    ]:
        play.add_row(play.sheet_of(assignment, user), evaluation, predictor=name, predictor_status="candidate")
        answers = {"data_source": design, "centres": centres, "age_mean": age, "recruitment": wording}
        play.hand_in(assignment, user, evaluation, horizon="2 years", **answers)
    return assignment, evaluation, play.last_round(assignment).get_absolute_url()


def test_differences_are_settled_by_keyboard_and_the_partner_signs_off(open_as, cast, differing):
    assignment, evaluation, url = differing
    page = open_as(cast.ann)
    page.goto(url)
    keys = page.keyboard
    keys.type("12")
    expect(page.locator("#standing")).to_contain_text("2 of 6")
    keys.type("3")
    expect(page.get_by_role("textbox", name="Mean age")).to_be_focused()
    keys.press("Control+a")
    keys.type("45.35")
    keys.press("Enter")
    expect(card(page, "Mean age")).to_contain_text("Settled by")
    expect(card(page, "Sex")).to_be_focused()
    keys.type("3")
    expect(page.get_by_role("radio", name="Gender")).to_be_focused()
    keys.press("Space")
    keys.press("Enter")
    expect(card(page, "Predictor · Sex")).to_be_focused()
    keys.type("1b")
    expect(page.locator("#standing")).to_contain_text("Waiting for Bob")

    partner = open_as(cast.bob)
    partner.goto(url)
    partner.get_by_role("button", name="Sign off").click()
    expect(partner.get_by_text("is agreed.")).to_be_visible()
    assert play.agreed_texts(assignment, evaluation) == {
        "data_source": "trial",
        "centres": "4",
        "age_mean": "45.35",
        "recruitment": "Adverts; Referrals",
        "horizon": "2 years",
    }
    rows = rows_of(play.agreed_part(assignment, evaluation).values, "predictors")
    assert [cells["predictor"].text for cells in rows.values()] == ["Sex"]


def test_a_decision_can_be_undone_and_discussed(open_as, cast, differing):
    page = open_as(cast.ann)
    page.goto(differing[2])
    design = card(page, "Design")
    design.get_by_role("button", name="Registry").click()
    design.get_by_role("button", name="Undo").click()
    expect(page.locator("#standing")).to_contain_text("0 of 6")
    design.get_by_role("button", name="Discuss").click()
    design.get_by_label("Your comment").fill("See <b>page 3</b>")
    design.get_by_role("button", name="Comment").click()
    expect(design.locator(".discussion")).to_contain_text("See <b>page 3</b>")


def test_an_unreadable_third_value_is_refused_and_stays_in_its_box(open_as, cast, differing, console_errors):
    page = open_as(cast.ann)
    page.goto(differing[2])
    centres = card(page, "Number of centres")
    centres.get_by_role("button", name="Another value").click()
    centres.get_by_role("textbox", name="Number of centres").fill("several")
    centres.get_by_role("button", name="Use this value").click()
    expect(page.get_by_role("alert")).to_contain_text("“several” is not a whole number")
    expect(centres.get_by_role("textbox", name="Number of centres")).to_have_value("several")
    assert all("409" in error for error in console_errors)
    console_errors.clear()


def test_an_answer_that_both_got_wrong_can_be_changed(open_as, cast, differing):
    page = open_as(cast.ann)
    page.goto(differing[2])
    page.get_by_text("Development: 1 answer").click()
    page.get_by_role("button", name="Change").click()
    page.get_by_role("textbox", name="Prediction horizon").fill("3 years")
    page.get_by_role("button", name="Use this value").click()
    expect(card(page, "Prediction horizon")).to_contain_text("3 years")
    expect(page.locator("#standing")).to_contain_text("1 of 7")
