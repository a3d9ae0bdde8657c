from consensus.values import State, rows_of
from intake.reading.applying import apply
from intake.reading.proposing import propose
from tests.intake.reading.files import FORMS, answers, csv, only, read


def rows(parcel, section, *keys):
    return [
        (each.kind[:3], *(row[key].text if key in row else "" for key in keys))
        for each in parcel.studies[0].evaluations
        for row in rows_of(each.forms["charms"], section).values()
    ]


def test_a_stage_in_a_header_sets_the_stage_sample_and_evaluation():
    parcel = read(csv("Study,AUC (training),AUC (test),AUC (external validation),95% CI\nAsh 2019,0.9,0.8,0.7,0.6-0.8"))
    assert rows(parcel, "performance", "measure_stage", "measure_sample", "measure_value", "measure_lower") == [
        ("dev", "apparent", "development", "0.9", ""),
        ("dev", "internal", "internal", "0.8", ""),
        ("val", "external", "external", "0.7", "0.6"),
    ]


def test_a_bare_validation_is_asked_about():
    book = csv("Study,Sample size (development),Sample size (validation),AUC validation\nAsh 2019,700,300,0.7")
    mapping = propose(book, FORMS)
    (question,) = mapping.open_questions
    for question.answer, second in [("split", ("dev", "internal")), ("external", ("val", "external"))]:
        found = rows(apply(book, mapping, FORMS), "samples", "sample_role", "sample_participants")
        assert found == [("dev", "development", "700"), (*second, "300")]


def test_units_in_headers_are_applied_and_doubtful_figures_are_not_published():
    headers = "Study,Sensitivity (%),Specificity (%),AUC,Calibration slope,Follow-up (months)"
    parcel = read(csv(f"{headers}\nAsh 2019,81.5,0.9,0.71-0.79,NR,24"))
    assert rows(parcel, "performance", "measure_value", "measure_lower") == [
        ("dev", "0.815", ""),
        *[("dev", "", "")] * 3,
    ]
    values = [row["measure_value"] for row in rows_of(only(parcel, "charms"), "performance").values()]
    assert (values[1].note, values[2].note, values[3].state) == ("0.9", "0.71-0.79", State.NOT_REPORTED)
    assert answers(parcel, "charms")["Ash 2019", "dev", ""]["follow_up"] == "24 months"


def test_a_pair_of_answers_is_noted():
    part = only(read(csv("Study,1.1,1.2\nAsh 2019,Y/PY,N/PN")), "probast")
    assert [value.note for row in part.values() for value in row.values()] == ["Y/PY", "N/PN"]


def test_a_level_or_unit_after_a_comma_is_no_predictor():
    parcel = read(csv('Study,Final predictors\nAsh 2019,"age, years, NYHA class III, IV, sex"'))
    assert [name for _, name in rows(parcel, "predictors", "predictor")] == ["age, years", "NYHA class III, IV", "sex"]


def test_a_models_cell_can_give_the_kind_and_reference_numbers_tell_papers_apart():
    text = "Study,Model,D1,D2\nAsh 2020 [12],N (development),L,L\n,N (external validation),H,L\nAsh 2020 [15],X,L,L"
    assert list(answers(read(csv(text)))) == [
        ("Ash 2020a", "dev", "N"),
        ("Ash 2020a", "val", "N"),
        ("Ash 2020b", "dev", "X"),
    ]


def test_further_horizons_and_internal_validations_are_of_the_same_model():
    parcel = read(csv("Study,Model,Horizon,AUC\nAsh 2019,M,5 years,0.7\nAsh 2019,M,10 years,0.6"))
    assert rows(parcel, "performance", "measure_horizon") == [("dev", "5 years"), ("dev", "10 years")]
    assert len(parcel.studies[0].evaluations) == 1
    parcel = read(csv("Study,Model,Type,AUC\nAsh 2019,M,Internal validation,0.6\nAsh 2019,M,Dev,0.7"))
    assert rows(parcel, "performance", "measure_stage", "measure_value") == [
        ("dev", "", "0.7"),
        ("dev", "internal", "0.6"),
    ]
    assert len(parcel.studies[0].evaluations) == 1


def test_consensus_rows_stand_for_the_reviewers_own():
    parcel = read(csv("Study,Reviewer,D1,D2\nAsh 2019,Ann,L,L\nAsh 2019,Bob,H,L\nAsh 2019,Consensus,U,L"))
    assert [each["d1_rob"] for each in answers(parcel).values()] == ["unclear"]
    assert any("Ann's rows" in warning for warning in parcel.warnings)


def test_applicability_questions_and_findings_are_known_by_their_wording():
    header = "Is there concern that the included patients do not match the review question?"
    assert list(answers(read(csv(f"Study,{header}\nAsh 2019,High")), "quadas2").values()) == [{"d1_app": "high"}]
    assert not propose(csv("Study,Predictor,Direction,Significant,Adjusted\nAsh 2019,Age,Worse,Yes,No"), FORMS).unmapped


def test_events_that_differ_by_horizon_are_stored_at_each():
    text = "Study,Type,Horizon,N,Events,AUC\nAsh 2019,Validation,5 years,500,150,0.7\n"
    parcel = read(csv(text + "Ash 2019,Validation,1 year,500,30 (6%),0.8"))
    found = rows(parcel, "performance", "measure", "measure_horizon", "measure_value")
    assert [each[2:] for each in found if each[1] == "observed_events"] == [("5 years", "150"), ("1 year", "30")]
    assert rows(parcel, "samples", "sample_participants", "sample_events") == [("val", "500", "150")]


def test_participants_are_a_count_or_a_domain_by_their_values():
    parcel = read(csv("Study,Participants,Predicted risk\nAsh 2019,500,12%"))
    assert rows(parcel, "samples", "sample_participants") == [("dev", "500")]
    assert rows(parcel, "performance", "measure", "measure_value") == [("dev", "expected_risk", "0.12")]
    assert answers(read(csv("Study,Participants\nAsh 2019,Low"))) == {("Ash 2019", "dev", ""): {"d1_rob": "low"}}


def test_cells_that_add_no_row_are_listed_once_for_each_column():
    parcel = read(csv("Study,AUC\nAsh 2019,0.7\nBox 2020,NA\nCat 2020,No\nDog 2020,-\nElm 2020,NA"))
    (warning,) = [each for each in parcel.warnings if "no row" in each]
    assert "“AUC” add no row: “NA” (2), “No” (1), “-” (1)" in warning
