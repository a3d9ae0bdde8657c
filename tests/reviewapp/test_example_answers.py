from decimal import Decimal

import pytest

from consensus.values import Source, State, Value, plain, rows_of
from extraction.charms import CHARMS
from reviewapp.examples.answers import read_part, read_toml
from studies.kinds import EvaluationKind


def test_toml_becomes_typed_answers_with_their_printed_digits(tmp_path):
    path = tmp_path / "answers.toml"
    path.write_text("""
        centres = { value = 3, source = "calculated", note = "Counted" }
        horizon = { state = "unclear" }
        internal_validation = ["bootstrap", "random_split"]
        [[performance]]
        measure_stage = "internal"
        rows = [{ measure = "c_statistic", measure_value = 0.710 }, { measure = "mse", measure_stage = "apparent" }]
    """)
    part = read_part(CHARMS, EvaluationKind.DEVELOPMENT, read_toml(path))
    assert plain(part) == {
        "centres": Value(State.GIVEN, "3", note="Counted", source=Source.CALCULATED),
        "horizon": Value(State.UNCLEAR),
        "internal_validation": Value(State.GIVEN, "random_split bootstrap"),
    }
    assert [[value.text for value in row.values()] for row in rows_of(part, "performance").values()] == [
        ["c_statistic", "internal", "0.710"],
        ["mse", "apparent"],
    ]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"centers": 3}, "does not ask centers"),
        ({"method": "cox"}, "does not ask method of a validation"),
        ({"country": "Spain"}, "does not ask country"),
        ({"outcome_type": "survival"}, "Its options are binary"),
        ({"missing_handling": ["other", "guessed"]}, "guessed"),
        ({"centres": Decimal("2.5")}, "centres is a count"),
        ({"centres": True}, "centres is a count"),
        ({"centres": {"value": 3, "state": "unclear"}}, "centres cannot be"),
        ({"centres": {"value": 3, "notes": "Counted"}}, "centres: .* unknown field `notes`"),
        ({"samples": [{"sample_role": {"state": "unclear"}}]}, "sample_role cannot be"),
        ({"predictors": [{"predictor": "Age", "effect": 1}]}, "does not ask effect"),
        ({"predictors": [{"predictor": "Age"}, {"predictor": "age"}]}, "same key: age"),
    ],
)
def test_an_answer_that_does_not_fit_the_form_is_an_error_that_names_it(answers, cause):
    with pytest.raises(ValueError, match=cause):
        read_part(CHARMS, EvaluationKind.VALIDATION, answers)


def test_different_rows_of_two_sheets_do_not_share_a_slot():
    first, second = (
        read_part(CHARMS, EvaluationKind.VALIDATION, {"predictors": [{"predictor": name}]}) for name in ("Age", "Sex")
    )
    assert first.keys().isdisjoint(second)
