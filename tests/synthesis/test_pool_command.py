import json
from io import StringIO

import pytest
import xlsxwriter
from django.core.management import CommandError, call_command

CLEAN = """study,c_statistic,c_ci_lower,c_ci_upper,n_participants,n_events
Alder,0.72,0.69,0.76,1200,80
Birch,0.81,0.75,0.86,640,51
Cedar,0.66,,,2450,130
"""
SAME = {
    "limits in one cell": 'study,c,CI,n,events\nAlder,0.72,"0.69, 0.76",1200,80\nBirch,0.81,0.75; 0.86,640,51\n'
    "Cedar,0.66,,2450,130\n",
    "semicolons": "Table 2\n\nStudy;C-statistic;Lower 95% CI;Upper 95% CI;N;Events\n"
    "Alder;0,72;0,69;0,76;1.200;80\nBirch;0,81;0,75;0,86;640;51\nCedar;0,66;NR;n/a;2 450;130\n",
    "as printed": "Author\tAUC (95% CI)\tSample size\tEvents (n)\n"
    "Alder\t0.72 (0.69–0.76)\t1,200\t80\nBirch\t0.81 [0.75 to 0.86]\t640\t51\nCedar\t0.66\t2,450\t130\nNR: unknown\n",
    "percentages": "study,AUC (%),95% CI (%),n,events\nAlder,72,69-76,1200,80\nBirch,81%,75-86,640,51\n"
    "Cedar,66,-,2450,130\nTotal,73,,4290,261\n",
    "beside a slope": "study,slope,SE,C,lower,upper,n,o\nAlder,1,0.1,0.72,0.69,0.76,1200,80\n"
    "Birch,1,0.1,0.81,0.75,0.86,640,51\nCedar,1,0.1,0.66,,,2450,130\n",
}


@pytest.fixture
def run(tmp_path):
    def run(text, *options, measure="c-statistic"):
        path, out = tmp_path / "table", StringIO()
        if text is not None:
            path.write_text(text, encoding="utf-8")
        call_command("pool", path, "--measure", measure, *options, stdout=out)
        return json.loads(out.getvalue(), parse_constant=pytest.fail) if "--json" in options else out.getvalue()

    return run


def figures(report):
    return [report[key] for key in ("k", "estimate", "ci_lower", "prediction_upper", "tau2", "i2")]


@pytest.mark.parametrize("name", SAME)
def test_a_table_as_people_save_it_gives_the_same_result(run, name):
    assert figures(run(SAME[name], "--json")) == figures(run(CLEAN, "--json"))


def test_a_workbook_gives_the_same_result(run, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table", {"strings_to_numbers": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, line in enumerate(["Fictional validations", *CLEAN.splitlines()]):
            sheet.write_row(number, 0, line.split(","))
    assert figures(run(None, "--json")) == figures(run(CLEAN, "--json"))


def test_the_table_shows_each_derivation_and_each_row_left_out(run):
    text = run(CLEAN + "Damson,1,,,40,9\n", "--wald")
    for words in ("From the 95% CI", "(Newcombe)", "Wald intervals", "Row 5, Damson: A C-statistic of 1"):
        assert words in text


def test_what_two_studies_cannot_give_is_null(run):
    report = run("study,slope (SE)\nAlder,0.9 (0.1)\nBirch,-0.2 (0.3)\nCedar,NA\n", "--json", measure="slope")
    assert (report["k"], report["prediction_lower"], report["rows"][1]["se"]) == (2, None, 0.3)
    assert report["left_out"] == [{"row": 4, "study": "Cedar", "reason": "No calibration slope is reported."}]


def test_an_se_that_may_belong_to_another_column_is_pointed_out(run):
    assert "“SE” was taken to describe" in run("study,c,Brier score,SE\nAlder,0.7,0.1,0.01\n")
    assert "was taken" not in run("study,Brier score,c,SE\nAlder,0.1,0.7,0.01\n")


def test_observed_and_expected_percentages_are_risks(run):
    report = run("study,Observed (%),Expected (%),N\nAlder,12,15,300\n", "--json", measure="oe-ratio")
    assert report["estimate"] == pytest.approx(0.8)


def test_a_repeated_row_is_pointed_out(run):
    assert "Row 5 repeats row 2" in run(CLEAN + CLEAN.splitlines()[1] + "\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("0.81", "good"), "Row 3, column “c_statistic”: “good” is not a number"),
        (CLEAN.replace("0.81", "81"), "Row 3, column “c_statistic”: “81” is above 1. If it is a percentage"),
        (CLEAN.replace("0.81", "81%"), "Row 3: The estimate is a percentage, and its SE or CI is not"),
        (CLEAN.replace("0.81", "0.81 (0.70-0.86)"), "disagrees"),
        (CLEAN.replace("0.81", "0,81"), "Row 3: It has 7 cells"),
        (CLEAN.replace(",51", ",8%"), "column “n_events”: “8%” is or has a percentage"),
        (CLEAN.replace("1200", "1.200"), "two ways"),
        ("study,auc,c index\nAlder,0.7,0.8\n", "mean the same"),
        ("study,slope\nAlder,0.7\n", "No column is headed c_statistic"),
        ("study,c\nAlder,0.7\n", "No row can be pooled"),
        ("study,c\n", "no rows"),
        ("study,AUC,Se,Sp\nAlder,0.7,0.81,0.6\n", "Is it a sensitivity"),
        ("study,c,SE (logit)\nAlder,0.7,0.2\n", "Columns not used: SE"),
        pytest.param("study,c\n" + "A,0.7\n" * 10_001, "limit of 10,000 rows", id="too long"),
        (None, "cannot be opened"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(run, text, cause):
    with pytest.raises(CommandError, match=cause):
        run(text)


def test_accuracy_is_fitted_once_for_each_cutoff(run):
    rows = ["Alder,40,9,10,80", "Birch,22,20,8,130", "Cedar,61,14,30,75", "Damson,NR,3,4,50"]
    [alone] = run("\n".join(["study,TP,FP,FN,TN", *rows]), "--json", measure="accuracy")
    text = "\n".join(["Cut-off,study,TP,FP,FN,TN", *(f"≥10,{row}" for row in rows), "9,Alder,45,20,5,69"])
    nine, ten = run(text, "--json", measure="accuracy")
    assert (nine["cutoff"], nine["sensitivity"], alone["cutoff"]) == (9, 0.9, None)
    assert ten == alone | {"cutoff": 10}
    assert ten["left_out"][0]["study"] == "Damson"
    assert "0.900 (" in run(text, measure="accuracy")
