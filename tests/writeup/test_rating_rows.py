from msgspec.structs import replace

from consensus.values import BLANK, Source, State, Value
from exports.csv_writer import to_csv
from probast.tools import APPLICABILITY, BIAS
from tests.writeup.agreed import VAL, evaluation, ratings, review, study
from tests.writeup.test_risk_of_bias import grid, notes, one
from writeup.rating_rows import for_robvis, in_symbols, in_words, with_rationales


def texts(table):
    return [[getattr(cell, "value", cell) for cell in row] for row in table.rows]


def test_a_row_has_risk_of_bias_then_applicability_then_both_overall_ratings():
    groups, names, row = grid(in_words(one(ratings(d4_rob="high", d2_app="unclear"))))
    assert groups == [*["Evaluation"] * 2, *["Risk of bias"] * 4, *["Applicability"] * 3, *["Overall"] * 2]
    domains = ["Participants", "Predictors", "Outcome"]
    assert names == ["Study", "Type", *domains, "Analysis", *domains, "Risk of bias", "Applicability"]
    assert row == ["Ames 2020", "Dev", "Low", "Low", "Low", "High", "Low", "Unclear", "Low", "High", "Unclear"]


def test_models_are_named_where_a_study_has_several():
    data = review(study("Ames 2020", *(evaluation(model=name, probast=ratings()) for name in "AB")))
    assert [row[:3] for row in texts(in_words(data))] == [["Ames 2020", "A", "Dev"], ["Ames 2020", "B", "Dev"]]


def test_symbols_have_a_key_and_leave_an_unanswered_rating_empty():
    table = in_symbols(one(ratings(d2_rob="unclear", d3_rob=BLANK, d4_rob="high")))
    assert texts(table)[0][2:6] == ["+", "?", "", "−"]
    assert "+ low, − high, ? unclear" in table.key


def test_a_symbol_keeps_its_flag_and_its_note():
    inferred = Value(State.GIVEN, "high", note="From the protocol.", source=Source.INFERRED)
    table = in_symbols(one(replace(ratings(d1_rob=inferred), reopened={"d1_rob"})))
    assert (table.rows[0][2].value, table.rows[0][2].marks) == ("− (under correction)", "†")
    assert "From the protocol." in notes(table)


def test_a_rationale_follows_its_rating_and_is_flagged_while_under_correction():
    part = ratings(d1_rob="high", d1_rob_why="Case-control.", d2_rob_why="Blind.")
    row = texts(with_rationales(one(replace(part, reopened={"d2_rob_why"}))))[0]
    assert row[2:5] == ["High: Case-control.", "Low: Blind. (under correction)", "Low"]


def test_robvis_gets_a_study_the_domains_an_overall_rating_and_a_weight():
    data = review(study("Ames 2020", evaluation(probast=ratings(d1_rob=BLANK, d2_rob="unclear", d4_rob="high"))))
    table = for_robvis(data, "robvis", BIAS)
    assert grid(table) == [
        ["Study", "Participants", "Predictors", "Outcome", "Analysis", "Overall", "Weight"],
        ["Ames 2020 (Dev)", "No information", "Unclear", "Low", "High", "High", "1"],
    ]
    assert to_csv(table).startswith("\ufeffStudy,".encode())  # R would misread a quote after the mark.


def test_robvis_rows_never_share_a_name():
    twins = (evaluation(VAL, cohort="North", probast=ratings()) for _ in range(2))
    rows = for_robvis(review(study("Ames 2020", *twins)), "robvis", APPLICABILITY).rows
    assert len({row[0] for row in rows}) == 2
