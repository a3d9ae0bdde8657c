"""The example review's CHARMS tables hold the facts of the Cochrane review (doi:10.1002/14651858.CD013491.pub2)."""

import pytest

from reviewapp.examples.relapse import add_relapse_review
from tests.cast import person
from tests.writeup import agreed
from tests.writeup.agreed import evaluation, extracted
from tests.writeup.reading import blocks, records
from writeup import performance
from writeup.catalogue import EXPORTS
from writeup.material import Material

CALIBRATION = ["Internal validation: calibration", "External validation: calibration"]
DISCRIMINATION = ["Internal validation: discrimination", "External validation: discrimination"]
OTHER, PREDICTORS = "Other performance statistics", "Predictors in the final model"


@pytest.fixture
def table(db):
    material = Material(add_relapse_review(person("Lead")))
    return lambda name: EXPORTS[name].tables(material)[0]


def test_performance_is_the_reviews_table_4(table):
    rows = {row["Study"]: row for row in records(table("performance"))}
    assert len(rows) == 11

    def cells(study, columns):
        return [rows[study][column] for column in columns]

    assert cells("Klein 2018", CALIBRATION + DISCRIMINATION) == [
        "Internal, optimism-corrected: Calibration slope = 0.81",
        "Calibration slope = 0.56",
        "Internal, optimism-corrected: Harrell’s C = 0.56",
        "Harrell’s C = 0.59",
    ]
    assert len(rows["Klein 2018"][PREDICTORS].splitlines()) == 4
    assert "Threshold 35: Sensitivity = 0.52; Specificity = 0.69" in rows["Klein 2018"][OTHER]
    for study in ["Backs-Dermott 2010", "Berlanga 1999", "Johansson 2015", "Judd 2016", "Pintor 2009", "Ruhe 2019"]:
        assert cells(study, CALIBRATION) == cells(study, DISCRIMINATION) == ["Not reported", "Not applicable"]
    for study in ["Van Loo 2015", "Van Loo 2020", "Wang 2014"]:
        assert cells(study, CALIBRATION) == ["Not reported", "Not reported"]
    assert cells("Van Loo 2018", DISCRIMINATION) == [
        "Apparent, Men: C-statistic or AUC = 0.785\nInternal, Men: C-statistic or AUC = 0.710",
        "Not applicable",
    ]
    assert cells("Van Loo 2020", [PREDICTORS, *DISCRIMINATION, OTHER]) == [
        "As for Van Loo 2018",
        "Internal, VATSPSUD, 1 year: C-statistic or AUC = 0.73 (95% CI 0.69 to 0.76)",
        "NESDA, 2 years: C-statistic or AUC = 0.68 (95% CI 0.66 to 0.71)\n"
        "NESDA, 9 years: C-statistic or AUC = 0.72 (95% CI 0.69 to 0.75)",
        "",
    ]
    assert cells("Wang 2014", DISCRIMINATION) == ["Internal: C-statistic or AUC = 0.75", "C-statistic or AUC = 0.7195"]
    assert "Combined sample: C-statistic or AUC = 0.7365" in rows["Wang 2014"][OTHER]
    assert "Hosmer-Lemeshow χ² = 2.23" in rows["Pintor 2009"][OTHER]
    assert "Coefficient -2.14 (95% CI of the OR 0.02 to 0.64, P = 0.01)" in rows["Johansson 2015"][PREDICTORS]
    assert "Intercept = -0.68" in rows["Johansson 2015"][OTHER]


def test_characteristics_have_the_reviews_rows_and_sample_sizes(table):
    found = blocks(table("characteristics"))
    assert list(found["Klein 2018"]) == [
        "Study details", "Methods", "Sample size", "Population", "Baseline characteristics", "Start-point",
        "End-point", "Timing", "Notes",
    ]  # fmt: skip
    assert found["Klein 2018"]["Sample size"].splitlines() == [
        "Participants (events), Dev: 235 (104)",
        "Participants (events), Val: 205 (116)",
        "Number of candidate parameters: 8",
        "Number of predictors in the final model: 4",
        "Events per candidate parameter (EPP): 13",
    ]
    assert "Mean age (SD), Val: 48.3 (9.9)" in found["Klein 2018"]["Baseline characteristics"]
    assert found["Klein 2018"]["Timing"] == "Prediction horizon: 2 years\nLength of follow-up: 2 years"
    assert found["Klein 2018"]["Notes"] == ""
    assert "Funding: Not reported" in found["Klein 2018"]["Study details"]
    published = {
        "Backs-Dermott 2010": ("49 (29)", "Not applicable"),
        "Berlanga 1999": ("42 (18)", "Unclear"),
        "Johansson 2015": ("51 (31)", "7.75"),
        "Judd 2016": ("188 (58)", "4.29"),
        "Pintor 2009": ("43 (18)", "Unclear"),
        "Ruhe 2019": ("64 (35)", "Unclear"),
        "Van Loo 2015": ("194 (45)", "Unclear"),
        "Van Loo 2018": ("653", "Unclear"),
        "Van Loo 2020": ("External, NESDA: 1925 (Unclear); Internal test, VATSPSUD: 2301 (Unclear)", "Not applicable"),
        "Wang 2014": ("1518 (362)", "Unclear"),
    }
    for study, (sample, epp) in published.items():
        assert f": {sample}" in found[study]["Sample size"]
        assert f"(EPP): {epp}" in found[study]["Sample size"]


def test_the_summaries_have_a_row_for_each_model_and_study(table):
    models, studies = (
        {row["Study"]: row for row in records(table(name))} for name in ("model-summary", "study-summary")
    )
    assert len(models) == len(studies) == 11
    assert (models["Judd 2016"]["Participants"], models["Judd 2016"]["Events"]) == (188, 58)
    assert models["Klein 2018"]["Events"] == "Dev: 104\nVal: 116"
    assert models["Klein 2018"]["Events per candidate parameter (EPP)"] == 13
    assert (studies["Van Loo 2020"]["Model"], studies["Johansson 2015"]["Country"]) == ("Van Loo 2018 model", "Sweden")


def test_two_studies_models_of_one_name_do_not_share_their_predictors():
    age = {"predictor": "Age", "predictor_status": "final"}
    first = agreed.study("A 2020", evaluation(model="Nomogram", model_id=1, charms=extracted()))
    second = agreed.study("B 2021", evaluation(model="Nomogram", model_id=2, charms=extracted(age)))
    found = performance.table(agreed.review(first, second))
    assert [row[PREDICTORS] for row in records(found)] == ["", "• Age"]
    assert not [note for note in found.notes if "another study" in note.text]
