import csv
import json
from dataclasses import astuple

import pytest

from synthesis.statistics.bivariate import fit

CASES = ["auditc", "auditc_k3", "dementia", "feno_cutoffs", "scheidler_ct", "telomerase"]
COLUMNS = ["true_positives", "false_positives", "false_negatives", "true_negatives"]


def figures(result):
    (variance1, covariance), (_, variance2) = result.logits.covariance
    found = {
        "logit_sensitivity": result.logits.means[0],
        "logit_specificity": result.logits.means[1],
        "logit_sensitivity_se": variance1**0.5,
        "logit_specificity_se": variance2**0.5,
        "covariance_of_means": covariance,
        "tau2_sensitivity": result.sd_sensitivity**2,
        "tau2_specificity": result.sd_specificity**2,
        "correlation": result.correlation,
        "log_likelihood": result.log_likelihood,
    }
    for name in ("sensitivity", "specificity", "diagnostic_odds_ratio"):
        found[name], *found[f"{name}_ci"] = astuple(getattr(result, name))
    return found


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("block", "nodes"), [("laplace", 1), ("adaptive_quadrature", 21)])
def test_the_fit_matches_r(shared, case, block, nodes):
    path = shared / "data" / "statistics" / f"dta_{case}.csv"
    rows = list(csv.DictReader(path.read_text().splitlines()))
    for reference in json.loads(path.with_suffix(".json").read_text())["fits"]:
        chosen = [row for row in rows if "cutoff" not in row or float(row["cutoff"]) == reference["cutoff"]]
        result = fit([[int(row[column]) for column in COLUMNS] for row in chosen], nodes=nodes)
        found, expected, tolerance = figures(result), reference[block], 1e-4 if nodes == 1 else 1e-3
        if reference["on_boundary"] and nodes == 1:
            # There lme4's own intervals treat the variances as known.
            found = {name: value for name, value in found.items() if not name.endswith("_ci")}
            expected |= expected["full_hessian"]
        elif reference["on_boundary"]:
            tolerance = 1e-2
            del found["log_likelihood"]
        assert (result.studies, result.on_boundary) == (reference["k"], reference["on_boundary"])
        for name, value in found.items():
            assert value == pytest.approx(expected[name], rel=tolerance, abs=tolerance), name
