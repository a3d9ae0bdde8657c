import pytest

from consensus.models import Answer, Row
from consensus.outlining import add_evaluations
from consensus.saving import MAX_ROWS
from consensus.storage import read
from consensus.values import State, plain, rows_of
from tests.acceptance.visitor import Visitor, words
from tests.consensus.play import DEVELOPMENT, add_row, give, hand_in, make_study, member, save, sheet_of

FIFTY = [f"Symptom {number}" for number in range(1, 51)]


@pytest.fixture
def sheet(cast):
    study, _ = make_study(cast)
    return sheet_of(give(cast, study, "charms"), cast.ann)


@pytest.fixture
def evaluation(sheet):
    return sheet.round.assignment.study.evaluations.earliest("pk")


@pytest.fixture
def page_on(cast, sheet, evaluation):
    """Opens a section of Ann's sheet, each time in a new tab."""
    ann = Visitor(cast.ann)
    return lambda section, of=evaluation: ann.open(f"{sheet.get_absolute_url()}?e={of.pk}&p={section}")


@pytest.fixture
def others(cast, sheet):
    """Thirteen more models in the same paper."""
    names = [f"Algorithm {number}" for number in range(2, 15)]
    lead = member(cast.review, cast.lead)
    return add_evaluations(sheet.round.assignment.study, by=lead, models=names, kinds=[DEVELOPMENT])


def stored(sheet, evaluation):
    return read(sheet.author, sheet).get(evaluation.pk, {})


def texts(sheet, evaluation):
    return {key: value.text for key, value in plain(stored(sheet, evaluation)).items()}


def predictors(sheet, evaluation):
    rows = rows_of(stored(sheet, evaluation), "predictors").values()
    return [tuple(value.text for value in cells.values()) for cells in rows]


def test_an_answer_is_still_there_after_a_reload_with_its_note_quotation_and_source(page_on):
    page = page_on("participants")
    reply = page.answer("age_mean", "41.50", note="Pooled", quote="aged 41.5", source="calculated").json()
    assert (reply["version"], reply["pages"]["participants"]["done"]) == (1, 1)
    page = page.reload()
    details = [page.field("age_mean").get(f"data-{name}") for name in ("note", "quote", "source")]
    assert (page.shows("age_mean"), details) == ("41.50", ["Pooled", "aged 41.5", "calculated"])


def test_a_save_from_a_stale_tab_is_refused_with_both_values_and_can_then_be_insisted_on(page_on):
    one, other = page_on("source"), page_on("source")
    one.answer("data_source", "registry")
    response = other.answer("data_source", "", state="unclear")
    stale = response.json()["stale"]
    assert (response.status_code, stale["mine"], stale["value"]["text"]) == (409, "Unclear", "registry")
    assert "egistry" in stale["theirs"]
    assert one.reload().shows("data_source") == "registry"
    assert other.answer("data_source", "", state="unclear", version=stale["version"]).status_code == 200
    assert one.reload().field("data_source").get("data-state") == "unclear"


def test_sending_a_save_again_after_a_lost_reply_is_no_conflict_and_no_second_version(page_on):
    page = page_on("participants")
    replies = [page.answer("centres", "3", version=0) for _ in range(2)]
    assert [reply.json()["version"] for reply in replies] == [1, 1]
    assert Answer.objects.count() == 1


def test_a_tab_left_open_after_submitting_is_told_to_withdraw_and_can_save_once_it_has(page_on):
    left_open = page_on("participants")
    submitted = left_open.follow("Look over and submit").press("Submit")
    refused = left_open.answer("centres", "3")
    assert (refused.status_code, "Withdraw it" in refused.text, Answer.objects.count()) == (409, True, 0)
    submitted.press("Withdraw")
    assert left_open.answer("centres", "3").status_code == 200


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("age_mean", "about forty", "is not a number"),
        ("age_mean", "1,234", "could mean 1234 or 1.234"),
        ("age_mean", "NaN", "is not a number"),
        ("centres", "2.5", "is not a whole number"),
        ("centres", "9" * 17, "the limit is 16"),
    ],
)
def test_an_unreadable_number_is_explained_and_leaves_the_saved_one(page_on, key, typed, message):
    page = page_on("participants")
    page.answer(key, "40")
    response = page.answer(key, typed)
    assert (response.status_code, message in response.json()["unreadable"]) == (422, True)
    assert page.reload().shows(key) == "40"


@pytest.mark.parametrize(("key", "typed", "kept"), [("age_mean", " 41·50 ", "41.50"), ("centres", "1 204", "1204")])
def test_a_number_as_papers_print_it_is_saved_clean(page_on, key, typed, kept):
    assert page_on("participants").answer(key, typed).json()["text"] == kept


def test_an_answer_brings_the_item_that_follows_from_it_and_takes_it_away_again(page_on):
    page = page_on("outcome")
    assert list(page.answer("outcome_type", "continuous").json()["html"]) == ["f-outcome_distribution"]
    assert "f-outcome_distribution" not in page.answer("outcome_type", "binary").json()["asked"]


def test_an_impossible_value_is_flagged_at_once_and_stops_submission_until_it_has_a_note(page_on):
    page = page_on("samples").press("Add a sample").reload()
    for key, typed in {"sample_role": "development", "sample_participants": "100"}.items():
        page.answer(key, typed)
    assert "more events (150) than participants (100)" in str(page.answer("sample_events", "150").json()["notices"])
    assert "1 flagged answer must be dealt with first" in page.follow("Look over and submit").text
    page.answer("sample_events", "150", note="So printed")
    assert "Submitted." in page.follow("Look over and submit").press("Submit").text


def test_marking_the_rest_of_a_page_not_reported_keeps_its_answers_and_touches_no_other_page(
    sheet, evaluation, page_on
):
    page = page_on("participants")
    page.answer("centres", "3")
    assert "Marked 9 unanswered items" in page.press("Mark the rest").text
    cells = plain(stored(sheet, evaluation))
    assert cells.pop("centres").text == "3"
    assert {value.state for value in cells.values()} == {State.NOT_REPORTED}
    assert {sheet.round.form_version.form.section_of[key].key for key in cells} == {"participants"}


def test_a_removed_row_takes_no_answer_from_another_tab_and_comes_back_whole(sheet, evaluation, page_on):
    add_row(sheet, evaluation, sample_role="development", sample_participants=235)
    page, other = page_on("samples"), page_on("samples")
    (entry,) = page.entries("samples")
    page.set_removed(entry, True)
    assert page.reload().of_class("is-removed")
    assert "was removed in another tab" in other.answer("sample_events", "104").text
    page.set_removed(entry, False)
    page = page.reload()
    assert (page.of_class("is-removed"), page.shows("sample_participants")) == ([], "235")


def test_unfolding_a_row_sends_just_the_fields_that_the_page_lacks(sheet, evaluation, page_on):
    row = add_row(sheet, evaluation, predictor="Age", predictor_status="final")
    page = page_on("predictors")
    present = [field.get("id") for field in page.of_class("field", within=page.entries("predictors")[0])]
    query = {"evaluation": evaluation.pk, "section": row.section, "slot": row.slot, "present": " ".join(present)}
    reply = page.visitor.client.get(page.root.find(".//*[@id='sheet']").get("data-unfold-url"), query).json()
    assert f"f-{row.slot}-effect_se" in reply["html"]
    assert set(reply["html"]) == set(reply["asked"]) - set(present)


@pytest.mark.parametrize(
    "pasted",
    ["\r\n".join(FIFTY), ", ".join(FIFTY), "\t".join(FIFTY), "\n\n".join(f"• {name} " for name in FIFTY)],
    ids=["lines", "commas", "spreadsheet row", "bullets"],
)
def test_fifty_pasted_predictors_become_fifty_rows_in_order(sheet, evaluation, page_on, pasted):
    page = page_on("predictors").press("Add them", names=pasted, preset="candidate")
    assert "Saved 50 predictors." in page.text
    assert [page.shows("predictor", entry) for entry in page.entries("predictors")] == FIFTY
    assert predictors(sheet, evaluation) == [(name, "candidate") for name in FIFTY]


def test_pasting_the_final_predictors_after_the_candidates_updates_their_rows(sheet, evaluation, page_on):
    page = page_on("predictors").press("Add them", names="Age\nSex\nSleep", preset="candidate")
    page.press("Add them", names="Sleep\nAge", preset="final")
    assert predictors(sheet, evaluation) == [("Age", "final"), ("Sex", "candidate"), ("Sleep", "final")]


def test_pasted_names_are_suggested_to_their_author_alone(cast, sheet, evaluation, page_on):
    page = page_on("predictors").press("Add them", names="Rumination")
    theirs = sheet_of(sheet.round.assignment, cast.bob).get_absolute_url()
    partner = Visitor(cast.bob).open(f"{theirs}?e={evaluation.pk}&p=predictors")
    suggested = [[each.get("value") for each in one.root.findall(".//datalist//option")] for one in (page, partner)]
    assert suggested == [["Rumination"], []]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (" \n", "at least one name"),
        ("Age\n" + "x" * 201, "the limit is 200"),
        ("\n".join(map(str, range(MAX_ROWS + 1))), f"{MAX_ROWS} rows at most"),
        ("a," * 500_000, "at most"),
    ],
    ids=["empty", "long name", "many names", "huge"],
)
def test_a_list_that_cannot_be_taken_whole_adds_nothing(page_on, names, message):
    refusal = page_on("predictors").press("Add them", names=names)
    assert (refusal.status, message in refusal.text, Row.objects.count()) == (409, True, 0)


def copy(page, targets, keys=None, **ticked):
    """The script puts the page's keys, or one answer's, into the dialog."""
    keys = keys or page.root.find(".//*[@data-copy-keys]").get("data-copy-keys")
    dialog = page.root.find(".//dialog[@id='copy']")
    return page.press("Copy", dialog, keys=keys, targets=[each.pk for each in targets], **ticked)


def test_one_answer_goes_to_thirteen_evaluations_with_what_is_settled_with_it(sheet, evaluation, others, page_on):
    save(sheet, evaluation, age_mean="41.5", age_sd="9", centres="3")
    assert "Gave 26 answers" in copy(page_on("participants"), others, keys="age_mean").text
    assert [texts(sheet, each) for each in others] == [{"age_mean": "41.5", "age_sd": "9"}] * 13


def test_a_page_goes_to_the_ticked_evaluations_alone(sheet, evaluation, others, page_on):
    save(sheet, evaluation, age_mean="41.5", centres="3", outcome_name="Relapse")
    page = copy(page_on("participants"), others[1:])
    assert page.shows("centres") == "3"
    assert [texts(sheet, each) for each in others] == [{}] + [{"age_mean": "41.5", "centres": "3"}] * 12


def test_a_whole_sheet_goes_to_thirteen_evaluations_and_a_second_copy_doubles_no_row(
    sheet, evaluation, others, page_on
):
    save(sheet, evaluation, centres="3", outcome_name="Relapse")
    page = page_on("predictors").press("Add them", names="\n".join(FIFTY), preset="candidate")
    for _ in range(2):
        copy(page, others, whole="on")
    for each in others:
        assert texts(sheet, each) == {"centres": "3", "outcome_name": "Relapse"}
        assert predictors(sheet, each) == [(name, "candidate") for name in FIFTY]


def test_copying_replaces_an_answer_only_when_asked_to(sheet, evaluation, others, page_on):
    save(sheet, evaluation, centres="3")
    save(sheet, others[0], centres="8")
    copy(page_on("participants"), others)
    assert texts(sheet, others[0]) == {"centres": "8"}
    copy(page_on("participants"), others, overwrite="on")
    assert texts(sheet, others[0]) == {"centres": "3"}


def test_copying_to_nobody_says_so_on_the_same_page(others, page_on):
    page = copy(page_on("participants"), [])
    assert "Tick the evaluations" in words(page.of_class("notice-error")[0])
    assert page.field("centres") is not None


def test_the_last_submission_leads_to_the_differences_and_ends_withdrawing(cast, sheet, evaluation, page_on):
    page = page_on("participants")
    page.answer("centres", "3")
    waiting = page.follow("Look over and submit").press("Submit")
    assert "until Bob (fictional) has submitted too" in waiting.text
    hand_in(sheet.round.assignment, cast.bob, evaluation, centres="4")
    revealed = waiting.press("Withdraw")
    assert "can no longer be withdrawn" in revealed.text
    assert len(revealed.follow("Open the reconciliation").cards()) == 1


def test_submit_counts_the_unanswered_items_and_does_not_take_the_focus(cast):
    study, _ = make_study(cast)
    page = Visitor(cast.ann).open(sheet_of(give(cast, study, "probast"), cast.ann)).follow("Look over and submit")
    (button,) = page.of_class("btn-primary", "Submit")
    assert (words(button), "autofocus" in button.attrib) == ("Submit with 27 unanswered", False)


def test_the_candidates_page_links_to_the_table_of_predictors(page_on):
    page = page_on("candidates").follow("List the predictors by name")
    assert page.root.find(f".//*[@id='{page.url.partition('#')[2]}']/h2").text == "Predictors"
    assert "by name" not in page.text + page_on("outcome").text


def test_the_computed_epp_comes_after_the_samples_that_feed_it(page_on):
    page = page_on("sample_size")
    assert page.root.find(".//h1").text == "Sample size"
    assert page.text.index("Add a sample") < page.text.index("Events per parameter")
