import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.entry import Entry
from references.readers.files import read_file
from references.readers.reading import Reading
from screening.elsewhere import (
    NO_REASON,
    RAYYAN,
    Decision,
    Instructions,
    covidence_instructions,
    covidence_list,
    decisions_in,
    plain_meaning,
    sources_in,
)
from screening.rules import Choice, Stage

PLAIN = Instructions(RAYYAN, Stage.FULL_TEXTS, {"Included": Choice.INCLUDE, "Excluded": Choice.EXCLUDE})
EXCLUDED = 'RAYYAN-INCLUSION: {"Ada"=>"Excluded"}'


def noted(*notes):
    return Reading("RIS", [Entry(title="Fictional", notes=each) for each in notes])


@pytest.mark.parametrize(
    ("notes", "decision"),
    [
        ('Seen | RAYYAN-INCLUSION: {"Ada"=>"Included", "Excluded"=>"Included"}', Decision(Choice.INCLUDE)),
        ('RAYYAN-INCLUSION: {"Ada"=>"Included", "Sam"=>"Excluded"}', None),
        ('RAYYAN-INCLUSION: {"Ada"=>"Maybe"}', None),
        ("", None),
        (EXCLUDED, Decision(Choice.EXCLUDE, NO_REASON)),
        (f"{EXCLUDED} | RAYYAN-EXCLUSION-REASONS: drug,wrong  outcome", Decision(Choice.EXCLUDE, "Wrong outcome")),
        (f"{EXCLUDED} | RAYYAN-EXCLUSION-REASONS: drug | USER-NOTES: no", Decision(Choice.EXCLUDE, "drug")),
    ],
)
def test_rayyans_notes_give_a_decision_only_where_everyone_agreed(notes, decision):
    assert decisions_in(noted(notes), PLAIN, ["Wrong outcome"]) == [decision]


@given(st.text(), st.text())
def test_an_excluded_full_text_always_has_a_reason_that_fits_the_list(reason, other):
    reading = noted(f"Exclusion reason: {reason}; {other}")
    (decision,) = decisions_in(reading, covidence_instructions("excluded"), [])
    assert 0 < len(decision.reason) <= 200


def test_covidences_list_is_guessed_only_from_a_name_that_gives_one():
    names = ["review_1_select_csv_2025.csv", "Full-text review.csv", "IRRELEVANT.ris", "included and excluded.csv"]
    assert list(map(covidence_list, names)) == ["select", "select", "irrelevant", ""]


def test_codes_are_never_guessed():
    assert [plain_meaning(each) for each in ("1", "0", "Yes", "x", " INCLUDED")] == [None] * 4 + [Choice.INCLUDE]


def test_a_columns_values_stay_with_their_records_past_rows_that_are_left_out(tmp_path):
    path = tmp_path / "ours.csv"
    path.write_text("Title,Year,Verdict,Why\nOne,2020,In,\n,,out,\nTwo,2021,OUT ,Children\nThree,2022,in,\n")
    reading = read_file(path, keeps_cells=True)
    assert sources_in(reading)[0].marks == [("In", 2), ("OUT", 1)]
    instructions = Instructions("2", Stage.FULL_TEXTS, {"OUT": Choice.EXCLUDE}, reason_column=3)
    assert decisions_in(reading, instructions, []) == [None, Decision(Choice.EXCLUDE, "Children"), None]
