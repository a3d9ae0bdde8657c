import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.values import Source, State, Value
from synthesis.calculator.coding import unread_coding
from synthesis.calculator.reading import read_equation
from tests.writeup.agreed import extracted

NOT_REPORTED = Value(State.NOT_REPORTED)
LOGISTIC = {"method": "logistic", "intercept": "-2"}
COX = {"method": "cox", "baseline_survival": "0.9", "baseline_survival_time": "2 years"}


def row(name, effect, scale="coefficient", status="final", **more):
    cells = {"predictor": name, "predictor_status": status, "effect": effect, "effect_scale": scale}
    cells |= {f"predictor_{key}": value for key, value in more.items()}
    return {key: value for key, value in cells.items() if value is not None}


AGE = row("Age", "0.3", unit="years", centre="50", divisor="10")
FORMER = row("Smoking", "0.2", level="Former", reference="Never")
CURRENT = row("smoking", "0.9", level="Current")
DAMP = row("Damp", "0.5", level="Yes", reference="No")


def predict(rows, answers, **inputs):
    reading = read_equation(extracted(*rows, **answers))
    assert reading.gaps == []
    return reading.equation.predict(
        {key: each if isinstance(each, str) else Decimal(each) for key, each in inputs.items()}
    )


def test_a_logistic_model_centres_divides_and_chooses_a_level():
    rows = [
        AGE,
        row("Smoking", "1", "odds_ratio", level="never"),
        FORMER,
        CURRENT,
        row("Sex", None, status="candidate"),
    ]
    result = predict(rows, LOGISTIC, Age=70, Smoking="Current")
    assert [(each.name, each.working, each.value) for each in result.contributions] == [
        ("Age", "0.3 × (70 − 50) ÷ 10", pytest.approx(0.6)),
        ("Smoking", "0.9 × 1", 0.9),
    ]
    assert result.value == pytest.approx(1 / (1 + math.exp(0.5)))


def test_a_cox_model_raises_its_baseline_survival_to_the_hazard_ratio():
    rows = [row("Damp", "2", "hazard_ratio", level="Yes", reference="No")]
    assert predict(rows, COX, Damp="Yes").value == pytest.approx(1 - 0.9**2)
    assert predict(rows, COX, Damp="No").value == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("term", "smoking", "expected"),
    [
        (row("Age", "0.1", partner="Damp"), "Never", 0.2),
        (row("Age", "0.1", partner="Age"), "Never", 0.4),
        (row("Age", "0.1", partner="Smoking", level="current"), "Current", 0.2),
        (row("Age", "0.1", partner="Smoking", level="Age × Current"), "Former", 0),
        (row("Smoking", "0.1", partner="Damp", level="Former x Yes"), "Former", 0.1),
    ],
)
def test_an_interaction_multiplies_predictors_as_their_own_rows_code_them(term, smoking, expected):
    result = predict([AGE, FORMER, CURRENT, DAMP, term], LOGISTIC, Age=70, Smoking=smoking, Damp="Yes")
    assert result.contributions[-1].value == pytest.approx(expected)


@given(st.integers(-(10**12), 10**12), st.sampled_from([LOGISTIC, COX]))
def test_a_risk_lies_from_0_to_1_and_rises_with_a_positive_weight(age, model):
    assert 0 <= predict([AGE], model, Age=age).value <= predict([AGE], model, Age=age + 10).value + 1e-15 <= 1 + 1e-15


def test_a_sum_too_large_to_hold_is_refused():
    rows = [row("Age", "1", divisor="1e-99"), row("Age", "1", partner="Age")]
    with pytest.raises(OverflowError, match="too large"):
        predict(rows, LOGISTIC, Age=10**99)


@pytest.mark.parametrize(
    ("rows", "answers", "gap"),
    [
        ([AGE], {"method": "machine_learning"}, "method is “Machine learning”"),
        ([AGE], {"intercept": "1"}, "method is not extracted"),
        ([AGE], LOGISTIC | {"intercept": NOT_REPORTED}, "The intercept is not reported."),
        ([AGE], LOGISTIC | {"outcome_type": "time_to_event"}, "does not fit"),
        ([AGE], {"method": "cox"}, "The baseline survival is not extracted."),
        ([AGE], COX | {"baseline_survival": "90"}, "below 1"),
        ([AGE], COX | {"baseline_survival_time": NOT_REPORTED}, "time of the baseline survival"),
        ([AGE], COX | {"intercept": "1"}, "a Cox model has none"),
        ([AGE], LOGISTIC | {"final_predictors": "3"}, "has 3 predictors"),
        ([AGE], LOGISTIC | {"continuous_handling": "non_linear"}, "non-linear"),
        ([AGE], LOGISTIC | {"usable": "no"}, "not usable"),
        ([], LOGISTIC, "No predictor"),
        ([AGE | {"effect": NOT_REPORTED}], LOGISTIC, "Age: its weight is not reported."),
        ([AGE | {"effect_scale": "points"}], LOGISTIC, "in points"),
        ([AGE | {"effect_scale": "hazard_ratio"}], LOGISTIC, "hazard ratio scale"),
        ([AGE | {"effect_scale": "odds_ratio", "effect": "0"}], LOGISTIC, "above 0"),
        ([AGE | {"predictor_centre": NOT_REPORTED}], LOGISTIC, "“Centred on” is not reported"),
        ([AGE | {"predictor_divisor": "0"}], LOGISTIC, "divided by 0"),
        ([AGE | {"predictor_unit": "log years"}], LOGISTIC, "in words"),
        ([AGE, AGE], LOGISTIC, "two rows"),
        ([AGE, row("Sex", None, status=Value(State.UNCLEAR))], LOGISTIC, "final model is unclear"),
        ([row("Sex", "1")], LOGISTIC, "unit or coding is not extracted"),
        ([CURRENT], LOGISTIC, "reference for its levels"),
        ([FORMER, CURRENT | {"predictor_reference": "Former"}], LOGISTIC, "different references"),
        ([FORMER, row("Smoking", "1", level="Never")], LOGISTIC, "yet it has a weight"),
        ([AGE, row("Age", "1", partner="Sex")], LOGISTIC, "Sex has no row of its own"),
        ([AGE, FORMER, CURRENT, row("Age", "1", partner="Smoking")], LOGISTIC, "single out"),
        ([AGE, DAMP, row("Age", "1", partner="Damp", level="No")], LOGISTIC, "single out"),
        ([AGE, DAMP, row("Age", "1", partner="Damp", divisor="5")], LOGISTIC, "either predictor"),
        ([AGE, DAMP, row("Age", "1", partner="Damp"), row("Damp", "1", partner="Age")], LOGISTIC, "same interaction"),
    ],
)
def test_an_incomplete_equation_names_what_is_missing(rows, answers, gap):
    reading = read_equation(extracted(*rows, **answers))
    assert reading.equation is None
    assert gap in " ".join(reading.gaps)


def test_authors_can_supply_what_the_paper_lacks():
    supplied = Value(State.GIVEN, "-2", source=Source.AUTHORS)
    assert predict([AGE], LOGISTIC | {"usable": "no", "intercept": supplied}, Age=50).linear_predictor == -2


def test_an_item_that_is_not_agreed_stops_it_and_one_under_correction_is_a_caution():
    part = extracted(AGE, **LOGISTIC)
    part.reopened.add("intercept")
    assert read_equation(part).cautions == ["Under correction: Intercept."]
    part.waiting.add("predictor_centre")
    assert read_equation(part).gaps == ["Not agreed yet: Centred on."]


@pytest.mark.parametrize(
    "words",
    ["kg/m²", "kg/m^2", "mL/min/1.73 m2", "×10^9/L", "10⁹/L", "0/1", "1 = yes, 0 = no", "per year", "per 1 mmHg",
     "Histology", "International normalised ratio", "PHQ-9", "0-27"],
)  # fmt: skip
def test_a_plain_unit_is_not_taken_for_a_transformation(words):
    assert not list(unread_coding(words, centre=None, divisor=None))


@pytest.mark.parametrize(
    "words",
    ["ln(CRP)", "log10", "Age²", "age^-2", "Age'", "square root", "restricted cubic spline", "1/creatinine", "z-score",
     "per SD", "per 10 years", "age/10", "mean-centred", "Age × Sex", "per doubling", "age - 50", "years over 40"],
)  # fmt: skip
def test_coding_that_is_only_in_words_is_noticed(words):
    assert list(unread_coding(words, centre=None, divisor=None))


def test_a_step_in_words_must_equal_the_divisor():
    assert not list(unread_coding("per 10 years", centre=None, divisor=Decimal(10)))
    assert list(unread_coding("per 10 years", centre=None, divisor=Decimal(5)))


def test_the_hospital_model_needs_its_scaling_and_then_weights_each_standardised_score(shared):
    """The paper prints no worked example, but it defines a contribution as weight × standardised score."""
    paper = (shared / "papers" / "hospital-prognosis-model-study.txt").read_text(encoding="utf-8")
    (_, intercept), *table = (
        line.split("\t") for line in paper.split("Variable\tB\n")[1].split("\n\n")[0].splitlines()
    )
    model = {"method": "linear", "intercept": intercept, "final_predictors": "14"}
    printed = [row(name, weight, unit="standardised") for name, weight in table]
    assert len(read_equation(extracted(*printed, **model)).gaps) == 2 * 14

    scaled = [each | {"predictor_centre": "10", "predictor_divisor": "4"} for each in printed]  # Invented.
    at_the_mean = {name: 10 for name, _ in table}
    assert predict(scaled, model, **at_the_mean).value == 11.99
    result = predict(scaled, model, **at_the_mean | {table[0][0]: 18, table[6][0]: 14})
    assert [each.value for each in result.contributions if each.value] == [2 * 1.82, -0.44]
    assert result.value == pytest.approx(15.19)
