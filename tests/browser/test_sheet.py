from itertools import pairwise

import pytest
from playwright.sync_api import expect

from consensus.storage import read
from consensus.values import STUDY, State, plain, rows_of
from tests.browser.pages import add_row, all_saved, box, choose, field
from tests.consensus.play import DEVELOPMENT, VALIDATION, give, make_study, sheet_of


@pytest.fixture
def work(open_as, cast):
    """Ann's open CHARMS sheet, and a way to open any of its pages."""
    study, evaluations = make_study(cast, kinds=(DEVELOPMENT, VALIDATION))
    sheet = sheet_of(give(cast, study, "charms"), cast.ann)

    class Work:
        development, validation = (each.pk for each in evaluations)

        def open(self, section, evaluation=development):
            page = open_as(cast.ann)
            page.goto(f"{sheet.get_absolute_url()}?e={evaluation}&p={section}")
            return page

        def stored(self, evaluation=development):
            return read(cast.ann, sheet).get(evaluation, {})

    return Work()


def test_typing_is_saved_before_a_link_leaves_the_page(work):
    page = work.open("study", STUDY)
    box(page, "country").press_sequentially("Norway")
    page.get_by_role("link", name="Next: Source of data").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Source of data")
    assert plain(work.stored(STUDY))["country"].text == "Norway"


def test_not_reported_takes_one_click_and_a_second_brings_the_text_back(work):
    page = work.open("study", STUDY)
    box(page, "funding").fill("A charity")
    button = field(page, "funding").get_by_role("button", name="Not reported")
    button.click()
    all_saved(page)
    assert plain(work.stored(STUDY))["funding"].state is State.NOT_REPORTED
    button.click()
    all_saved(page)
    assert plain(work.stored(STUDY))["funding"].text == "A charity"


def test_a_failed_save_is_shown_and_retried(work, console_errors):
    page = work.open("study", STUDY)
    page.context.set_offline(True)
    box(page, "country").fill("Norway")
    expect(page.locator("#save-status")).to_contain_text("Not saved")
    assert work.stored(STUDY) == {}
    page.context.set_offline(False)
    all_saved(page)
    assert plain(work.stored(STUDY))["country"].text == "Norway"
    assert all("DISCONNECTED" in error for error in console_errors)
    console_errors.clear()


def test_the_page_warns_before_it_is_left_with_an_unreadable_number(work, console_errors):
    page = work.open("participants")
    box(page, "centres").click()
    box(page, "centres").press_sequentially("about 12")
    page.keyboard.press("Tab")
    expect(field(page, "centres")).to_contain_text("“about 12” is not a whole number")
    expect(box(page, "centres")).to_have_value("about 12")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.accept()
    assert all("422" in error for error in console_errors)
    console_errors.clear()


def test_a_stale_tab_is_shown_both_values(work, console_errors):
    fresh, stale = work.open("study", STUDY), work.open("study", STUDY)
    box(fresh, "country").fill("Norway")
    all_saved(fresh)
    box(stale, "country").fill("Sweden")
    expect(field(stale, "country")).to_contain_text("changed this to “Norway”. Here it is “Sweden”")
    assert plain(work.stored(STUDY))["country"].text == "Norway"
    stale.get_by_role("button", name="Keep this one").click()
    all_saved(stale)
    assert plain(work.stored(STUDY))["country"].text == "Sweden"
    assert all("409" in error for error in console_errors)
    console_errors.clear()


def test_an_impossible_value_is_flagged_at_once_and_can_be_kept_with_a_note(work):
    page = work.open("samples")
    row = add_row(page, "sample")
    choose(row, "sample_role", "Development")
    box(row, "sample_participants").fill("100")
    box(row, "sample_events").fill("104")
    row.get_by_role("button", name="Keep as reported").click()
    page.get_by_label("Note", exact=True).fill("As printed in Table 1")
    page.get_by_role("button", name="Done").click()
    expect(row).to_contain_text("Kept as reported")
    expect(page.locator('[data-page="sample_size"]')).not_to_have_attribute("data-status", "flagged")


def test_a_pasted_list_becomes_rows_and_a_final_predictor_asks_for_its_weight(work):
    page = work.open("predictors")
    page.get_by_role("button", name="Paste a list").click()
    page.get_by_label("One name a line").fill("\n".join(f"Predictor {number}" for number in range(50)))
    page.locator("dialog[open]").get_by_label("Candidate").check()
    page.get_by_role("button", name="Add them").click()
    rows = page.locator(".entry-row")
    expect(rows).to_have_count(50)
    choose(rows.nth(3), "predictor_status", "Final")
    box(rows.nth(3), "effect").fill("−0,130")
    rows.nth(3).get_by_role("button", name="More", exact=True).click()
    box(rows.nth(3), "effect_se").fill("0.02")
    all_saved(page)
    cells = list(rows_of(work.stored(), "predictors").values())[3]
    assert [cells[key].text for key in ("predictor", "effect", "effect_se")] == ["Predictor 3", "-0.130", "0.02"]


def test_removing_a_row_can_be_undone(work):
    page = work.open("predictors")
    row = add_row(page, "predictor")
    box(row, "predictor").fill("Age")
    row.get_by_role("button", name="Remove").click()
    expect(row).to_contain_text("Removed predictor: Age")
    page.reload()
    row.get_by_role("button", name="Undo").click()
    expect(box(row, "predictor")).to_have_value("Age")


def test_one_answer_can_be_given_to_another_evaluation(work):
    page = work.open("participants")
    box(page, "centres").fill("12")
    box(page, "recruitment").fill("Adverts")
    field(page, "centres").get_by_role("button", name="Note and more").click()
    page.get_by_role("button", name="Give this answer to other evaluations").click()
    page.get_by_label("All of them").check()
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_text("Gave 1 answer")).to_be_visible()
    assert {key: value.text for key, value in plain(work.stored(work.validation)).items()} == {"centres": "12"}


def test_probast_can_be_completed_by_keyboard_alone(open_as, cast):
    study, (evaluation,) = make_study(cast)
    sheet = sheet_of(give(cast, study, "probast"), cast.ann)
    page = open_as(cast.ann)
    page.goto(sheet.get_absolute_url())
    keys = page.keyboard

    def press_enter_for(heading):
        keys.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        page.wait_for_load_state()

    for questions, following in [(2, "Domain 2: Predictors"), (3, "Domain 3: Outcome"), (6, "Domain 4: Analysis")]:
        keys.type("1" * questions)
        for _ in ("risk of bias", "applicability"):
            keys.type("1")
            keys.press("Control+Enter")
        press_enter_for(following)
    keys.type("4" + "2" * 8 + "1")
    expect(field(page, "d4_rob_why")).to_contain_text("The answers suggest High")
    keys.type("Only just under ten")
    keys.press("Control+Enter")
    press_enter_for("Overall")
    expect(field(page, "overall_rob")).to_contain_text("From the domains: Low")
    keys.type("]")
    expect(page.get_by_text("Every item is answered")).to_be_visible()
    expect(page.get_by_role("button", name="Submit")).to_be_focused()
    press_enter_for("Your PROBAST sheet")

    answers = plain(read(cast.ann, sheet)[evaluation.pk])
    assert (answers["q4_1"].text, answers["q4_9"].text, answers["d4_rob"].text) == ("no", "probably_yes", "low")
    sheet.refresh_from_db()
    assert sheet.submitted_at


def test_a_paste_lands_on_its_first_new_row(work):
    page = work.open("predictors")
    for names, first in [(range(20), 0), (range(30), 20)]:
        page.get_by_role("button", name="Paste a list").click()
        page.get_by_label("One name a line").fill("\n".join(f"Predictor {number}" for number in names))
        page.get_by_role("button", name="Add them").click()
        rows = page.locator(".entry-row")
        expect(rows).to_have_count(len(names))
        expect(box(rows.nth(first), "predictor")).to_be_focused()
        expect(rows.nth(first)).to_be_in_viewport(ratio=1)
        expect(rows.nth(first + 3)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("section", "row_name", "keys"),
    [
        ("samples", "sample", ["sample_participants", "sample_events"]),
        ("performance", "measure", ["measure_value", "measure_lower", "measure_upper"]),
    ],
)
def test_neighbouring_numbers_stay_side_by_side_at_any_desktop_width(work, section, row_name, keys):
    page = work.open(section)
    row = add_row(page, row_name)
    if row_name == "measure":
        box(row, "measure").select_option(label="C-statistic or AUC")
    for width in (1366, *range(800, 1600, 50)):
        page.set_viewport_size({"width": width, "height": 768})
        for left, right in pairwise(field(row, key).bounding_box() for key in keys):
            assert left["y"] == right["y"], width
            assert 0 < right["x"] - left["x"] - left["width"] < 20, width


def test_a_paper_with_text_gets_a_column_wide_enough_to_read(open_as, cast):
    study, _ = make_study(cast)
    study.reports.create(review=cast.review, title="A fictional paper", abstract="Some fictional words. " * 80)
    page = open_as(cast.ann)
    page.goto(sheet_of(give(cast, study, "charms"), cast.ann).get_absolute_url())
    assert page.get_by_text("Some fictional words.").bounding_box()["width"] > 400
