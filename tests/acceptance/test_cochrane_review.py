"""Two reviewers take the Cochrane review (doi:10.1002/14651858.CD013491.pub2) from studies to its Tables 2 and 3."""

import csv
import io
import random
import re
from collections import Counter, defaultdict

import openpyxl

from tests.acceptance.visitor import Visitor, words

SIGNALS = ["Yes", "Probably yes", "Probably no", "No", "No information"]
RATINGS = ["Low", "High", "Unclear"]
UNPUBLISHED = [*(f"3.{number}" for number in range(1, 7)), *(f"4.{number}" for number in range(1, 10))]
DEVELOPMENT_ONLY = ["4.5", "4.8", "4.9"]
WAYS = ["Ann is right", "Bob is right", "both are wrong", "referred"]


def published_cells(shared):
    with (shared / "data/relapse-review/probast.csv").open(encoding="utf-8") as file:
        return {(row["study"], row["type"], row["item"]): row["value"] for row in csv.DictReader(file)}


def invented_cells(evaluations, chance):
    """Answers to the questions whose published ones are lost."""
    return {
        (study, kind, number): chance.choice(SIGNALS)
        for study, kind in evaluations
        for number in UNPUBLISHED
        if kind == "Development" or number not in DEVELOPMENT_ONLY
    }


def plan_slips(truth, chance):
    """What Ann and Bob each answer, and how each of their differences will be settled."""
    ann, bob, ways = dict(truth), dict(truth), {}
    for cell, right in truth.items():
        if not cell[2].startswith("Overall") and chance.random() < 0.12:
            one, other = chance.sample(
                [each for each in (RATINGS if right in RATINGS else SIGNALS) if each != right], 2
            )
            ways[cell] = chance.choice(WAYS)
            ann[cell], bob[cell] = {
                "Ann is right": (right, one),
                "Bob is right": (one, right),
                "both are wrong": (one, other),
                "referred": (one, right),
            }[ways[cell]]
    return ann, bob, ways


def item_name(domain, label):
    """The published table's name for a question or judgement, from the words that Concord shows for it."""
    if number := re.match(r"\d\.\d", label):
        return number[0]
    subject = "applicability" if "applicability" in label.lower() else "risk of bias"
    return f"Overall {subject}" if label.startswith("Overall") else f"D{domain} {subject}"


def domain_in(text):
    return found[1] if (found := re.search(r"Domain (\d)", text)) else ""


def option(page, within, label):
    (chosen,) = (
        each
        for each in within.iter("input")
        if each.get("type") == "radio" and words(page.around(each, "label")) == label
    )
    return chosen


def set_up(cast, kinds_of):
    lead = Visitor(cast.lead)
    page = lead.open(cast.review).follow("Studies").follow("Paste a list")
    page = page.press(words(page.of_class("btn-primary")[0]), text="\n".join(kinds_of)).press("Add to the review")
    people = {"first": cast.ann.pk, "second": cast.bob.pk, "third": cast.third.pk}
    modes = {"charms-mode": "later", "probast-mode": "dual"}
    assert "for 11 studies" in page.follow("Assign").press("Assign", who="named", **people, **modes).text


def outline(page, kinds):
    if kinds == ["Validation"]:
        page = page.follow("Validated an existing model")
        (model,) = (each for each in page.root.iter("option") if words(each).startswith("Van Loo 2018"))
        page.press("Add to the outline", model=model.get("value"))
    else:
        page.press("Developed one model, and validated" if "Validation" in kinds else "With or without an internal")


def appraise(page, study, answers):
    """Go through a sheet by its Next button, and submit it."""
    while page.root.find(".//*[@id='sheet']") is not None:
        head = words(page.of_class("sheet-head")[0])
        kind, domain = "Validation" if "Validation" in head else "Development", domain_in(head)
        for field in page.of_class("kind-choice") if domain else []:
            key, name = field.get("data-item"), item_name(domain, words(field.find(".//label")))
            saves = [page.answer(key, option(page, field, answers[study, kind, name]).get("value"))]
            if name.endswith("risk of bias"):
                saves.append(page.answer(f"{key}_why", "As the paper describes."))
            assert {each.status_code for each in saves} == {200}
        page = page.follow("Next:")
    assert "Every item is answered" in page.text
    return page.press("Submit")


def cells_on(page, card, study, kinds):
    crumb = words(page.of_class("crumb", within=card)[0])
    name = item_name(domain_in(crumb), words(card.find(".//h3")))
    return [(study, kind, name) for kind in kinds if kind in crumb]


def reconcile(page, study, kinds, truth, ways, settled):
    """A tab at a time, since two evaluations can share a card and yet be settled differently."""
    for kind in kinds:
        tab = page.follow(kind, page.of_class("pills")[0]) if len(kinds) > 1 else page
        for card in tab.cards():
            (cell,) = cells_on(tab, card, study, [kind])
            settled[ways[cell]] += 1
            if ways[cell] == "referred":
                reply = tab.press("Refer", card).press("Refer", reason="We read it differently.")
            elif ways[cell] == "both are wrong":
                form = tab.press("Another value", card)
                chosen = option(form, form.root, truth[cell])
                reply = form.press("Use this value", **{chosen.get("name"): chosen.get("value")})
            else:
                reply = tab.press(ways[cell].split()[0], card)
            assert reply.status == 200, reply.text


def cells_of(rows):
    """A risk-of-bias table's cells, named as in the published one."""
    (_, *studies), (_, *kinds), *rows = rows
    kinds = [{"Dev": "Development", "Val": "Validation"}[kind] for kind in kinds]
    cells, domain = {}, ""
    for label, *values in rows:
        domain = domain_in(label) or domain
        if any(values):
            cells |= {
                (*column, item_name(domain, label)): value
                for *column, value in zip(studies, kinds, values, strict=True)
            }
    return cells


def excel_rows(content):
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    rows = [[cell or "" for cell in row] for row in sheet.iter_rows(values_only=True)]
    for merged in sheet.merged_cells.ranges:
        for row, column in merged.cells if merged.min_col > 1 else []:
            rows[row - 1][column - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows[[row[0] for row in rows].index("Study") :]


def test_the_fourteen_assessments_go_through_the_pages_and_come_out_as_the_published_tables(cast, shared):
    published, chance = published_cells(shared), random.Random(2021)
    evaluations = list(dict.fromkeys(cell[:2] for cell in published))
    kinds_of = defaultdict(list)
    for study, kind in evaluations:
        kinds_of[study].append(kind)
    assert (len(kinds_of), len(evaluations)) == (11, 14)
    truth = published | invented_cells(evaluations, chance)
    anns, bobs, ways = plan_slips(truth, chance)

    set_up(cast, kinds_of)
    ann, bob, third = (Visitor(user) for user in (cast.ann, cast.bob, cast.third))
    settled = Counter()
    for study, kinds in kinds_of.items():
        study_page = ann.open(cast.review).follow("Studies").follow(study)
        outline(study_page, kinds)
        appraise(study_page.reload().follow("Appraise PROBAST"), study, anns)
        page = appraise(bob.open(study_page.url).follow("Appraise PROBAST"), study, bobs)
        reconcile(page, study, kinds, truth, ways, settled)
        if "Sign off PROBAST" in (page := study_page.reload()).text:
            page.follow("Sign off PROBAST").press("Sign off")
    while "Decide PROBAST" in (queue := third.open(cast.review).follow("My work")).text:
        page = queue.follow("Decide PROBAST")
        for card in page.cards():
            assert page.press("Bob", card, reason="The methods section says so.").status == 200
    assert settled == Counter(ways.values())
    assert set(settled) == set(WAYS)

    tables = Visitor(cast.viewer).open(cast.review).follow("Write-up")
    links = {link.get("href").rpartition("/")[2]: link.get("href") for link in tables.root.iter("a")}
    not_asked = {
        (*each, number): "Not applicable" for each in evaluations for number in DEVELOPMENT_ONLY if "Validation" in each
    }
    judgements = {cell: value for cell, value in published.items() if not cell[2][0].isdigit()}
    for name, expected in {"risk-of-bias": judgements, "risk-of-bias-detailed": truth | not_asked}.items():
        as_csv, as_excel = (tables.visitor.open(links[f"{name}.{each}"]).response.content for each in ("csv", "xlsx"))
        for rows in (list(csv.reader(io.StringIO(as_csv.decode("utf-8-sig")))), excel_rows(as_excel)):
            cells = cells_of(rows)
            assert cells == expected
            assert list(dict.fromkeys(cell[:2] for cell in cells)) == evaluations
