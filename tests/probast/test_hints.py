import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.hints import changed_hints, digest_of, key_of
from consensus.values import State, Value
from extraction.charms import CHARMS
from probast.definition import PROBAST
from probast.hints import FACTS, hints
from probast.probast_ai import PROBAST_AI
from tests.writeup.agreed import DEV, VAL, values

NOT_REPORTED = Value(State.NOT_REPORTED)


def hinted(*rows, kind=DEV, **answers):
    return {hint.topic or hint.item: hint for hint in hints(PROBAST, values(CHARMS, *rows, **answers), kind)}


def sample(events, participants=5000, role="development"):
    return {"sample_role": role, "sample_events": str(events), "sample_participants": str(participants)}


def test_every_fact_beside_a_domain_is_a_charms_item_or_table():
    tables = {section.key for section in CHARMS.sections if section.repeats}
    assert FACTS.keys() == {*PROBAST.section, *PROBAST_AI.section}
    assert {key for keys in FACTS.values() for key in keys} <= CHARMS.items.keys() | tables


def test_an_empty_extraction_gives_no_hints():
    assert hinted() == hinted(kind=VAL) == {}


def test_klein_2018_has_an_epp_of_13_which_is_a_judgement():
    hint = hinted(sample(104), candidate_parameters="8")["q4_1"]
    assert "EPP 13 (104 events ÷ 8 parameters)" in hint.text
    assert hint.points_to == ""


@given(st.integers(0, 2000), st.integers(1, 400))
def test_epp_points_to_no_under_10_and_to_yes_from_20(events, parameters):
    expected = "no" if events < 10 * parameters else "yes" if events >= 20 * parameters else ""
    assert hinted(sample(events), candidate_parameters=str(parameters))["q4_1"].points_to == expected


def test_epp_never_points_to_yes_for_machine_learning():
    assert hinted(sample(250), candidate_parameters="10", method="machine_learning")["q4_1"].points_to == ""
    assert hinted(sample(50), candidate_parameters="10", method="machine_learning")["q4_1"].points_to == "no"


def test_a_continuous_outcome_gets_no_hint_on_size():
    assert not hinted(sample(50), candidate_parameters="10", outcome_type="continuous")
    assert not hinted(sample(50, role="external"), kind=VAL, outcome_type="continuous")


@pytest.mark.parametrize(("events", "people", "signal"), [(99, 500, "no"), (100, 200, "yes"), (100, 199, "")])
def test_a_validation_needs_100_events_in_its_external_sample(events, people, signal):
    rows = sample(900, role="internal"), sample(events, people, "external")
    assert hinted(*rows, kind=VAL)["q4_1"].points_to == signal


@pytest.mark.parametrize(
    ("question", "item", "answer", "signal"),
    [
        ("q4_4", "missing_handling", "complete_case", "no"),
        ("q4_4", "missing_handling", "multiple_imputation", "yes"),
        ("q4_4", "missing_handling", "complete_case multiple_imputation", ""),
        ("q4_4", "missing_handling", NOT_REPORTED, "no_information"),
        ("q4_5", "selection_before", "prior_knowledge univariable", "no"),
        ("q4_5", "selection_before", "none", "yes"),
        ("q4_8", "internal_validation", "none", "no"),
        ("q4_8", "internal_validation", "random_split", "no"),
        ("q4_8", "internal_validation", "random_split bootstrap", ""),
        ("q4_7", "calibration_reported", NOT_REPORTED, "no"),
    ],
)
def test_extracted_methods_point_to_an_answer(question, item, answer, signal):
    assert hinted(**{item: answer})[question].points_to == signal


@pytest.mark.parametrize(
    ("measures", "signal"),
    [
        (["c_statistic", "hosmer_lemeshow"], "no"),
        (["c_statistic", "hosmer_lemeshow", "calibration_plot"], "yes"),
        (["c_statistic"], ""),
    ],
)
def test_calibration_needs_more_than_hosmer_lemeshow(measures, signal):
    assert hinted(*({"measure": code} for code in measures))["q4_7"].points_to == signal


def test_a_validation_gets_no_hints_on_development_questions():
    assert not hinted(kind=VAL, selection_before="univariable", internal_validation="none")


@given(st.permutations(["c_statistic", "calibration_slope", "oe_ratio", "brier"]), st.permutations(["other", "none"]))
def test_hints_do_not_change_with_order_printing_or_unrelated_facts(measures, codes):
    before = hinted(
        *({"measure": code} for code in sorted(measures)), internal_validation="none other", epp_override="13"
    )
    after = hinted(
        *({"measure": code, "measure_value": "0.7"} for code in measures),
        internal_validation=" ".join(codes),
        epp_override="13.0",
        epp_reason="Reworded",
        horizon="2 years",
    )
    assert len(before) == 3
    assert after == before


def test_a_hint_changes_with_the_facts_behind_it():
    assert hinted(sample(104), candidate_parameters="8") != hinted(sample(105), candidate_parameters="8")


def result(measure, value, stage="apparent", **more):
    return {"measure": measure, "measure_value": value, "measure_stage": stage, **more}


def sized(*results, events=174, **answers):
    return hinted(sample(events, 1000), *results, **{"candidate_parameters": "24", "outcome_type": "binary"} | answers)


@pytest.mark.parametrize(
    ("results", "says"),
    [
        ([result("r2_cox_snell", "0.288"), result("c_statistic", "0.6")], "is 662, and the study has 1,000: enough"),
        ([result("r2_nagelkerke", "0.30")], "apparent Nagelkerke R² of 0.3. An apparent value is optimistic"),
        ([result("c_statistic", "0.8"), result("c_statistic", "0.7", "internal")], "validated C-statistic of 0.7."),
        ([result("r2_cox_snell", "0.7"), result("c_statistic", "0.5")], "default of 15%"),
        ([result("c_statistic", "0.8", measure_subgroup="Women")], "too few"),
    ],
)
def test_rileys_minimum_names_its_source(results, says):
    assert says in sized(*results)["riley"].text


@pytest.mark.parametrize(
    "facts", [{"outcome_type": "time_to_event"}, {"epp_override": "30"}, {"events": 0}, {"events": 1000}]
)
def test_rileys_minimum_needs_a_binary_outcome_and_counts_that_describe_it(facts):
    assert "riley" not in sized(**facts)


@given(st.sampled_from(["r2_cox_snell", "r2_nagelkerke", "c_statistic"]), st.floats(-1, 2), st.integers(1, 999))
def test_any_reported_value_gives_a_minimum(measure, value, events):
    assert "minimum sample size is" in sized(result(measure, str(value)), events=events)["riley"].text


def test_probast_ai_gets_rileys_minimum_for_a_development():
    part = values(CHARMS, sample(174), candidate_parameters="24", method="logistic")
    assert [hint.item for hint in hints(PROBAST_AI, part, DEV) if hint.topic] == ["q4_1_development"]


def test_rileys_minimum_flags_only_a_rating_that_saw_it_and_only_when_it_changes():
    before, after = sized(result("c_statistic", "0.80")), sized(result("c_statistic", "0.70"))

    def flagged(seen, now):
        digests = {key_of(1, hint): [digest_of(hint)] for hint in seen}
        return changed_hints(PROBAST, 1, values(PROBAST, q4_1="yes"), now.values(), digests)

    assert flagged([before["q4_1"]], after) == set()
    assert flagged(before.values(), sized(result("c_statistic", "0.8"))) == set()
    assert flagged(before.values(), after) == {"q4_1"}
    assert flagged(before.values(), sized(outcome_type="time_to_event")) == {"q4_1"}
