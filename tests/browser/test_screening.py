from base64 import b64decode

import pytest
from playwright.sync_api import expect

from screening.blinding import visible_votes
from tests.browser.pages import all_saved
from tests.screening.play import add_cases, cases_at, refer, vote

URL = "/r/trial-run/screening/abstracts/"


@pytest.fixture
def cases(open_as, cast):
    return add_cases(cast, 7)


def opened(open_as, user):
    page = open_as(user)
    page.goto(URL)
    expect(page.locator("#record")).to_be_visible()
    return page


def votes_of(user):
    return list(visible_votes(user).filter(reviewer=user).order_by("case").values_list("choice", "note"))


def test_records_are_screened_by_keys_with_notes_undo_and_later(open_as, cast, cases):
    page = opened(open_as, cast.ann)
    page.keyboard.type("nA mixed sample")
    page.keyboard.press("Escape")
    page.keyboard.type("miuus")
    expect(page.locator("#record")).to_contain_text(cases[1].record.title)
    for case in [*cases[1:], cases[0]]:
        expect(page.locator("#record")).to_contain_text(case.record.title)
        page.keyboard.press("e")
    expect(page.get_by_text("Nothing more for you")).to_be_visible()
    assert votes_of(cast.ann) == [("exclude", "A mixed sample"), *[("exclude", "")] * 6]


def test_votes_cast_offline_outlive_the_tab(open_as, cast, cases, console_errors):
    page = opened(open_as, cast.ann)
    page.context.set_offline(True)
    page.keyboard.type("iem")
    expect(page.locator("#record")).to_contain_text(cases[3].record.title)
    expect(page.locator("#save-status")).to_contain_text("Not saved")
    stored = page.evaluate("Object.values(localStorage)")
    assert len(stored) == 3
    assert not any(b"include" in b64decode(each) for each in stored)
    context = page.context
    page.close()
    assert votes_of(cast.ann) == []
    context.set_offline(False)
    page = context.new_page()
    page.goto(URL)
    expect(page.locator("#record")).to_contain_text(cases[3].record.title)
    all_saved(page)
    assert [choice for choice, _ in votes_of(cast.ann)] == ["include", "exclude", "maybe"]
    assert all("DISCONNECTED" in each for each in console_errors)
    console_errors.clear()


def test_a_vote_and_its_undoing_arrive_in_order_however_often_they_fail(open_as, cast, cases, console_errors):
    page = opened(open_as, cast.ann)
    page.context.set_offline(True)
    page.keyboard.type("iue")
    with page.expect_event("requestfailed"):
        pass
    page.context.set_offline(False)
    all_saved(page)
    assert votes_of(cast.ann) == [("exclude", "")]
    console_errors.clear()


def test_a_refused_undo_says_that_the_vote_stands(open_as, cast, cases, console_errors):
    vote(cast, cases[0], cast.bob, "exclude")
    page = opened(open_as, cast.ann)
    page.keyboard.press("i")
    all_saved(page)
    refer(cast, cases[0], cast.bob)
    page.keyboard.press("u")
    expect(page.get_by_text("Your vote stands")).to_be_visible()
    expect(page.locator("#record")).to_contain_text(cases[1].record.title)
    assert ["409" in each for each in console_errors] == [True]
    console_errors.clear()


def test_on_a_phone_the_buttons_stay_in_view_and_nothing_scrolls_sideways(open_as, cast, cases):
    page = opened(open_as, cast.ann)
    page.set_viewport_size({"width": 360, "height": 640})
    expect(page.get_by_role("button", name="Exclude")).to_be_in_viewport(ratio=1)
    assert page.locator("html").evaluate("each => each.scrollWidth") <= 360


def test_a_conflict_is_referred_and_decided(open_as, cast, cases):
    vote(cast, cases[0], cast.bob, "exclude", "No model here")
    page = opened(open_as, cast.ann)
    page.keyboard.press("i")
    all_saved(page)
    page.goto("/")
    page.get_by_role("link", name="Settle").first.click()
    page.get_by_role("link", name="Settle it").click()
    expect(page.locator(".votes")).to_contain_text("No model here")
    page.get_by_label("Your comment").fill("The abstract is vague")
    page.get_by_role("button", name="Refer to the third reviewer").click()
    expect(page.get_by_text("with the third reviewer.")).to_be_visible()

    third = open_as(cast.third)
    third.goto(cases[0].get_absolute_url())
    third.get_by_label("Your reason").fill("Read it in full")
    third.get_by_role("button", name="Include").click()
    expect(third.get_by_text("No conflict is waiting")).to_be_visible()
    assert (cases_at(cast)[0].outcome, cases_at(cast)[0].how) == ("include", "third")
