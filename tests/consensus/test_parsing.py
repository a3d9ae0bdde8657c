from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.parsing import MAX_TEXT, Unreadable, parse
from extraction.charms import CHARMS

COUNT, NUMBER, PROSE, PREDICTOR, CHOICE, CHOICES = (
    CHARMS.items[key] for key in ("centres", "intercept", "inclusion", "predictor", "outcome_type", "missing_handling")
)


@pytest.mark.parametrize(
    ("item", "typed", "stored"),
    [
        (NUMBER, " 0.720 ", "0.720"),
        (NUMBER, "0·72", "0.72"),
        (NUMBER, "0,720", "0.720"),
        (NUMBER, "− .5", "-0.5"),
        (NUMBER, "\u20111.5", "-1.5"),
        (NUMBER, "+1.2e−3", "1.2e-3"),
        (NUMBER, "1,234.5", "1234.5"),
        (NUMBER, "\ufeff0.72\u200b", "0.72"),
        (COUNT, "1,234", "1234"),
        (COUNT, "12\u202f345", "12345"),
        (COUNT, "104\u200b", "104"),
        (PREDICTOR, " Previous\u00a0 epi\u00adsodes\n", "Previous episodes"),
        (PROSE, "One\r\nTwo\0 ", "One\nTwo"),
        (PROSE, "\u200b ", ""),
        (CHOICES, "complete_case none_missing complete_case", "none_missing complete_case"),
    ],
)
def test_text_as_people_type_or_paste_it_is_stored_clean(item, typed, stored):
    assert parse(item, typed) == stored


@pytest.mark.parametrize(
    ("item", "typed", "message"),
    [
        (NUMBER, "1,234", "could mean 1234 or 1.234"),
        *((NUMBER, typed, "not a number") for typed in ["+-5", "0.5–0.7", "72%", "<0.001", "NaN", "1e999", "10²"]),
        *((COUNT, typed, "not a whole number") for typed in ["1.234", "-3", "12,34", "n=4"]),
        (CHOICE, "binary continuous", "not one of the choices"),
        (CHOICES, "guessed", "not one of the choices"),
        pytest.param(PROSE, "x" * (MAX_TEXT + 1), "limit is 10,000", id="too long"),
    ],
)
def test_what_is_ambiguous_or_no_answer_is_refused_with_the_cause(item, typed, message):
    with pytest.raises(Unreadable, match=message):
        parse(item, typed)


@given(st.integers(-(10**9), 10**9), st.integers(0, 6))
def test_a_number_keeps_the_digits_that_were_printed(digits, places):
    printed = f"{Decimal(digits).scaleb(-places):f}"
    assert parse(NUMBER, printed) == printed


@given(st.integers(0, 10**11), st.sampled_from(["", ",", " ", "\u00a0", "’"]))
def test_a_count_reads_the_same_with_any_thousands_separator(count, separator):
    assert parse(COUNT, f"{count:,}".replace(",", separator)) == str(count)


@given(st.sampled_from([COUNT, NUMBER, PREDICTOR]), st.text("0123456789.,-+e −·\u200b", max_size=8))
def test_anything_typed_is_refused_or_stored_in_a_form_that_reads_back_unchanged(item, typed):
    try:
        stored = parse(item, typed)
    except Unreadable:
        return
    assert parse(item, stored) == stored
    assert not (stored and item.kind.is_number) or Decimal(stored).is_finite()


def test_a_percent_sign_is_allowed_only_where_a_percentage_is_asked():
    assert parse(CHARMS.items["female_percent"], "54 %") == "54"
    with pytest.raises(Unreadable):
        parse(CHARMS.items["measure_value"], "54%")
