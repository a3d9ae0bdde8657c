from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intake.reading.applying import apply
from intake.reading.book import Book, Sheet
from intake.reading.labels import read_kind, read_name
from intake.reading.mapping_text import from_text, to_text
from intake.reading.proposing import propose, revise
from references.readers.reading import Unreadable
from tests.intake.reading.files import FORMS, answers, csv, read, workbook


def asked(text):
    return [question.value for question in propose(csv(text), FORMS).open_questions]


@pytest.mark.parametrize("codes", ["+,-,?", "1,2,3", "N,NA,Some concerns"])
def test_ambiguous_ratings_are_asked_about_and_never_guessed(codes):
    text = f"Study,D1,D2,D3\nAlder 2019,{codes}"
    assert asked(text) == codes.split(",")
    with pytest.raises(Unreadable, match="Answer this first"):
        read(csv(text))


def test_na_is_asked_about_unless_no_information_has_its_own_code():
    assert asked("Study,1.1,1.2\nAlder 2019,Y,n/a") == ["NA"]
    assert asked("Study,1.1,1.2\nAlder 2019,NI,n/a") == []


def test_a_code_that_stands_only_where_a_question_is_not_asked_needs_no_answer():
    assert asked("Study,Type,4.4,4.5\nAlder 2019,Val,Y,NA\nBirch 2020,Dev,Y,N") == []


@pytest.mark.parametrize(
    "key",
    ["1 = high; 2 = low", "Key: high = 1; low = 2", "1 indicates high risk; 2 indicates low risk", "1,High\n2,Low"],
)
def test_a_key_in_the_file_answers_for_its_codes(key):
    book = workbook(Ratings="Study,D1,D2\nAlder 2019,1,2", Key=key)
    assert list(answers(read(book)).values()) == [{"d1_rob": "high", "d2_rob": "low"}]


def test_a_key_that_contradicts_itself_settles_nothing():
    assert asked("Study,D1,D2\nAlder 2019,1,2\n1 = low; 2 = high\n1 = high; 2 = low") == ["1", "2"]


def test_a_corrected_mapping_is_followed():
    book = csv("Study,D1,Second\nAlder 2019,+,−")
    text = to_text(propose(book, FORMS)).replace('answer = ""', 'answer = "high"')
    mapping = revise(book, from_text(text.replace('\ntarget = ""', '\ntarget = "probast.d2_rob"')), FORMS)
    (question,) = mapping.open_questions
    question.answer = "low"
    assert list(answers(apply(book, mapping, FORMS)).values()) == [{"d1_rob": "high", "d2_rob": "low"}]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"probast.d1_rob"', '"probast.d9"', "no known target"),
        ('= "low"', '= "lwo"', "“lwo” cannot be"),
        ('header = "D1"', 'header = "D2"', "expects “D2”"),
        ("target =", "tagret =", "tagret"),
        ("[1]", "[9]", "header_rows"),
        ("[1]", "[1", "cannot be read"),
    ],
)
def test_a_slip_in_a_mapping_is_named(old, new, cause):
    book = csv("Study,D1\nAlder 2019,Low")
    with pytest.raises(Unreadable, match=cause):
        apply(book, from_text(to_text(propose(book, FORMS)).replace(old, new)), FORMS)


@pytest.mark.parametrize(
    ("kind", "spellings"),
    [
        (
            "development",
            "D|Dev|Derivation|dvi|Development + internal validation|Development without external validation",
        ),
        ("validation", "V|Val|EV|ve|External|Ext. validation|Validation only"),
        ("both", "dve|D+V|Development and validation|Development with internal and external validation"),
        ("", "1|Cohort|Update"),
    ],
)
def test_kinds_are_read_in_many_spellings(kind, spellings):
    assert {text: read_kind(text) for text in spellings.split("|")} == dict.fromkeys(spellings.split("|"), kind)


def test_a_label_can_carry_its_model_and_kind():
    assert read_name("3 - Alder et al., 2019b (Short score, Val)")[:3] == ("Alder 2019b", "Short score", "validation")


WORDS = "Study|Model|Type|Year|D1|Overall|1.1|Comment|AUC|lower|N|TP|Low|Y|+|NA|Dev|Val|Alder 2019|0.7|item|value|"


@settings(max_examples=100)
@given(st.lists(st.lists(st.sampled_from(WORDS.split("|")) | st.text(max_size=5), min_size=4, max_size=4), min_size=1))
def test_any_sheet_is_read_or_refused_and_its_mapping_survives_as_text(cells):
    book = Book("any.csv", [Sheet("any", cells)])
    with suppress(Unreadable):
        mapping = propose(book, FORMS)
        assert from_text(to_text(mapping)).sheets == mapping.sheets
        assert apply(book, mapping, FORMS).studies
