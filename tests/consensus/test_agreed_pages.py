import pytest

from consensus.values import rows_of
from extraction.charms import CHARMS
from tests.acceptance.visitor import Visitor, words
from tests.consensus.play import (
    DEVELOPMENT,
    NOT_REPORTED,
    VALIDATION,
    add_row,
    agreed_part,
    agreed_texts,
    give,
    hand_in,
    last_round,
    make_study,
    save,
    sheet_of,
)


@pytest.fixture
def agreed(cast):
    """An agreed CHARMS assignment, and its development."""
    study, (development, validation) = make_study(cast, kinds=(DEVELOPMENT, VALIDATION))
    assignment = give(cast, study, "charms")
    for user in (cast.ann, cast.bob):
        sheet = sheet_of(assignment, user)
        save(sheet, None, country="Ruritania")
        save(sheet, validation, centres="9")
        add_row(sheet, development, predictor="Age", predictor_status="candidate")
        hand_in(assignment, user, development, centres="3", age_mean="40", female_percent=NOT_REPORTED)
    return assignment, development


def line(page, key):
    """What the page says beside an item."""
    title = CHARMS.items[key].title
    row = next(row for row in page.root.findall(".//dl/div") if words(row.find("dt")) == title)
    return words(row.find("dd")).removeprefix("Ask the authors ")


def reopen(user, assignment, evaluation, key, reason="Misread"):
    return Visitor(user).open(assignment).press("Propose a correction", items=f"{evaluation.pk}:{key}", reason=reason)


def submitted(sheet_page):
    return sheet_page.follow("Look over and submit").press("Submit")


def test_the_page_tells_a_value_from_not_reported_and_from_no_answer(cast, agreed):
    page = Visitor(cast.viewer).open(agreed[0])
    keys = ("country", "centres", "female_percent", "inclusion")
    assert [line(page, key) for key in keys] == ["Ruritania", "3", "Not reported", "No answer"]
    assert line(page.follow("Validation"), "centres") == "9"


def test_nothing_is_shown_while_the_pair_still_differs(cast):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms")
    for user, centres in ((cast.ann, "3"), (cast.bob, "4")):
        hand_in(assignment, user, evaluation, centres=centres, recruitment="Posters")
    page = Visitor(cast.lead).open(assignment)
    assert ("Nothing is agreed yet" in page.text, "Posters" in page.text) == (True, False)


def test_only_those_who_may_correct_are_offered_it(cast, agreed):
    people = (cast.ann, cast.third, cast.lead, cast.spare, cast.viewer)
    offered = ["Propose a correction" in Visitor(user).open(agreed[0]).text for user in people]
    assert offered == [True, True, True, False, False]


def test_a_correction_opens_just_what_was_ticked_and_the_old_value_stands_until_it_is_confirmed(cast, agreed):
    assignment, evaluation = agreed
    sheet = reopen(cast.ann, *agreed, "centres")
    assert ([field.get("data-item") for field in sheet.of_class("field")], sheet.shows("centres")) == (["centres"], "3")
    sheet.answer("centres", "5")
    assert "Waiting for Bob (fictional) to confirm" in submitted(sheet).text
    page = Visitor(cast.bob).open(assignment)
    assert line(page, "centres") == "3 Under correction"
    proposal = page.follow("Round 2")
    assert "Misread" in words(proposal.card())
    proposal.press("Confirm the correction")
    assert [line(page.reload(), key) for key in ("centres", "age_mean")] == ["5", "40"]
    assert agreed_texts(assignment, evaluation)["centres"] == "5"


def test_the_partner_can_hold_to_the_agreed_value_and_then_the_proposer_confirms(cast, agreed):
    sheet = reopen(cast.ann, *agreed, "centres")
    sheet.answer("centres", "5")
    proposers = submitted(sheet)
    partners = Visitor(cast.bob).open(proposers.url)
    partners.press("As agreed", partners.card())
    proposers.reload().press("Confirm the correction")
    assert line(Visitor(cast.viewer).open(agreed[0]), "centres") == "3"


def test_a_table_is_corrected_by_removing_and_adding_rows(cast, agreed):
    sheet = reopen(cast.bob, *agreed, "predictor")
    sheet.set_removed(sheet.entries("predictors")[0], True)
    proposal = submitted(sheet.press("Add them", names="Sleep", preset="candidate"))
    Visitor(cast.ann).open(proposal.url).press("Confirm the correction")
    rows = rows_of(agreed_part(*agreed).values, "predictors").values()
    assert [cells["predictor"].text for cells in rows] == ["Sleep"]


def test_a_cancelled_correction_leaves_the_answers_unflagged_and_free_to_reopen(cast, agreed):
    sheet = reopen(cast.ann, *agreed, "centres")
    sheet.answer("centres", "5")
    assert "open in another round" in reopen(cast.bob, *agreed, "centres").text
    assert "is cancelled" in sheet.follow("Look over and submit").press("Cancel the correction").text
    assert line(Visitor(cast.viewer).open(agreed[0]), "centres") == "3"
    assert reopen(cast.bob, *agreed, "centres").shows("centres") == "3"


def test_a_correction_needs_an_answer_and_a_reason(cast, agreed):
    page = Visitor(cast.ann).open(agreed[0])
    assert "Choose the agreed answers" in page.press("Propose a correction", reason="Misread").text
    assert "Give a reason" in reopen(cast.ann, *agreed, "centres", reason=" ").text
    assert last_round(agreed[0]).number == 1
