import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from consensus.values import RowId
from extraction import findings
from extraction.accuracy_checks import check, derive
from extraction.accuracy_facts import Proportion, two_by_twos
from tests.consensus.mixed import finding, tables


@given(st.integers(0, 500), st.integers(0, 500).filter(bool), st.booleans())
def test_an_interval_is_the_exact_binomial_one(some, others, swap):
    hits, total = others if swap else some, some + others
    assert Proportion(hits, total).interval() == pytest.approx(tuple(binomtest(hits, total).proportion_ci()), abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 27), st.booleans()), min_size=1), st.sets(st.integers(0, 27)), st.booleans())
def test_tables_counted_from_real_scores_always_pass(people, cutoffs, low_is_positive):
    def counted(cutoff):
        results = [((score >= cutoff) != low_is_positive, is_ill) for score, is_ill in people]
        return cutoff, *map(results.count, [(True, True), (True, False), (False, True), (False, False)])

    assert list(check(tables(*map(counted, cutoffs)), None)) == []


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(10, 0, 0, 0, 0)], "nobody in it"),
        ([(8, 9, 9, 1, 1), (9, 8, 8, 2, 2), (10, 7, 7, 4, 3)], "11 people with the condition, but cut-off 8 has 10"),
        ([(9, 8, 5, 2, 5), (10, 7, 6, 3, 4)], "opposite directions"),
        ([(10, 8, 5, 2, 5), ("≥10", 8, 5, 2, 5)], "same cut-off"),
    ],
)
def test_a_table_that_cannot_be_right_is_flagged(rows, cause):
    (problem,) = check(tables(*rows), None)
    assert cause in problem.message


def test_subgroups_may_differ_in_size_and_follow_the_whole_sample():
    part = tables((10, 4, 2, 1, 3, "Women"), (10, 8, 5, 2, 5), (9, 9, 6, 1, 4))
    assert list(check(part, None)) == []
    assert [(each.cutoff, each.subgroup) for each in two_by_twos(part)] == [("9", ""), ("10", ""), ("10", "Women")]


def test_only_what_the_counts_allow_is_worked_out():
    assert [each.text for each in derive(tables((10, 7, None, 1, 5)), None)] == ["Sensitivity 0.88 (7/8)"]


def test_an_interaction_compares_two_treatments():
    (problem,) = findings.check({RowId("findings", "a"): finding("Age", compared=("CBT", "cbt"))}, None)
    assert problem.item == "finding_other"
