import csv
import io

from msgspec.structs import replace

from consensus.agreed_types import AgreedPart
from consensus.values import BLANK, Source, State, Value, given
from exports.csv_writer import to_csv
from tests.writeup.agreed import DEV, VAL, evaluation, ratings, review, study
from writeup.risk_of_bias import detailed, summary


def grid(table):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"))))


def notes(table):
    return "\n".join(map(str, table.notes))


def marks(table):
    return [cell.marks for row in table.rows if isinstance(row, list) for cell in row[1:] if cell.marks]


def one(part, **options):
    return review(study("Ames 2020", evaluation(probast=part, **options)))


def test_the_summary_has_the_cochrane_layout():
    data = review(
        study("Ames 2020", evaluation(probast=ratings(d4_rob="high"))),
        study("Bell 2021", evaluation(probast=ratings()), evaluation(VAL, probast=ratings(d2_app="unclear"))),
    )
    assert grid(summary(data)) == [
        ["Study", "Ames 2020", "Bell 2021", "Bell 2021"],
        ["Type of study", "Dev", "Dev", "Val"],
        ["Domain 1: Participants", "", "", ""],
        ["Risk of bias", "Low", "Low", "Low"],
        ["Concern about applicability", "Low", "Low", "Low"],
        ["Domain 2: Predictors", "", "", ""],
        ["Risk of bias", "Low", "Low", "Low"],
        ["Concern about applicability", "Low", "Low", "Unclear"],
        ["Domain 3: Outcome", "", "", ""],
        ["Risk of bias", "Low", "Low", "Low"],
        ["Concern about applicability", "Low", "Low", "Low"],
        ["Domain 4: Analysis", "", "", ""],
        ["Risk of bias", "High", "Low", "Low"],
        ["Overall assessment of risk of bias", "High", "Low", "Low"],
        ["Overall concern for applicability", "Low", "Low", "Unclear"],
    ]


def test_the_detailed_table_tells_an_unanswered_question_from_one_that_does_not_apply():
    data = review(study("Ames 2020", *(evaluation(kind, probast=ratings(q1_1="probably_no")) for kind in (DEV, VAL))))
    rows = grid(detailed(data))
    starts = [row[0].split()[0] for row in rows]
    assert starts[2:9] == ["Domain", "A.", "1.1.", "1.2.", "Risk", "B.", "Concern"]
    assert starts[-13:] == ["Domain", *(f"4.{number}." for number in range(1, 10)), "Risk", "Overall", "Overall"]
    assert rows[starts.index("1.1.")][1:] == ["Probably no", "Probably no"]
    assert rows[starts.index("4.5.")][1:] == ["", "Not applicable"]


def test_a_model_row_appears_only_where_columns_would_be_ambiguous():
    validations = [evaluation(VAL, cohort=cohort, probast=ratings()) for cohort in ("North", "")]
    data = review(study("Ames 2020", evaluation(probast=ratings()), *validations))
    assert grid(summary(data))[2] == ["Model", "Score", "Score: North", "Score: sample 2"]


def test_a_column_names_its_model_when_its_twin_is_left_out():
    table = summary(review(study("Ames 2020", evaluation(model="Short"), evaluation(model="Long", probast=ratings()))))
    assert grid(table)[2] == ["Model", "Long"]
    assert "not agreed yet: Ames 2020 (Short, development)." in notes(table)


def test_an_override_is_marked_with_its_reason_until_it_is_outdated():
    override = {"overall_rob": replace(given("high"), basis="low|low|low|low"), "overall_rob_why": "Never validated"}
    table = summary(one(ratings(**override)))
    assert (grid(table)[-2][1], marks(table)) == ("High", ["*"])
    assert "Ames 2020 (Dev): Never validated" in notes(table)
    table = summary(one(ratings(**override, d1_rob="unclear")))
    assert (grid(table)[-2][1], marks(table)) == ("Unclear", [])


def test_inferred_cells_with_one_reason_share_a_note():
    inferred = Value(State.GIVEN, "low", note="Model-labelled.", source=Source.INFERRED)
    table = summary(review(*(study(label, evaluation(probast=ratings(d3_rob=inferred))) for label in ("A", "B"))))
    assert marks(table) == ["†", "†"]
    assert "† Inferred. Domain 3: Outcome, risk of bias in A (Dev); B (Dev): Model-labelled." in notes(table)


def test_a_rating_under_correction_is_flagged_in_words_with_the_overall_rating_that_rests_on_it():
    rows = grid(summary(one(replace(ratings(), reopened={"d1_rob"}))))
    assert [rows[3][1], rows[-2][1], rows[-1][1]] == ["Low (under correction)", "Low (under correction)", "Low"]


def test_a_disputed_evaluation_is_flagged_in_words():
    assert grid(summary(one(ratings(), disputed=True)))[1][1] == "Dev (disputed)"


def test_a_changed_hint_marks_its_question_or_else_its_domain():
    data = one(replace(ratings(q4_1="yes"), hint_changed={"q4_1"}))
    assert marks(summary(data)) == marks(detailed(data)) == ["‡"]
    assert "Domain 4: Analysis, risk of bias in Ames 2020" in notes(summary(data))
    assert "Question 4.1 in Ames 2020" in notes(detailed(data))


def test_the_notes_say_how_the_work_was_done_what_is_left_out_and_the_source():
    done = [study(label, evaluation(probast=ratings())) for label in "AB"]
    alone = study("C", evaluation(probast=ratings()), how="One reviewer")
    assert notes(summary(review(*done, alone, study("D"), source="A fictional paper."))).splitlines() == [
        "Left out, because PROBAST is not agreed yet: D.",
        "How PROBAST was completed. One reviewer (C). Two reviewers, independently (the other 2 studies).",
        "Source: A fictional paper.",
    ]


def test_two_studies_done_alike_are_both_and_three_are_all():
    done = [study(label, evaluation(probast=ratings())) for label in "ABC"]
    assert notes(summary(review(*done[:2]))).endswith("independently (both studies).")
    assert notes(summary(review(*done))).endswith("independently (all 3 studies).")


def test_a_note_names_each_evaluation_that_lacks_a_domain_judgement():
    data = review(
        study("A", evaluation(probast=AgreedPart())),
        study("B", evaluation(probast=ratings()), evaluation(VAL, probast=ratings(d2_app=BLANK))),
        study("C", evaluation(probast=replace(ratings(d4_rob=BLANK), waiting={"d4_rob"}))),
    )
    note = "Domain judgements are missing, so their cells are empty: A (Dev), 7 of 7; B (Val), 1 of 7."
    assert notes(summary(data)).splitlines()[0] == notes(detailed(data)).splitlines()[0] == note
