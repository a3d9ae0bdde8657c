"""A fictional reviewer extracts a machine-learning study from its PDF, by the pages alone."""

import html
import re

import pandas as pd
from playwright.sync_api import expect

from consensus.modes import Mode
from tests.browser.pages import add_row, all_saved, box, choose, field
from tests.browser.test_klein_2018 import download, section, submit, tab
from tests.consensus.play import DEVELOPMENT, VALIDATION, give, make_study, sheet_of


def printed(browser, text):
    """The paper as a PDF, with each table on a page of its own."""
    page, parts = browser.new_page(), []
    for paragraph in map(html.escape, text.split("\n\n")):
        rows = "".join(f"<tr><td>{line.replace(chr(9), '<td>')}" for line in paragraph.splitlines())
        table = f'<table cellspacing="6" style="break-before: page; font-size: 9pt">{rows}</table>'
        parts.append(table if "\t" in paragraph else f"<p>{paragraph}</p>")
    page.set_content("".join(parts))
    content = page.pdf(format="A4")
    page.close()
    return content


def table_in(text, start):
    return next(paragraph for paragraph in text.split("\n\n") if paragraph.startswith(start))


def find(page, words):
    page.get_by_label("Search the paper").fill(words)
    expect(page.locator("[data-part=found]")).to_have_text("1 of 1")


def paste(page, into, text=None):
    if text:
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
    into.focus()
    page.keyboard.press("Control+v")


def paste_table(page, key, text=None, **for_all):
    page.locator(f"#section-{key}").get_by_role("button", name="Paste a table").click()
    dialog = page.locator("dialog[open]")
    for label, option in for_all.items():
        dialog.get_by_role("group").get_by_label(label, exact=True).select_option(label=option)
    paste(page, dialog.get_by_label("From the paper"), text)
    expect(dialog.get_by_role("heading", name="What will be stored")).to_be_visible()
    return dialog


def store(page, rows):
    with page.expect_navigation(url=re.compile("#"), wait_until="commit"), page.expect_event("load"):
        page.get_by_role("button", name=f"Store {rows} rows").click()


def copy_coefficients(page):
    find(page, "(Intercept)")
    words = page.locator(".paper-page").filter(has_text="(Intercept)").locator(".paper-words span")
    words.first.evaluate("word => word.scrollIntoView({block: 'start', behavior: 'instant'})")
    start, end = words.first.bounding_box(), words.get_by_text("0.02", exact=True).bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + start["height"] - 1)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + end["height"] / 2, steps=3)
    page.mouse.up()
    page.keyboard.press("Control+c")


def test_the_hospital_study_is_extracted_from_its_pdf_and_nothing_is_typed_twice(
    browser, open_as, cast, shared, tmp_path, console_errors
):
    text = (shared / "papers/hospital-prognosis-model-study.txt").read_text("utf-8")
    study, (development, _) = make_study(cast, "Hospital study", (DEVELOPMENT, VALIDATION))
    sheet, page = sheet_of(give(cast, study, "charms", Mode.SINGLE), cast.ann), open_as(cast.ann)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{sheet.get_absolute_url()}?e={development.pk}&p=participants")
    page.get_by_role("button", name="Paper", exact=True).click()
    upload = {"name": "paper.pdf", "mimeType": "application/pdf", "buffer": printed(browser, text)}
    page.locator("#paper-upload").set_input_files(upload)
    expect(page.locator(".paper-page").first).to_be_visible(timeout=20_000)

    paste(page, box(page, "age_mean"), "34.0 (13.3)")
    field(page, "age_mean").get_by_role("button", name="34.0 (SD 13.3)").click()
    expect(box(page, "age_sd")).to_have_value("13.3")
    assert {"422" in each for each in console_errors} == {True}
    console_errors.clear()
    box(page, "exclusion").fill("Fewer than three days of treatment")
    find(page, "fewer than three days")
    page.keyboard.press("Alt+q")
    expect(field(page, "exclusion")).to_contain_text("Participants who completed fewer than three days")

    section(page, "Outcome")
    box(page, "outcome_name").fill("PHQ-9 at discharge")
    choose(page, "outcome_type", "Continuous")
    section(page, "Candidate predictors")
    box(page, "candidate_predictors").fill("51")
    page.get_by_role("button", name="Copy to other evaluations").click()
    page.get_by_label("All of them").check()
    page.get_by_label("Every page").check()
    page.get_by_role("button", name="Copy", exact=True).click()

    section(page, "Sample size")
    row = add_row(page, "sample")
    choose(row, "sample_role", "Development")
    box(row, "sample_participants").fill("387")

    section(page, "Performance")
    paste_table(page, "performance", table_in(text, "Type of Algorithm"), Validation="Internal", Sample="Development")
    store(page, 42)

    section(page, "Final model")
    copy_coefficients(page)
    paste_table(page, "predictors")
    store(page, 15)
    expect(box(page, "intercept")).to_have_value("11.99")
    row = page.locator(".entry-row").first
    row.get_by_role("button", name="More", exact=True).click()
    box(row, "predictor_centre").fill("17.18")
    box(row, "predictor_divisor").fill("4.88")
    # The paper stars those that it kept, which are in already under other names, and has headings among the rest.
    candidates = table_in(text, "Clinical Measures")
    lines = [line.split("\t") for line in candidates.splitlines()]
    headings = {*lines[0], "Treatment History", "Physical Health", "Psychiatric Medications", "(yes/no)"}
    dialog = paste_table(page, "predictors", candidates, Status="Candidate")
    for at, name in enumerate(name for line in lines for name in line):
        if "*" in name or name in headings:
            dialog.get_by_label(f"Take row {at + 1}", exact=True).uncheck()
    store(page, 37)

    section(page, "Validation")
    section(page, "Sample size")
    row = add_row(page, "sample")
    choose(row, "sample_role", "External")
    box(row, "sample_participants").fill("97")
    section(page, "Evaluation")
    choose(page, "external_validation", "Temporal")
    section(page, "Performance")
    holdout = re.search(r"\((MSE = 11.*?)\)", text)[1]
    paste_table(page, "performance", holdout, Validation="External", Sample="External")
    store(page, 3)
    all_saved(page)
    submit(page)

    tab(page, "Write-up")
    data = pd.read_excel(download(page, "All the data as Excel", tmp_path / "data.xlsx"), None, engine="openpyxl")
    results, predictors = data["performance"], data["predictors"]
    compared = results.dropna(subset="measure_algorithm").set_index(["measure_algorithm", "measure"])
    assert len(compared.index.levels[0]) == 14
    assert compared.loc[("Lasso regression", "MSE"), ["measure_value", "measure_se"]].tolist() == [20.5, 1.3]
    assert sorted(results[results["measure_stage"] == "External"]["measure_value"]) == [0.38, 2.65, 11.26]
    assert predictors["predictor_status"].value_counts().to_dict() == {"Candidate": 37, "Final": 14}
    weights = predictors.set_index("predictor")[["effect", "effect_scale", "predictor_centre", "predictor_divisor"]]
    assert weights.loc["PHQ-9 Depression Total"].tolist() == [1.82, "Coefficient", 17.18, 4.88]
    assert weights.loc["MDD Age of Onset", "effect"] == -0.12
    assert data["samples"]["sample_participants"].tolist() == [387, 97]
    evaluations = data["evaluations"]
    assert evaluations[["outcome_type", "age_sd"]].to_numpy().tolist() == [["Continuous", 13.3]] * 2
    assert (evaluations["intercept"][0], evaluations["external_validation"][1]) == (11.99, "Temporal")
