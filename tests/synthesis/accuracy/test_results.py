import csv
import json
import re
from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from consensus.agreed_types import AgreedPart
from exports.html_writer import to_html
from exports.svg_writer import to_svg
from extraction.accuracy import ACCURACY
from synthesis.accuracy import forest_plots, roc_plots, tables, wording
from synthesis.accuracy.results import Result
from synthesis.accuracy.spec import AccuracySpec, Exclusion
from tests.synthesis.accuracy.made import COUNTS, TEST, result_of, review_of, sample, table
from tests.writeup import agreed

REFERENCE = "item:accuracy:reference_type"


def sizes(groups):
    return {each.name: each.studies for each in groups}


def test_each_cutoff_of_the_feno_data_matches_r(shared):
    by_study = {}
    with (shared / "data/statistics/dta_feno_cutoffs.csv").open() as file:
        for row in csv.DictReader(file):
            counts = [row[f"{a}_{b}s"] for b in ("positive", "negative") for a in ("true", "false")]
            by_study.setdefault(row["study"], []).append(table(row["cutoff"], [*counts[:2], counts[3], counts[2]]))
    result = result_of(*(sample(*each) for each in by_study.values()))
    fits = json.loads((shared / "data/statistics/dta_feno_cutoffs.json").read_text())["fits"]
    for group, expected in zip(result.cutoffs, (each["adaptive_quadrature"] for each in fits), strict=True):
        assert group.point == pytest.approx((expected["sensitivity"], expected["specificity"]), abs=2e-3)
    assert "rest on different studies" in result.cautions[0]


def test_spellings_of_one_score_are_one_cutoff_and_above_is_not_guessed():
    typed = ["10", "≥10", ">= 10", "10.0", ">10", "9"]
    result = result_of(*(sample(table(*each)) for each in zip(typed, COUNTS, strict=True)))
    assert [*sizes(result.cutoffs).items()] == [("9", 1), ("10", 4), (">10", 1)]
    assert result.chosen.name == "10"
    assert any("not plain scores: “>10”" in each for each in result.cautions)


def test_a_whole_sample_is_never_counted_with_its_subgroups():
    whole = [sample(table("10", each), table("10", (5, 4, 2, 30), "Women")) for each in COUNTS[:3]]
    result = result_of(*whole, sample(table("10", COUNTS[3], "women ")), least_in_group=3)
    assert [each.counts for each in result.chosen.entries] == COUNTS[:3]
    (own,) = result.comparisons
    assert (sizes(own.groups), own.difference) == ({"Women": 4}, None)
    assert len(result.left_out) == 4


def test_every_table_that_is_left_out_has_its_reason():
    waiting = sample()
    waiting.forms.clear()
    result = result_of(
        sample(table("10", (4, None, 2, 9))),
        sample(table("10", (0, 0, 0, 0))),
        sample(table("10", COUNTS[0]), table("≥10", COUNTS[0])),
        sample(table("10", COUNTS[0]), table("≥10", COUNTS[1])),
        sample(),
        waiting,
    )
    expected = ["false positives", "are 0", "repeats", "different counts", "different counts", "No 2×2", "not agreed"]
    assert all(words in each.reason for words, each in zip(expected, result.left_out, strict=True))
    assert result.chosen.studies == 1


def test_low_risk_only_leaves_out_the_high_the_unclear_and_the_unrated():
    risks = ["low", "low", "low", "high", "unclear", None]
    samples = [sample(table("10", each), risk=risk) for each, risk in zip(COUNTS, risks, strict=True)]
    result = result_of(*samples, low_risk_only=True)
    assert [each.reason.split()[0] for each in result.left_out] == ["High", "Unclear", "Its"]
    assert result.chosen.point == result_of(*samples[:3]).chosen.point


def test_a_table_or_a_sample_is_left_out_by_hand_and_one_that_has_gone_is_still_listed():
    samples = [sample(table("10", each), table("12", each)) for each in COUNTS]
    keys = [str(samples[0].id), f"{samples[1].id}-r2", "0"]
    result = result_of(*samples, exclusions=tuple(Exclusion(key, "Wrong setting", "Gone 1999") for key in keys))
    assert sizes(result.cutoffs) == {"10": 5, "12": 4}
    assert [each.by_hand for each in result.left_out] == keys
    assert "Wrong setting" in wording.methods(result)[0]


def test_subgroups_by_an_item_are_pooled_only_from_the_minimum_and_name_the_unanswered():
    kinds = ["clinical"] * 3 + ["imaging"] * 2
    samples = [sample(table("10", each), reference_type=kind) for each, kind in zip(COUNTS, kinds, strict=False)]
    (found,) = result_of(
        *samples, sample(table("10", COUNTS[5])), moderators=(REFERENCE,), least_in_group=3
    ).comparisons
    assert {each.name: bool(each.fit) for each in found.groups} == {"Clinical diagnosis": True, "Imaging": False}
    assert [each.sample.label for each in found.unknown] == ["Fictional 2006"]
    assert found.difference.joint is None


def test_a_number_is_split_at_its_median_and_a_rating_by_its_level():
    data = review_of(*(sample(table("10", each), risk=["low", "high"][at % 2]) for at, each in enumerate(COUNTS)))
    for age, study in enumerate(data.studies, 40):
        study.forms["accuracy"] = AgreedPart(agreed.values(ACCURACY, age_mean=str(age)))
    spec = AccuracySpec(TEST, moderators=("item:accuracy:age_mean", "item:quadas2:d1_rob", "risk"), least_in_group=3)
    age, domain, overall = Result(data, spec).comparisons
    assert sizes(age.groups) == {"42 or less": 3, "Above 42": 3}
    assert sizes(domain.groups) == sizes(overall.groups) == {"High": 3, "Low": 3}
    assert age.difference.joint.df == 2


def test_with_too_few_studies_it_says_so_and_still_plots():
    result = result_of(*(sample(table("10", each)) for each in COUNTS[:2]))
    assert "too few studies to pool" in wording.headline(result)
    assert "0.80 (0.66 to 0.90)" in to_svg(forest_plots.paired_forest(result))
    assert len(roc_plots.roc_space(result).shapes) == 2


def test_predictive_values_follow_from_the_summary_by_bayes_rule():
    result = result_of(*(sample(table("10", each)) for each in COUNTS), prevalences=(Decimal("12.5"),))
    sensitivity, specificity = result.chosen.point
    ((name, positive, _, *counts),) = tables.of_predictive_values(result).rows
    assert (name, sum(counts), counts[0] + counts[2]) == ("12.5%", 1000, 125)
    assert positive.startswith(f"{sensitivity / (sensitivity + 7 * (1 - specificity)):.2f}")


def test_a_cutoff_an_item_or_a_test_that_has_gone_is_named():
    result = result_of(sample(table("10", COUNTS[0])), cutoff="8", moderators=("item:accuracy:gone",))
    assert ["cut-off 8" in result.cautions[0], "no longer have 1 item" in result.cautions[1]] == [True, True]
    assert "No included study" in result_of().cautions[0]


def test_two_samples_of_one_study_are_named_apart_and_count_as_one_study():
    data = review_of(sample(table("10", COUNTS[0]), cohort="North"))
    data.studies[0].evaluations.append(sample(table("10", COUNTS[1])))
    result = Result(data, AccuracySpec(TEST))
    assert [each.sample.label for each in result.chosen.entries] == [
        "Fictional 2001 (North)",
        "Fictional 2001 (sample 2)",
    ]
    assert (result.chosen.studies, "independent" in result.cautions[0]) == (1, True)


COUNT = st.sampled_from([0, 0, 1, 3, 20, 400, 400, 10**6, None])
TABLE = st.builds(table, st.sampled_from(["10", "10", "-2.5", "<b>", ""]), st.tuples(*[COUNT] * 4), st.just(""))


@seed(8)
@settings(max_examples=40, deadline=None)
@given(st.lists(st.lists(TABLE, max_size=3), max_size=7))
def test_any_tables_are_used_or_listed_and_give_outputs_without_nan(studies):
    result = result_of(*(sample(*each) for each in studies), least_to_pool=2, least_in_group=2, moderators=("risk",))
    assert len(result.rows.whole) + len(result.left_out) == sum(len(each) or 1 for each in studies)
    plots = [forest_plots.paired_forest, forest_plots.subgroup_forest, roc_plots.roc_space]
    plots += [roc_plots.roc_across_cutoffs, roc_plots.predictive_plot]
    shown = [tables.across_cutoffs, tables.of_studies, tables.of_predictive_values, tables.of_subgroups]
    markup = "".join([*(to_svg(each(result)) for each in plots), *(to_html(each(result)) for each in shown)])
    assert "<b>" not in markup
    assert not re.search(r"\b(nan|inf|None)\b", " ".join([markup, *wording.methods(result), *wording.results(result)]))
