from consensus.values import State, Value
from reviewapp.examples.short_charms import SHORT_CHARMS
from tests.writeup.agreed import DEV, VAL, evaluation, extracted, review, study
from tests.writeup.reading import blocks, records
from writeup import characteristics, summaries
from writeup.layouts import Slot


def cell(items, *evaluations):
    data = review(study("Fiction 2020", *evaluations))
    table = characteristics.table(data, {"characteristics": [Slot("Row", tuple(items.split()))]})
    return blocks(table)["Fiction 2020"]["Row"]


def test_what_fourteen_models_share_is_said_once():
    models = [
        evaluation(DEV, f"M{number}", charms=extracted(inclusion="Adults", method="cox" if number < 2 else "logistic"))
        for number in range(14)
    ]
    shared, cox, logistic = cell("inclusion method", *models).splitlines()
    assert (shared, cox) == ("Inclusion criteria: Adults", "Modelling method, M0, M1: Cox")
    assert logistic.endswith("M13: Logistic")


def test_empty_not_reported_and_not_applicable_differ():
    assert cell("method", evaluation(charms=extracted())) == ""
    assert cell("method", evaluation(charms=extracted(method=Value(State.NOT_REPORTED)))) == "Not reported"
    assert cell("method", evaluation(VAL, charms=extracted())) == "Not applicable"


def test_a_validation_that_is_not_agreed_is_neither_ruled_out_nor_spoken_for():
    both = evaluation(charms=extracted(inclusion="Adults")), evaluation(VAL)
    assert (cell("external_validation", *both), cell("inclusion", *both)) == ("", "Dev: Adults")


def test_no_events_is_a_count():
    sample = {"sample_role": "development", "sample_participants": "40", "sample_events": "0"}
    assert cell(":sample", evaluation(charms=extracted(sample))) == "40 (0)"


def test_a_chosen_item_that_the_form_has_lost_is_named_and_the_rest_are_shown():
    data = review(study("Fiction 2020", evaluation(charms=extracted(method="cox"))))
    data.forms["charms"] = SHORT_CHARMS
    table = summaries.table(
        "model-summary", data, {"model-summary": [Slot("", ("centres",)), Slot("How", ("method",))]}
    )
    assert records(table) == [{"Study": "Fiction 2020", "Model": "Score", "How": "Cox"}]
    assert table.notes[0].text == "Chosen, but no longer in the form: Number of centres."
    default = characteristics.table(data, {})
    assert "Start-point" not in blocks(default)["Fiction 2020"]
    assert not any("no longer" in note.text for note in default.notes)
