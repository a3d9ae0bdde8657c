from consensus.definition import Kind, form_from_json
from consensus.instrument import INSTRUMENTS
from extraction.charms import CHARMS
from studies.kinds import EvaluationKind


def test_charms_is_offered_to_every_review_and_survives_being_stored():
    assert form_from_json(INSTRUMENTS["charms"].form.to_json()) == CHARMS


def test_item_keys_are_unique_and_every_item_has_help():
    items = [item for section in CHARMS.sections for item in section.items]
    assert len(items) == len(CHARMS.items)
    assert all(item.help for item in items)


def test_items_refer_only_to_earlier_items_of_their_section():
    for section in CHARMS.sections:
        earlier = {}
        for item in section.items:
            assert not item.settled_with or item.settled_with in earlier
            assert not item.when or all(earlier[item.when.item].option(code) for code in item.when.codes)
            earlier[item.key] = item


def test_row_keys_are_items_of_their_section_that_take_no_states():
    for section in CHARMS.sections:
        assert set(section.row_key) <= {item.key for item in section.items if not item.takes_states}
    assert CHARMS.items[CHARMS.section["predictors"].row_key[0]].kind is Kind.PREDICTOR


def test_a_candidate_predictor_needs_only_a_name_and_a_status():
    assert [item.key for item in CHARMS.section["predictors"].items if not item.when] == [
        "predictor",
        "predictor_status",
    ]


def test_development_items_are_not_asked_of_a_validation():
    asked = {item.key for item in CHARMS.items_for(EvaluationKind.VALIDATION)}
    assert not asked & {"method", "shrinkage", "candidate_parameters", "epp_override", "epp_reason", "country"}
    assert {"external_validation", "sample_events", "measure_value"} <= asked
