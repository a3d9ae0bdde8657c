"""Every block of R's results for the published and made-up cases."""

import csv
import json
from types import SimpleNamespace

import pytest

from synthesis.management.table import read_table
from synthesis.statistics.estimates import Estimate, Reported, derive
from synthesis.statistics.funnel import Variant, asymmetry
from synthesis.statistics.influence import leave_one_out
from synthesis.statistics.measures import Measure, Method
from synthesis.statistics.pooling import pool
from synthesis.statistics.regression import meta_regression, subgroups
from synthesis.statistics.results import NotEstimable

MEASURES = {"cstat": Measure.C_STATISTIC, "oe": Measure.OE_RATIO, "slope": Measure.SLOPE}
METHODS = {"wald": Method.WALD, "hartung_knapp": Method.HARTUNG_KNAPP}
FUNNELS = {
    "egger_classic": (Variant.EGGER,),
    "metamisc_default": (Variant.EGGER,),
    "egger_unweighted": (Variant.UNWEIGHTED,),
    "random_effects_wald": (Variant.RANDOM_EFFECTS, Method.WALD),
    "random_effects_hartung_knapp": (Variant.RANDOM_EFFECTS, Method.HARTUNG_KNAPP),
}


@pytest.fixture(scope="module")
def cases(shared):
    found = []
    for path in sorted((shared / "data/statistics").glob("*.csv")):
        if measure := next((MEASURES[word] for word in path.stem.split("_") if word in MEASURES), None):
            r = json.loads(path.with_suffix(".json").read_text())
            derived = [derive(measure, Reported(**each.figures)) for each in read_table(path, measure).studies]
            usable = [at for at, row in enumerate(r["per_study"]["rows"]) if row["usable"]]
            rows = list(csv.DictReader(path.read_text().splitlines()))
            case = SimpleNamespace(name=path.stem, measure=measure, r=r, derived=derived)
            case.estimates, case.rows = [derived[at] for at in usable], [rows[at] for at in usable]
            found.append(case)
    return found


def having(cases, block):
    chosen = [(case, case.r[block]) for case in cases if case.r.get(block)]
    assert chosen
    return chosen


def check(case, r, tolerance=1e-6, **ours):
    assert ours == pytest.approx({key: r[key] for key in ours}, rel=tolerance, abs=tolerance), case.name


def check_summary(case, r, ours):
    check(case, r, estimate=ours.y, tau2=ours.tau2, I2_percent=ours.i2, Q=ours.q)
    if ours.is_truncated:
        assert r["se"] < 1e-9 < ours.se
    else:
        lower, upper = map(case.measure.transform, ours.ci)
        check(case, r, se=ours.se, ci_lower=lower, ci_upper=upper)


def test_each_row_is_derived_as_metamisc_does_unless_a_rule_says_why_not(cases):
    for case, block in having(cases, "per_study"):
        for ours, r in zip(case.derived, block["rows"], strict=True):
            if r["usable"]:
                check(case, r, 1e-9, estimate=ours.y, se=ours.se)
            elif isinstance(ours, Estimate):
                assert ours.departs
                assert "Inf" in r["r_gave"]
                assert "pooled" not in case.r
            else:
                assert ours.reason


def test_pooling_matches_metafor(cases):
    for case, block in having(cases, "pooled"):
        for name in METHODS.keys() & block.keys():
            ours = pool(case.estimates, case.measure, METHODS[name])
            r = block["hartung_knapp_truncated" if ours.is_truncated else name]
            check_summary(case, block[name], ours)
            check(case, r, k=ours.k, se=ours.se, Q_p=ours.q_p)
            if ours.prediction:
                lower, upper = map(case.measure.transform, ours.prediction)
                check(case, r["prediction_metafor_riley"], lower=lower, upper=upper)


def test_weights_and_the_interval_of_tau2_match_metafor(cases):
    for case, r in having(cases, "tau2_q_profile_ci"):
        ours = pool(case.estimates, case.measure)
        check(case, r, **ours.tau2_ci._asdict())
        assert ours.weights == pytest.approx(case.r["weights_percent"]["values"], rel=1e-6)


def test_the_default_is_valmeta_unless_its_interval_has_no_width(cases):
    for case, r in having(cases, "valmeta"):
        ours = pool(case.estimates, case.measure)
        check(case, r, k=ours.k, estimate=ours.estimate, tau2=ours.tau2)
        assert ours.is_truncated == (r["ci_upper"] - r["ci_lower"] < 1e-9)
        assert (ours.prediction is None) == (r["prediction_lower"] is None)
        if not ours.is_truncated:
            check(case, r, ci_lower=ours.ci.lower, ci_upper=ours.ci.upper)
            if ours.prediction:
                check(case, r, prediction_lower=ours.prediction.lower, prediction_upper=ours.prediction.upper)


def test_leave_one_out_matches_metafor(cases):
    for case, block in having(cases, "leave_one_out"):
        for name, method in METHODS.items():
            for ours, r in zip(leave_one_out(case.estimates, case.measure, method), block[name]["rows"], strict=True):
                check_summary(case, r, ours)


def test_funnel_tests_match_metafor_and_metamisc(cases):
    for case, block in having(cases, "funnel_asymmetry"):
        for name, r in block.items():
            ours = asymmetry(case.estimates, *FUNNELS[name])
            assert not isinstance(ours, NotEstimable), case.name
            check(case, r, statistic=ours.test.statistic, p=ours.test.p, intercept=ours.intercept, slope=ours.slope)


def values(case, column):
    cells = [row[column] or None for row in case.rows]
    try:
        return [cell and float(cell) for cell in cells]
    except ValueError:
        return cells


def test_meta_regression_matches_metafor(cases):
    for case, block in having(cases, "meta_regression"):
        for formula, fits in block.items():
            for name, method in METHODS.items():
                moderators = {column: values(case, column) for column in formula.split("+")}
                ours, r = meta_regression(case.estimates, moderators, method), fits[name]
                check(case, r, k=ours.k, tau2=ours.tau2, I2_percent=ours.i2, R2_percent=ours.r2)
                check(case, r, Q=ours.q.statistic, Q_p=ours.q.p)
                check(case, r, omnibus_statistic=ours.omnibus.statistic, omnibus_p=ours.omnibus.p)
                assert list(ours.omnibus.df) == r["omnibus_df"]
                for each, term in zip(ours.coefficients, r["coefficients"], strict=True):
                    assert (each.moderator + each.level or "intrcpt") == term["term"]
                    check(case, term, estimate=each.estimate, se=each.se, ci_lower=each.ci[0], ci_upper=each.ci[1])
                    check(case, term, statistic=each.test.statistic, p=each.test.p)


def test_subgroups_match_metafor(cases):
    for case, block in having(cases, "subgroups"):
        for column, r in block.items():
            for name, method in METHODS.items():
                ours = subgroups(case.estimates, values(case, column), case.measure, method)
                check(case, r["between_groups"], Q=ours.between.statistic, df=ours.between.df[0], p=ours.between.p)
                assert [group.level for group in ours.groups] == list(r["levels"])
                for group in ours.groups:
                    check_summary(case, r["levels"][group.level][name], group.pooled)
