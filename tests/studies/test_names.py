import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.names import fold, split_names


@pytest.mark.parametrize(
    "text",
    [
        "Age\nSex (male, female)\n5-HTT",
        "\ufeff• Age\r\n\r\n•\tSex  (male,\u00a0female)\r\n- 5-HTT\r\n",
        "1. Age;\n2) Sex (male, female);\n(3) 5-HTT\n4.\tAGE",
        "Age, Sex (male, female),5-HTT,",
        "Age; Sex (male, female); 5-HTT\n",
        "Age\tSex (male, female)\t\t5-HTT",
        "1. Age, 2. Sex (male, female), 3. 5-HTT",
    ],
)
def test_a_list_gives_the_same_names_however_it_was_typed(text):
    assert split_names(text) == ["Age", "Sex (male, female)", "5-HTT"]


@pytest.mark.parametrize("separator", ["\n", "; ", "\t"])
def test_commas_and_numbers_that_belong_to_a_name_stay(separator):
    names = ["Age, years", "2.5 mg dose", "3 or more episodes", "E. coli"]
    assert split_names(separator.join(names)) == names


def test_a_thousands_separator_splits_nothing():
    assert split_names("Income over 20,000, Age") == ["Income over 20,000", "Age"]


@given(st.text())
def test_names_are_never_empty_or_repeated(text):
    keys = [fold(name) for name in split_names(text)]
    assert all(keys)
    assert len(set(keys)) == len(keys)
