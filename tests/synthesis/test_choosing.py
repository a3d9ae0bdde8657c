import zlib

from hypothesis import given, settings
from hypothesis import strategies as st

from consensus.values import RowId
from synthesis.choosing_suggested import suggestions
from synthesis.spec import Choice, Rule
from tests.synthesis.made_up import analysed, plain, result, sample, studies, validation
from tests.writeup.agreed import review, study
from writeup.analyses_performance_text import methods

SCORE = zlib.crc32(b"Score")
BY_SEX = [sample(subgroup="Men"), sample(subgroup="Women"), result("0.6", subgroup="Men")]
BY_SEX.append(result("0.8", subgroup="Women"))


def values(found):
    return [row.value for row in found.used]


def test_only_the_model_outcomes_and_horizon_asked_for_are_pooled():
    data = studies(
        plain("0.71"),
        plain("0.72", outcome_name="recurrence", horizon="24 months"),
        plain("0.73", model="Index"),
        plain("0.74", outcome_name="Death"),
        plain("0.75", horizon="5 years"),
    )
    found = analysed(data, model=SCORE, outcomes=("Relapse", "Recurrence"), horizons=("2 years",))
    assert values(found) == [0.71, 0.72]
    reasons = ["Another model: Index.", "Another outcome: Death.", "Another horizon: 5 years."]
    assert [row.left_out for row in found.others] == reasons


def test_a_result_with_no_horizon_is_shown_as_left_out_and_not_hidden():
    found = analysed(studies(plain("0.7", horizon="")), horizons=("2 years",))
    assert [row.left_out for row in found.rows] == ["Its horizon was not extracted."]


def test_a_whole_sample_keeps_its_subgroups_out():
    found = analysed(studies(validation(*BY_SEX, sample(), result("0.7"))))
    assert values(found) == [0.7]
    assert all("whole sample" in row.left_out for row in found.left_out)


def test_subgroups_stand_for_a_sample_with_no_result_of_its_own_with_a_warning():
    found = analysed(studies(validation(*BY_SEX)))
    assert values(found) == [0.6, 0.8]
    assert "only if nobody is in two" in found.warnings[0]


def test_a_result_without_a_standard_error_is_plotted_only_if_it_would_have_been_taken():
    lesser = validation(sample(), result("0.7"), result("0.9", subgroup="Men"))
    better = validation(*BY_SEX, result("0.5"))
    found = analysed(studies(lesser, better))
    assert [row.value for row in found.plotted] == [0.7, 0.6, 0.8, 0.5]
    assert values(found) == [0.7, 0.6, 0.8]


def test_of_two_horizons_an_evaluation_gives_the_one_that_others_have():
    both = validation(sample(), result("0.9"), result("0.6", horizon="24 months"), horizon="5 years")
    assert values(analysed(studies(both, plain("0.7")))) == [0.6, 0.7]


def test_the_best_model_is_taken_for_each_study_and_outcome():
    accuracy = validation(sample(), result("0.95", "accuracy"), model="C")
    first = study(
        "Alpha", plain("0.7", model="A"), plain("0.8", model="B"), accuracy, plain("0.6", outcome_name="Death")
    )
    second = study("Beta", validation(sample(), result("0.65", "accuracy")))
    found = analysed(review(first, second), rule=Rule.BEST, accuracy_stands_in=True)
    assert values(found) == [0.8, 0.6, 0.65]
    assert {row.left_out for row in found.left_out} == {"The best for this study and outcome is Alpha (B)."}
    assert [row.value for row in found.without_stand_ins.rows] == [0.8, 0.6]


def test_leaving_a_row_out_by_hand_lets_no_other_in():
    data = studies(validation(sample(), result("0.7"), *BY_SEX))
    found = analysed(data, choices=(Choice(analysed(data).used[0].key, False, "Children only"),))
    assert not found.used
    assert found.rows[0].left_out == "Left out by hand: Children only"


def test_a_subgroup_put_in_beside_its_whole_sample_is_warned_of():
    data = studies(validation(sample(), result("0.7"), *BY_SEX))
    found = analysed(data, choices=(Choice(analysed(data).left_out[0].key, True, "Asked for"),))
    assert "counts more than once" in found.warnings[0]


def test_by_hand_takes_only_what_was_chosen_from_any_model():
    data = studies(plain("0.7"), plain("0.8", model="Index"))
    choice = Choice(analysed(data).used[1].key, True, "The same equation")
    assert values(analysed(data, rule=Rule.BY_HAND, model=SCORE, choices=(choice,))) == [0.8]


def test_a_choice_follows_a_row_that_was_entered_again_and_is_named_once_it_is_gone():
    data = studies(plain("0.7"))
    (row,) = analysed(data).rows
    choices, part = (Choice(row.key, False, "Why", row.label),), data.studies[0].evaluations[0].forms["charms"].values
    part[RowId("performance", "new")] = part.pop(RowId("performance", "r2"))
    assert not analysed(data, choices=choices).used
    del part[RowId("performance", "new")]
    assert analysed(data, choices=choices).warnings[0].endswith("for this measure: Study 1.")


RESULTS = st.builds(
    result,
    st.sampled_from(["0.7", "0.9", "1", "0", "7", ""]),
    st.sampled_from(["c_statistic", "harrell_c", "accuracy"]),
    subgroup=st.sampled_from(["", "Men", "Women"]),
    horizon=st.sampled_from(["", "5 years"]),
    algorithm=st.sampled_from(["", "Forest"]),
    se=st.sampled_from(["", "0.02", "0"]),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(RESULTS, max_size=5), max_size=3), st.sampled_from(Rule), st.booleans())
def test_every_result_is_used_or_has_a_reason_and_nobody_counts_twice(groups, rule, stands_in):
    data = studies(*(validation(sample(), *rows) for rows in groups))
    found = analysed(data, rule=rule, accuracy_stands_in=stands_in)
    assert len(found.rows) + len(found.others) == sum(map(len, groups))
    assert all(bool(row.estimate) != bool(row.left_out) for row in (*found.rows, *found.others))
    assert not any("more than once" in each for each in found.warnings)


def test_a_model_validated_twice_is_suggested_first():
    first, *others = suggestions(studies(plain("0.7"), plain("0.8", horizon="24 months"), plain("0.6", model="Index")))
    assert (first.title, first.rows, first.spec.model) == ("C-statistic of Score: Relapse, 2 years", 2, SCORE)
    assert [each.rows for each in others] == [3]


def test_estimates_that_cannot_be_pooled_are_still_offered_as_a_plot():
    (only,) = suggestions(studies(validation(result("0.7"))))
    assert only.rows == 0


def test_the_best_model_brings_all_its_subgroups():
    assert values(analysed(studies(validation(*BY_SEX)), rule=Rule.BEST)) == [0.6, 0.8]


def test_a_whole_sample_at_another_horizon_beats_a_subgroup_at_the_usual_one():
    rows = [sample(), sample(100, 20, subgroup="Women"), result("0.7", horizon="5 y"), result("0.9", subgroup="Women")]
    assert values(analysed(studies(validation(*rows), plain("0.75")))) == [0.7, 0.75]


def test_a_lone_subgroup_is_warned_of():
    found = analysed(studies(validation(sample(subgroup="Men"), result("0.6", subgroup="Men"))))
    assert found.warnings[0].startswith("One subgroup stands for its whole evaluation")


def test_the_methods_say_that_a_higher_c_statistic_with_no_standard_error_is_passed_over():
    found = analysed(review(study("Alpha", validation(result("0.9"), model="A"), plain("0.6"))), rule=Rule.BEST)
    assert values(found) == [0.6]
    assert "Of those results that had a standard error, we kept the highest" in methods(found)[0]
