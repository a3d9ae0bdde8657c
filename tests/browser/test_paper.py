import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from consensus.submitting import submit
from studies.papers import add_pdfs
from tests.consensus.play import add_row, give, hand_in, last_round, make_study, sheet_of
from tests.references.pdfs import BODY, column, pdf, pdf_of

METHODS = [(10, "Adults came from 14 cen-"), (10, "tres in Utopia. Two sites closed."), *BODY]
PAPER = pdf_of([column(BODY), column(BODY), column(METHODS)])


def select(page, first, last):
    """Drag from the start of one word to the end of another, which may stand either way up."""
    words = page.locator(".paper-words span")
    start, end = (words.get_by_text(each, exact=True).bounding_box() for each in (first, last))
    page.mouse.move(start["x"] + 1, start["y"] + 1)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + end["height"] - 1, steps=3)
    page.mouse.up()


def open_sheet(open_as, cast, content=None):
    study, [evaluation] = make_study(cast)
    assignment, page = give(cast, study, "charms"), open_as(cast.ann)
    if content:
        add_pdfs(study, [ContentFile(content, name="paper.pdf")], by=cast.ann)
    page.goto(f"{sheet_of(assignment, cast.ann).get_absolute_url()}?e={evaluation.pk}&p=participants")
    return page, assignment, evaluation


def test_a_passage_is_found_quoted_and_shown_again_in_reconciliation(open_as, cast):
    page, assignment, evaluation = open_sheet(open_as, cast)
    page.get_by_role("button", name="Paper", exact=True).click()
    page.locator("#paper-upload").set_input_files({"name": "a.pdf", "mimeType": "application/pdf", "buffer": PAPER})
    expect(page.locator(".paper-page")).to_have_count(3)
    centres = page.locator("#f-centres")
    centres.locator("input").focus()
    page.keyboard.press("Alt+t")
    expect(page.locator("[data-part=found]")).to_have_text("1 of 2")
    select(page, "14", "14")
    page.keyboard.press("f")
    expect(centres.locator("input")).to_have_value("14")
    select(page, "cen", "Utopia.")
    page.keyboard.press("q")
    expect(centres).to_have_attribute("data-quote", "14\ncentres in Utopia.")
    page.get_by_role("separator", name="Width of the paper").press("ArrowLeft")
    width = page.locator("#paper").bounding_box()["width"]
    expect(page.locator("#save-status")).to_have_text("All saved")

    page.reload()
    expect(page.locator("mark.is-quoted").last).to_be_in_viewport()
    assert page.locator("#paper").bounding_box()["width"] == width

    submit(sheet_of(assignment, cast.ann), by=cast.ann)
    hand_in(assignment, cast.bob, evaluation, centres=12)
    bob = open_as(cast.bob)
    bob.goto(last_round(assignment).get_absolute_url())
    bob.get_by_role("button", name="quotation, p. 3").last.click()
    expect(bob.locator("mark.is-shown")).to_have_count(2)
    expect(bob.locator("mark.is-shown").first).to_be_in_viewport()


def test_an_estimate_filled_from_the_paper_brings_its_interval(open_as, cast):
    page, assignment, evaluation = open_sheet(open_as, cast, pdf((12, "The AUC was 0.72 (0.69\u20130.76) in all.")))
    add_row(sheet_of(assignment, cast.ann), evaluation, measure_value="0.5", measure="c_statistic")
    page.get_by_role("link", name="Performance").first.click()
    page.locator("[data-item=measure_value] input").focus()
    select(page, "0.72", "(0.69\u20130.76)")
    page.get_by_role("button", name="Fill f").click()
    expect(page.locator("[data-item=measure_upper] input")).to_have_value("0.76")
    expect(page.locator("[data-item=measure_value] input")).to_have_value("0.72")
    expect(page.locator("#save-status")).to_have_text("All saved")


def test_a_rotated_page_is_searched_and_quoted(open_as, cast):
    page, _, _ = open_sheet(open_as, cast, pdf_of([column(METHODS)], rotation=90))
    page.locator("#f-centres input").focus()
    page.get_by_label("Search the paper").fill("two SITES")
    expect(page.locator("[data-part=found]")).to_have_text("1 of 1")
    page.keyboard.press("Alt+q")
    expect(page.locator("#f-centres")).to_have_attribute("data-quote", "Two sites closed.")
    page.get_by_role("button", name="Remove the quotation").click()
    select(page, "came", "14")
    page.keyboard.press("q")
    expect(page.locator("#f-centres")).to_have_attribute("data-quote", "came from 14")
    expect(page.locator("#save-status")).to_have_text("All saved")


@pytest.mark.parametrize(
    ("content", "words", "pages"), [(pdf(), "has no text", 1), (PAPER[:200], "It is damaged", 0)], ids=["scan", "cut"]
)
def test_a_scan_and_a_damaged_file_say_what_they_are(open_as, cast, content, words, pages):
    page, _, _ = open_sheet(open_as, cast, content)
    expect(page.locator("paper-viewer")).to_contain_text(words)
    expect(page.locator(".paper-page.is-drawn")).to_have_count(pages)
