import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.agreement_statistics import Agreement, agreement, kappa

tables = st.dictionaries(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), st.integers(0, 10**5))


@pytest.mark.parametrize("weights", ["unweighted", "linear"])
def test_kappa_matches_psych_in_every_reference_case(shared, weights):
    paths = sorted((shared / "data/statistics").glob("kappa_*.json"))
    assert paths
    for path in paths:
        rows = csv.DictReader(path.with_suffix(".csv").read_text().splitlines())
        counts = {(int(row["rater_a_order"]), int(row["rater_b_order"])): int(row["count"]) for row in rows}
        found = kappa(counts, sorted({first for first, _ in counts}), linear=weights == "linear")
        values = [found.value, found.se, found.lower, found.upper] if found else [None] * 4
        expected = json.loads(path.read_text())["psych"][weights]
        names = ("kappa", "se", "ci_lower", "ci_upper")
        assert values == pytest.approx([expected[name] for name in names], abs=1e-9), path.name


def test_ac1_stays_high_where_lopsided_answers_sink_kappa():
    found = agreement({("no", "no"): 90, ("yes", "no"): 5, ("no", "yes"): 5}, ["yes", "no"])
    assert (found.count, found.percent) == (100, 90)
    assert found.kappa.value == pytest.approx((0.9 - 0.905) / (1 - 0.905))
    assert found.ac1 == pytest.approx((0.9 - 0.095) / (1 - 0.095))


def test_ac1_counts_a_category_that_nobody_used():
    assert agreement({("a", "b"): 1, ("b", "a"): 1}, "abc").ac1 == pytest.approx(-0.25 / 0.75)


def test_what_is_not_defined_is_none():
    assert agreement({}, "ab") == Agreement(0, None, None, None)
    assert agreement({("a", "a"): 3}, "ab") == Agreement(3, 100, None, 1)
    assert agreement({("a", "a"): 3}, "a") == Agreement(3, 100, None, None)


def test_an_answer_outside_the_categories_is_named():
    with pytest.raises(ValueError, match="categories: z"):
        agreement({("a", "z"): 1}, "ab")


@given(tables, st.booleans())
def test_kappa_lies_in_its_interval_whoever_is_the_first_rater(counts, linear):
    found = kappa(counts, "abc", linear=linear)
    swapped = kappa({(second, first): count for (first, second), count in counts.items()}, "abc", linear=linear)
    assert (found is None) == (swapped is None)
    if found:
        assert -1 <= found.lower <= found.value + 1e-9
        assert found.value - 1e-9 <= found.upper <= 1
        assert (found.value, found.se) == pytest.approx((swapped.value, swapped.se), abs=1e-7)
