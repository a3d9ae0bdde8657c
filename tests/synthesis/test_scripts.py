import csv
import io
import json
import os
import shutil
import subprocess
from functools import cache
from math import nan

import pytest
from django.core.management import call_command

from exports.csv_writer import to_csv
from synthesis.scripts import input_table, r_script
from synthesis.statistics.measures import Measure, Method
from tests.synthesis.made_up import analysed, plain, result, sample, studies, validation
from tests.synthesis.varied import MODERATORS, varied

AWKWARD = (
    validation(sample(), result("0.7", "accuracy")),
    validation(result("0.93", lower="0.8", upper="1.0")),
    validation(result("0.81")),
)
NONE_SEEN = validation(sample(40, 0), result("1.5", "expected_events"), result("12", "observed_risk"))
CASES = {
    "c": lambda: analysed(
        varied(12, Measure.C_STATISTIC, *AWKWARD), moderators=MODERATORS, least_in_group=3, accuracy_stands_in=True
    ),
    "oe": lambda: analysed(varied(4, Measure.OE_RATIO, NONE_SEEN), measure=Measure.OE_RATIO),
    "slope": lambda: analysed(varied(2, Measure.SLOPE), measure=Measure.SLOPE),
    "wald": lambda: analysed(
        varied(10, Measure.CALIBRATION_IN_THE_LARGE),
        measure=Measure.CALIBRATION_IN_THE_LARGE,
        method=Method.WALD,
        moderators=MODERATORS,
        least_in_group=1,
    ),
    "identical": lambda: analysed(studies(*(plain("0.7") for _ in range(4)))),
}


@cache
def has_metafor():
    asking = ["Rscript", "-e", 'quit(status = !nzchar(system.file(package = "metafor")))']
    return bool(shutil.which("Rscript")) and subprocess.run(asking, check=False).returncode == 0


@pytest.fixture(scope="module")
def from_r(tmp_path_factory):
    """Every script is run in one process, since loading metafor is most of the time."""
    if not has_metafor():
        pytest.skip("R with metafor is not installed.")
    folder = tmp_path_factory.mktemp("scripts")
    found = {name: case() for name, case in CASES.items()} | {"one": analysed(varied(1)), "none": analysed(varied(0))}
    for number, (name, each) in enumerate(found.items()):
        (folder / f"{name}.r").write_text(r_script(each, number))
        (folder / f"review-analysis-{number}-input.csv").write_bytes(to_csv(input_table(each)))
    (folder / "all.R").write_text(
        'for (script in Sys.glob("*.r")) {\n  source(script)\n  if (is.data.frame(results)) results <- results[-1]\n'
        '  write.csv(unlist(results), paste0(script, ".out"))\n}\n'
    )
    run = subprocess.run(["Rscript", "all.R"], cwd=folder, capture_output=True, env=os.environ | {"LC_ALL": "C"})
    assert run.returncode == 0, run.stderr.decode()

    def read(name):
        rows = list(csv.reader((folder / f"{name}.r.out").read_text(errors="replace").splitlines()))[1:]
        return found[name], {key: nan if value == "NA" else float(value) for key, value in rows}

    return read


def starting(figures, prefix):
    return [value for key, value in figures.items() if key.startswith(prefix)]


def as_r_gives(pooled):
    return [pooled.k, pooled.estimate, *pooled.ci, *(pooled.prediction or [nan, nan]), pooled.tau2, pooled.i2]


def by_column(summaries):
    return [each for column in zip(*map(as_r_gives, summaries), strict=True) for each in column]


def near(values):
    return pytest.approx(values, rel=1e-6, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("name", CASES)
def test_the_script_reproduces_the_pooling_and_leave_one_out(from_r, name):
    found, figures = from_r(name)
    assert starting(figures, "pooled.") == near(as_r_gives(found.pooled))
    assert starting(figures, "leave_one_out") == near(by_column(each for _, each in found.leave_one_out))


@pytest.mark.parametrize("name", ["c", "wald"])
def test_the_script_reproduces_subgroups_regressions_and_the_funnel_test(from_r, name):
    found, figures = from_r(name)
    assert starting(figures, "low_risk_of_bias") == near(as_r_gives(found.low_risk.pooled))
    assert starting(figures, "egger") == near([found.funnel.test.statistic, found.funnel.test.p])
    for place, each in enumerate(found.explained, 1):
        own = {key.rsplit("_", 1)[1]: value for key, value in figures.items() if key.startswith(f"by{place}_")}
        fit = each.regression
        assert starting(own, "regression.test") == near([fit.omnibus.statistic, fit.omnibus.p, fit.tau2])
        estimates = starting(own, "regression.coefficients.estimate")
        assert sorted(estimates) == near(sorted(term.estimate for term in fit.coefficients))
        if groups := each.subgroups:
            in_order = sorted((group for group in groups.groups if group.pooled), key=lambda group: group.members)
            assert starting(own, "subgroups.groups") == near(by_column(group.pooled for group in in_order))
            assert starting(own, "subgroups.between") == near([groups.between.statistic, groups.between.p])


def test_with_too_little_the_script_pools_nothing(from_r):
    found, figures = from_r("one")
    assert list(figures.values()) == near([found.used[0].estimate.value, *found.used[0].estimate.ci])


def test_nothing_that_was_typed_is_in_the_script_or_a_formula_in_the_input():
    found = CASES["c"]()
    assert r_script(found, 1).isascii()
    assert "Zeta" not in r_script(found, 1)
    assert b"\"'=Score" in to_csv(input_table(found))


@pytest.mark.parametrize("name", CASES)
def test_the_command_pool_gives_the_same_result_from_the_input(tmp_path, name):
    found, path, output = CASES[name](), tmp_path / "input.csv", io.StringIO()
    path.write_bytes(to_csv(input_table(found)))
    wald = found.spec.method is Method.WALD
    call_command("pool", str(path), measure=found.spec.measure.value, json=True, wald=wald, stdout=output)
    report = json.loads(output.getvalue())
    assert [report[key] for key in ("estimate", "ci_lower", "ci_upper")] == near(
        [found.pooled.estimate, *found.pooled.ci]
    )
