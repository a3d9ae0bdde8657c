import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probast.sample_size import cox_snell_from_c, cox_snell_from_nagelkerke, max_cox_snell, minimum_size


def test_sizes_equal_those_of_pmsampsize(shared):
    case = shared / "data" / "statistics" / "samplesize_binary"
    rows = csv.DictReader(case.with_suffix(".csv").read_text().splitlines())
    for row, r in zip(rows, json.loads(case.with_suffix(".json").read_text())["scenarios"], strict=True):
        parameters, risk, shrinkage = (
            int(row["n_parameters"]),
            float(row["outcome_prevalence"]),
            float(row["target_shrinkage"]),
        )
        assert max_cox_snell(risk) == pytest.approx(r["max_cox_snell_r2"])
        size = minimum_size(parameters, risk, r["cox_snell_r2_used"], shrinkage)
        assert (list(size), size.participants) == (r["n_by_criterion"], r["sample_size"])
        if row["nagelkerke_r2"]:
            assert cox_snell_from_nagelkerke(float(row["nagelkerke_r2"]), risk) == r["cox_snell_r2_used"]
        if row["c_statistic"]:
            size = minimum_size(parameters, risk, cox_snell_from_c(float(row["c_statistic"]), risk), shrinkage)
            assert size.participants == pytest.approx(r["sample_size"], rel=0.03)


@given(st.floats(0.55, 0.94), st.floats(0.01, 0.99))
def test_a_higher_c_statistic_implies_a_higher_r2_within_its_limits(c, risk):
    assert 0 < cox_snell_from_c(c, risk) < cox_snell_from_c(c + 0.05, risk) < max_cox_snell(risk)


@pytest.mark.parametrize("r2", [0, -0.1, 0.8])
def test_an_impossible_r2_is_refused(r2):
    with pytest.raises(ValueError, match="above 0 and below"):
        minimum_size(5, 0.5, r2)
