import pytest

from consensus.values import State, plain, rows_of
from intake.reading.book import read_book
from intake.reading.proposing import propose
from references.readers.reading import Unreadable
from tests.intake.reading.files import FORMS, answers, csv, only, read, workbook

RATED = {"d1_rob": "low", "d2_rob": "high", "d1_app": "unclear"}
ALDER = ("Alder 2019", "dev", "")


@pytest.mark.parametrize(
    "text",
    [
        "Study,D1_ROB,D2_ROB,D1_APP\nAlder 2019,L,H,U",
        "StudyID,RoB_D1,RoB_D2,App_D1\nAlder_2019,L,H,U",
        "study;rob1;rob2;app1\nAlder (2019);low;high;Uncertain",
        "First author,Year,RoB participants,RoB predictors,Applicability: participants\nAlder et al.,2019,Low,High,NI",
        "ID,Author,Year,Domain 1,Domain 2,Domain 1 applicability\n7,Alder,2019,Low risk,High risk,Unclear concern",
        "Table 2\n\n,Risk of bias,,Applicability\nStudy,P,Pr,P\nAlder 2019,L,H,U",
        "Study,Participants,,Predictors\n,ROB,Applicability,ROB\nAlder 2019,L,U,H",
        "Paper,Participants,Predictors,Participants\nAlder 2019,Low,High,Unclear\nTotal,1,1,1",
        ",Alder 2019\nDomain 1: Participants,\nRisk of bias,Low\nApplicability,Unclear\nPredictors,\nRisk of bias,High",
        "study,domain,judgement\nAlder 2019,D1,Low\nAlder 2019,D2,High\nAlder 2019,D1 applicability,Unclear",
        "Study,d1RiskOfBias,d2RiskOfBias,d1Applicability\nAlder 2019 [12],LOW,HIGH,UNCLEAR",
        "Study,D1 (ROB),Predictors (ROB),Participants (applicability)\nAlder 2019,L (+),H (-),Unclear (?)",
    ],
)
def test_the_same_ratings_are_read_however_they_are_laid_out(text):
    assert answers(read(csv(text))) == {ALDER: RATED}


@pytest.mark.parametrize(
    "header", ["1.2", "Q1.2", "SQ1_2", "X1.2", "D1Q2", "Were all inclusions and exclusion of participants apropriate?"]
)
def test_a_question_is_found_by_its_number_or_its_words(header):
    assert answers(read(csv(f"Study,{header}\nAlder 2019,Probably yes (PY)"))) == {ALDER: {"q1_2": "probably_yes"}}


def test_a_teams_own_question_is_listed_and_not_taken_for_its_parent():
    mapping = propose(csv("Study,4.8.1 Nested?,4.8,Colour\nAlder 2019,Y,N,teal"), FORMS)
    assert [column.header for _, column in mapping.unmapped] == ["4.8.1 Nested?", "Colour"]


def test_a_bare_judgement_belongs_to_the_questions_before_it():
    found = answers(read(csv("Name,1.1,Judgement,Concern,2.1,Judgement\nAlder 2019,Y,L,U,N,H")))
    assert found == {ALDER: RATED | {"q1_1": "yes", "q2_1": "no"}}


def test_comments_go_with_the_answers_before_them():
    text = "Study,1.1,Comment,D1 RoB,Comment,D2 RoB\nAlder 2019,Y,A trial,Low,Sound,High - unblinded"
    cells = plain(only(read(csv(text)), "probast"))
    assert (cells["q1_1"].note, cells["d1_rob_why"].text) == ("A trial", "Sound")
    assert (cells["d2_rob"].text, cells["d2_rob_why"].text) == ("high", "High - unblinded")


def test_merged_cells_serve_every_row_that_they_cover():
    text = "Study,Model,Type,D1,D2\nAlder 2019,Short,Derivation,Low,High\n,Long,External validation,,Low"
    assert answers(read(workbook(["A2:A3", "D2:D3"], Ratings=text))) == {
        ("Alder 2019", "dev", "Short"): {"d1_rob": "low", "d2_rob": "high"},
        ("Alder 2019", "val", "Long"): {"d1_rob": "low", "d2_rob": "low"},
    }


def test_sheets_join_by_study_and_model_in_any_order():
    parcel = read(
        workbook(
            Notes="Read me first",
            Data="Author,Year,Model,Sample size,AUC\nAlder,2019,Short,200,0.7\nAlder,2019,Long,300,0.8",
            Bias="Study,Model,D1,D2\nAlder et al. 2019,long,H,H\nAlder et al. 2019,short,L,L",
        )
    )
    found = {
        each.model.lower(): (
            plain(each.forms["probast"])["d1_rob"].text,
            [cells["sample_participants"].text for cells in rows_of(each.forms["charms"], "samples").values()],
        )
        for each in parcel.studies[0].evaluations
    }
    assert found == {"short": ("low", ["200"]), "long": ("high", ["300"])}


def test_a_sheets_name_can_say_which_kind_it_holds():
    book = workbook(Development="Study,D1,D2\nAlder 2019,L,L", Validation="Study,D1,D2\nAlder 2019,H,H")
    assert [key[1] for key in answers(read(book))] == ["dev", "val"]


def test_the_consensus_sheet_is_read_and_not_each_reviewers():
    book = workbook(Ana="Study,D1,D2\nAlder 2019,L,L", Consensus="Study,D1,D2\nAlder 2019,H,L")
    assert answers(read(book))[ALDER]["d1_rob"] == "high"


def test_a_study_alone_in_its_row_heads_the_models_below_or_is_named_as_left_out():
    parcel = read(csv("Study,Model,D1,D2\nAlder 2019,A,L,L\nBirch 2020,,,\n,B,H,H\nCedar 2021,,,"))
    assert list(answers(parcel)) == [("Alder 2019", "dev", "A"), ("Birch 2020", "dev", "B")]
    assert parcel.warnings[0].endswith("left out: Cedar 2021.")


def test_two_reviewers_rows_in_one_sheet_are_refused():
    with pytest.raises(Unreadable, match="both Ana and Ben"):
        read(csv("Study,Reviewer,D1,D2\nAlder 2019,Ana,L,L\nAlder 2019,Ben,H,L"))


def test_an_overall_rating_is_an_override_only_where_it_breaks_the_rule():
    parcel = read(csv("Study,D1,D2,D3,D4,Overall,Weight\nAlder 2019,L,L,L,H,Low,1\nBirch 2020,L,L,L,H,High,1"))
    alder, birch = answers(parcel).values()
    assert (alder["overall_rob"], alder["overall_rob_why"]) == ("low", "Imported as Low, though the domains give High.")
    assert "overall_rob" not in birch
    assert [warning[:10] for warning in parcel.warnings if "override" in warning] == ["Alder 2019"]


def test_extracted_text_that_fits_no_option_is_kept():
    text = """Study,Study design,Modelling method,Missing data,N,Events,C-statistic (95% CI),Predictors,Centres
    Alder 2019,RCT,Bayesian network,NR,"1,234",about 90,0.72 (0.69–0.76),Age; Sex,3"""
    part = only(read(csv(text)), "charms")
    cells = plain(part)
    assert (cells["data_source"].text, cells["missing_handling"].state) == ("trial", State.NOT_REPORTED)
    assert (cells["method"].text, cells["method"].note) == ("other", "Bayesian network")
    (sample,), (result,) = rows_of(part, "samples").values(), rows_of(part, "performance").values()
    assert (sample["sample_participants"].text, sample["sample_events"].note) == ("1234", "about 90")
    assert [value.text for value in result.values()] == ["c_statistic", "0.72", "0.69", "0.76"]
    assert [row["predictor"].text for row in rows_of(part, "predictors").values()] == ["Age", "Sex"]


def test_limits_in_columns_of_their_own_join_their_measure():
    part = only(read(csv("Study,AUC,AUC lower,AUC upper,Brier\nAlder 2019,0.7,0.6,0.8,0.1")), "charms")
    assert [[value.text for value in row.values()] for row in part.values()] == [
        ["c_statistic", "0.7", "0.6", "0.8"],
        ["brier", "0.1"],
    ]


def test_each_cut_off_is_a_row_of_one_index_test():
    text = "Study,Cut-off,TP,FP,FN,TN,Patient selection\nAlder 2019,10,9,8,7,60,Low\n,12,8,4,8,64,"
    parcel = read(csv(text))
    assert [row["tp"].text for row in only(parcel, "accuracy").values()] == ["9", "8"]
    assert answers(parcel, "quadas2") == {("Alder 2019", "acc", ""): {"d1_rob": "low"}}


def test_probast_ai_is_recognised_by_what_only_it_asks():
    parcel = read(csv("Study,1.3,2.4,D1 quality,D1 risk of bias,D4 risk of bias\nAlder 2019,Y,N,Low,High,High"))
    assert parcel.form_keys == ["probast_ai"]
    assert answers(parcel, "probast_ai")[ALDER].items() >= {"d1_quality": "low", "d4_rob": "high"}.items()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04cut", "damaged"),
        (b"Colour,Shape\nteal,round", "names the study"),
        (b"Study,Colour\nAlder 2019,teal", "no answers"),
        (b"Study,D1,D2,D3,D4,D5\nAlder 2019,Low,Low,Low,Low,Low", "no answers"),
        (b"Study,D1\n" + b"A 2019,L\n" * 5001, "limit is 5,000"),
        (b",".join([b"x"] * 1000) + b"\nx" * 600, "500,000 cells"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_imported_gets_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(read_book("file.csv", content))
