import csv

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from consensus.agreed_types import AgreedPart
from probast.appraisal import Appraisal
from probast.definition import PROBAST
from probast.probast_ai import PROBAST_AI
from probast.quadas2 import QUADAS2
from probast.tools import BIAS, QUALITY, TOOLS
from tests.probast.test_tools import ACCURACY, OWN, tailored
from tests.writeup.agreed import ALL_LOW, DEV, VAL, evaluation, review, study, values
from tests.writeup.test_charts import words
from tests.writeup.test_risk_of_bias import grid, notes
from writeup import rating_shares, traffic_light
from writeup.bias_text import assessed
from writeup.catalogue import EXPORTS
from writeup.naming import named_evaluations
from writeup.rating_exports import export_meant, probast_names
from writeup.rating_rows import for_robvis, in_words
from writeup.risk_of_bias import detailed, summary

AI, QUADAS = TOOLS[PROBAST_AI.key], TOOLS[QUADAS2.key]
GOOD = dict.fromkeys(["d1_quality", "d2_quality", "d3_quality", "d4_quality"], "low")


def rated(form, *evaluations):
    parts = [(kind, {form.key: AgreedPart(values(form, **ALL_LOW | answers))}) for kind, answers in evaluations]
    data = review(study("Ames 2020", *(evaluation(kind, **forms) for kind, forms in parts)))
    return replace(data, forms={form.key: form})


@pytest.fixture
def models():
    development = GOOD | {"d4_quality": "high", "performance_kinds": "internal", "q4_2_internal": "no"}
    return rated(PROBAST_AI, (DEV, development), (VAL, {"performance_kinds": "external"}))


@pytest.fixture
def tests():
    return rated(QUADAS2, (ACCURACY, {"d2_rob": "high", "q1_1": "unclear"}))


def test_a_development_is_rated_in_both_parts_and_a_validation_in_one(models):
    table = summary(models, AI)
    assert grid(table)[-3:-1] == [
        ["Overall concern about quality", "High", "Not applicable"],
        ["Overall assessment of risk of bias", "Low", "Low"],
    ]
    assert "missing" not in notes(table)
    assert [row[0] for row in for_robvis(models, "robvis-quality", QUALITY, AI).rows] == ["Ames 2020 (Dev)"]
    assert [row[0] for row in in_words(models, AI).rows] == ["Ames 2020 (Dev)", "Ames 2020 (Val)"]
    assert words(traffic_light.chart(models, AI)).count("n/a ") == 5


def test_a_kind_of_performance_that_is_not_reported_is_not_applicable_and_an_unanswered_one_is_empty(models):
    rows = [row[1:] for row in grid(detailed(models, AI)) if "large enough to evaluate" in row[0]]
    assert rows == [["Not applicable"] * 2, ["No", "Not applicable"], ["Not applicable", ""]]


def test_quadas_names_the_test_and_has_an_overall_column_only_where_robvis_needs_one(tests):
    assert grid(summary(tests, QUADAS))[1] == ["Index test", "Score"]
    assert "Overall" not in str(grid(detailed(tests, QUADAS))) + words(traffic_light.chart(tests, QUADAS))
    head, row = grid(for_robvis(tests, "robvis", BIAS, QUADAS))
    assert (head[-2], row) == ("Worst domain", ["Ames 2020", "Low", "High", "Low", "Low", "High", "1"])


def test_the_bars_show_a_tools_own_answers_and_blanks_only_if_there_are_some(tests):
    questions = rating_shares.of_questions(tests, QUADAS)
    assert [each.label for each in questions.answers] == ["Yes", "Unclear", "No", "Unanswered"]
    assert "blank" in words(rating_shares.chart(questions))
    assert "blank" not in words(rating_shares.chart(rating_shares.of_ratings(tests, QUADAS)))


def test_tables_have_a_teams_own_question_and_not_a_retired_one():
    data = rated(tailored(PROBAST, add=[OWN], retire={"q1_2"}), (DEV, {"own": "b", "q1_2": "no"}))
    rows = grid(detailed(data))
    assert [OWN.label, "No"] in rows
    assert not any(row[0].startswith("1.2") for row in rows)
    assert rating_shares.of_questions(data).rows[0].counts[DEV] == [0, 0, 0, 0, 1, 0]


def test_the_results_report_quality_and_give_quadas_no_overall_rating(models, tests):
    def text(data, form, kind):
        return " ".join(assessed(Appraisal(form), kind, "test", named_evaluations(data, form.key)))

    assert "Overall concern about quality was high in 1 of 1" in text(models, PROBAST_AI, DEV)
    assert "quality" not in text(models, PROBAST_AI, VAL)
    assert text(tests, QUADAS2, ACCURACY).startswith("We assessed 1 test. Risk of bias was high in 1 of 1")


@pytest.mark.parametrize(
    ("name", "forms", "meant"),
    [
        ("risk-of-bias", ["charms", "probast"], "risk-of-bias"),
        ("risk-of-bias", ["probast", "quadas2"], "risk-of-bias"),
        ("risk-of-bias-detailed", ["charms", "probast_ai"], "probast-ai-detailed"),
        ("traffic-light", ["quadas2"], "quadas2-traffic-light"),
        ("probast-detailed", ["quadas2"], "risk-of-bias-detailed"),
        ("probast-ai", ["quadas2"], "probast-ai"),
    ],
)
def test_a_general_name_means_the_reviews_only_tool(name, forms, meant):
    assert export_meant(name, EXPORTS | probast_names(EXPORTS), forms).name == meant


def test_the_command_gives_the_reviews_own_tool(cast, tmp_path):
    cast.review.form_keys = [QUADAS2.key]
    cast.review.save()
    call_command("export", cast.review.slug, "risk-of-bias", output=tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        assert ["Domain 4: Flow and timing"] in list(csv.reader(file))
