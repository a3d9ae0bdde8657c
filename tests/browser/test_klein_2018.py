"""Four fictional people take Klein 2018 from an empty installation to a workbook, by the pages alone.

The figures are those that Moriarty et al. 2021 give for that study. The disagreements are invented.
"""

import openpyxl
import pandas as pd
from playwright.sync_api import expect

from reviews.links import first_account_path
from tests.browser.pages import add_row, all_saved, box, card, choose, field

DOMAINS = {"Domain 1": 2, "Domain 2": 3, "Domain 3": 6}


def sign_up(page, link, name):
    page.goto(link)
    page.locator("[name=name]").fill(f"{name} (fictional)")
    page.get_by_label("Email").fill(f"{name.lower()}@example.org")
    for password in page.locator("[type=password]").all():
        password.fill("an unlikely phrase")
    page.get_by_role("button", name="Create account").click()
    return page


def tab(page, name):
    page.get_by_role("navigation", name="Review").get_by_role("link", name=name).click()


def start_task(page, name):
    tab(page, "My work")
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def section(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def submit(page):
    section(page, "Look over and submit")
    page.get_by_role("button", name="Submit").click()


def extract(page, *, events, predictors):
    section(page, "Study")
    box(page, "country").fill("The Netherlands")
    section(page, "Development")
    section(page, "Candidate predictors")
    box(page, "candidate_parameters").fill("8")
    section(page, "Sample size")
    row = add_row(page, "sample")
    choose(row, "sample_role", "Development")
    box(row, "sample_participants").fill("235")
    box(row, "sample_events").fill(events)
    expect(field(page, "epp_override")).to_contain_text(f"{events} events ÷ 8 parameters")
    section(page, "Final model")
    page.get_by_role("button", name="Paste a list").click()
    page.get_by_label("One name a line").fill(predictors)
    page.locator("dialog[open]").get_by_label("Final").check()
    page.get_by_role("button", name="Add them").click()
    expect(page.locator(".entry-row")).to_have_count(2)
    section(page, "Validation")
    section(page, "Performance")
    row = add_row(page, "measure")
    box(row, "measure").select_option(label="C-statistic or AUC")
    choose(row, "measure_stage", "External")
    box(row, "measure_value").fill("0.59")
    all_saved(page)
    submit(page)


def appraise(page, *, q1_1, q4_1, d4_rob):
    for number, (domain, questions) in enumerate(DOMAINS.items(), 1):
        section(page, domain)
        for question in range(1, questions + 1):
            choose(page, f"q{number}_{question}", q1_1 if (number, question) == (1, 1) else "Yes")
        choose(page, f"d{number}_rob", "Low")
        choose(page, f"d{number}_app", "Low")
    section(page, "Domain 4")
    expect(field(page, "q4_1")).to_contain_text("EPP 13")
    for question in range(1, 10):
        choose(page, f"q4_{question}", q4_1 if question == 1 else "Yes")
    choose(page, "d4_rob", d4_rob)
    page.get_by_role("button", name="Copy to other evaluations").click()
    page.get_by_label("All of them").check()
    page.get_by_label("Every page").check()
    page.get_by_role("button", name="Copy", exact=True).click()
    section(page, "Validation")
    choose(page, "q4_1", "Yes")
    choose(page, "d4_rob", "Low")
    submit(page)


def download(page, name, path):
    with page.expect_download() as arriving:
        page.get_by_role("link", name=name).click()
    arriving.value.save_as(path)
    return path


def test_a_team_takes_klein_2018_from_nothing_to_a_workbook(open_as, tmp_path):
    lead = sign_up(open_as(None), first_account_path(), "Lead")
    lead.get_by_role("link", name="New review").first.click()
    lead.get_by_label("Title").fill("Relapse of depression")
    lead.get_by_label("Population").fill("Adults in remission")
    lead.get_by_role("button", name="Create").click()

    tab(lead, "Team")
    people = []
    for name in ("Ann", "Bob", "Third"):
        lead.get_by_role("button", name="Make a link").click()
        link = lead.locator("input[readonly]").input_value()
        people.append(sign_up(open_as(None), link[link.index("/", len("http://")) :], name))
    ann, bob, third = people

    tab(lead, "Studies")
    lead.get_by_role("link", name="Add a study").first.click()
    lead.get_by_label("Label").fill("Klein 2018")
    lead.get_by_role("button", name="Add study").click()
    lead.get_by_role("link", name="Klein 2018", exact=True).click()
    lead.get_by_role("link", name="Assign this study").click()
    for seat, name in [("first", "Ann"), ("second", "Bob"), ("third", "Third")]:
        lead.locator(f"[name={seat}]").select_option(label=f"{name} (fictional)")
    lead.get_by_role("button", name="Assign").click()

    start_task(ann, "Outline")
    ann.get_by_role("button", name="validated it externally").click()
    extract(ann, events="104", predictors="Previous episodes\nResidual symptoms")
    start_task(bob, "Extract")
    extract(bob, events="140", predictors="residual symptoms; previous  episodes")
    expect(bob.locator(".difference")).to_have_count(1)
    card(bob, "Events").get_by_role("button", name="104").click()
    expect(bob.locator("#standing")).to_contain_text("Waiting for Ann")
    start_task(ann, "Sign off")
    ann.get_by_role("button", name="Sign off").click()

    start_task(ann, "Appraise")
    appraise(ann, q1_1="Yes", q4_1="Probably yes", d4_rob="Low")
    start_task(bob, "Appraise")
    appraise(bob, q1_1="Probably yes", q4_1="Probably no", d4_rob="High")
    expect(card(bob, "1.1")).to_contain_text("Minor")
    card(bob, "1.1").get_by_role("button", name="Ann").click()
    card(bob, "4.1").get_by_role("button", name="Ann").click()
    judgement = card(bob, "Risk of bias")
    judgement.get_by_role("button", name="Refer").click()
    judgement.get_by_label("What should Third").fill("Are 13 events a parameter enough?")
    judgement.locator(".card-form").get_by_role("button", name="Refer").click()
    expect(judgement).to_contain_text("With the third reviewer")
    start_task(ann, "Sign off")
    ann.get_by_role("button", name="Sign off").click()

    tab(lead, "Write-up")
    expect(lead.get_by_label("Before you download")).to_contain_text("PROBAST is not agreed yet: Klein 2018")

    start_task(third, "Decide")
    expect(third.locator(".difference")).to_contain_text(["Are 13 events a parameter enough?"])
    third.get_by_label("Your reason").fill("Shrinkage and an external validation make up for it.")
    third.get_by_role("button", name="Ann (fictional)").click()
    expect(third.locator("#standing")).to_contain_text("Agreed on")

    tab(lead, "Write-up")
    table = openpyxl.load_workbook(download(lead, "applicability as Excel", tmp_path / "table.xlsx")).active
    rows = [row for row in table.iter_rows(values_only=True) if row[1]]
    assert rows[:2] == [("Study", "Klein 2018", None), ("Type of study", "Dev", "Val")]
    assert [row[1:] for row in rows[2:]] == [("Low", "Low")] * 9

    data = pd.read_excel(download(lead, "All the data as Excel", tmp_path / "data.xlsx"), sheet_name=None)
    assert data["samples"][["sample_participants", "sample_events"]].to_numpy().tolist() == [[235, 104]]
    assert data["evaluations"]["epp"][0] == 13
    assert data["performance"]["measure_value"].tolist() == [0.59]
    assert data["predictors"]["predictor"].tolist() == ["Previous episodes", "Residual symptoms"]
    assert data["ratings"]["q4_1"].tolist() == ["Probably yes", "Yes"]
