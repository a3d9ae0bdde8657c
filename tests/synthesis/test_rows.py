import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthesis.horizons import horizon_key
from synthesis.statistics.measures import Measure
from tests.synthesis.made_up import analysed, result, sample, studies, validation
from tests.writeup.agreed import DEV, evaluation, extracted


def rows_of(*rows, of=Measure.C_STATISTIC, **answers):
    return analysed(studies(validation(*rows, **answers)), measure=of).rows


@pytest.mark.parametrize("typed", ["24 months", "2-year", "Two years", " 2 YRS ", "at 2 y", "104 weeks", "730 days"])
def test_a_horizon_is_the_same_in_any_unit(typed):
    assert horizon_key(typed) == horizon_key("2 years")


@pytest.mark.parametrize("typed", ["2 months", "2", "1 to 2 years", "2 years after discharge", "2.5 years", "2 m"])
def test_other_horizons_differ(typed):
    assert horizon_key(typed) != horizon_key("2 years")


@settings(derandomize=True, max_examples=60)
@given(st.integers(1, 500), st.text(max_size=12))
def test_years_are_twelve_months_and_any_text_has_a_key(years, noise):
    assert horizon_key(f"{years} years") == horizon_key(f"{12 * years} months")
    assert horizon_key(f"{years}{noise}") == horizon_key(f" {years}{noise} ")


def test_a_result_takes_the_counts_of_its_own_role_and_subgroup():
    samples = [sample(900, 90, "combined"), sample(500, 50), sample(200, 20, subgroup="Women")]
    rows = rows_of(*samples, result("0.7"), result("0.8", subgroup="women "), result("0.6", sample="combined"))
    assert [(row.reported.n_participants, row.reported.n_events) for row in rows] == [(500, 50), (200, 20), (900, 90)]


def test_a_subgroup_never_borrows_the_whole_samples_counts():
    (row,) = rows_of(sample(), result("0.8", subgroup="Women"))
    assert row.reported.n_participants is None
    assert row.left_out
    assert row.value == 0.8


def test_a_validations_result_is_external_even_if_nobody_said_so():
    (row,) = rows_of(sample(), result("0.8", stage="", sample=""))
    assert "Newcombe" in row.estimate.derivation


def test_an_internal_result_with_two_possible_samples_takes_neither():
    samples = [sample(role="development"), sample(role="internal")]
    data = studies(evaluation(DEV, charms=extracted(*samples, result("0.8", stage="internal", sample=""))))
    assert analysed(data, stages=("internal",)).rows[0].reported.n_participants is None


def test_observed_and_expected_rows_make_one_ratio_for_each_horizon():
    counts = [("40", "observed_events", "24 months"), ("50", "expected_events", ""), ("90", "expected_events", "5 y")]
    rows = [result(value, measure, horizon=horizon) for value, measure, horizon in counts]
    two, five = rows_of(sample(), *rows, of=Measure.OE_RATIO)
    assert two.value == pytest.approx(0.8)
    assert five.reported.n_events is None
    assert five.left_out


def test_the_samples_events_are_the_observed_ones():
    (row,) = rows_of(sample(500, 100), result("0.25", "expected_risk"), of=Measure.OE_RATIO)
    assert row.value == pytest.approx(0.8)


def test_an_observed_risk_beats_a_raw_count_when_follow_up_is_censored():
    risks = [result("0.25", "expected_risk"), result("0.3", "observed_risk")]
    (row,) = rows_of(sample(500, 100), *risks, of=Measure.OE_RATIO, outcome_type="time_to_event")
    assert row.value == pytest.approx(1.2)


def test_two_different_expected_counts_for_the_same_people_are_not_guessed_between():
    counts = [result("50", "expected_events"), result("60", "expected_events", horizon="24 months")]
    (row,) = rows_of(sample(), *counts, of=Measure.OE_RATIO)
    assert "Two rows give “Expected events”" in row.left_out


def test_accuracy_has_a_binomial_standard_error_and_a_flag():
    (row,) = analysed(studies(validation(sample(400), result("0.8", "accuracy"))), accuracy_stands_in=True).rows
    assert row.estimate.se == pytest.approx((400 * 0.8 * 0.2) ** -0.5)
    assert row.flags == ("accuracy stands in for C",)


@pytest.mark.parametrize("horizon", ["", "1 year", "5 years"])
def test_the_samples_events_never_replace_an_observed_risk(horizon):
    risks = [result("0.1", code, horizon="1 year") for code in ("observed_risk", "expected_risk")]
    (row,) = rows_of(sample(1000, 300), *risks, of=Measure.OE_RATIO, horizon=horizon, outcome_type="binary")
    assert row.value == pytest.approx(1)


def test_events_of_no_known_horizon_make_no_ratio_at_a_named_one():
    (row,) = rows_of(sample(), result("0.1", "expected_risk", horizon="1 year"), of=Measure.OE_RATIO, horizon="")
    assert row.value is None


def test_a_c_statistic_at_another_horizon_takes_the_risk_observed_there():
    (row,) = rows_of(sample(1000, 300), result("0.7", horizon="1 y"), result("0.1", "observed_risk", horizon="1 y"))
    assert row.estimate.se == pytest.approx(rows_of(sample(1000, 100), result("0.7"))[0].estimate.se)


def test_a_ratio_with_events_and_participants_alone_is_plotted_but_left_out_as_in_metamisc():
    (row,) = rows_of(sample(1000, 100), result("1.2", "oe_ratio"), of=Measure.OE_RATIO)
    assert (row.value, row.estimate) == (1.2, None)
