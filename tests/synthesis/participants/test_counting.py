import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from references.readers.reading import Unreadable
from synthesis.participants import reading
from synthesis.participants.columns import suspects
from synthesis.participants.counting import NONE_OF, ONE_OF, Choices, Filter, Range, count
from synthesis.participants.reading import read_tally

COLUMNS = ["score", "mdd", "age", "sex"]


def csv_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [COLUMNS[: len(rows[0])], *rows]).encode()


def counted(content, replies=(), **choices):
    """`replies` are by column and value. A diagnosis of 1 is positive and 0 negative."""
    tally, replies = (
        read_tally([content], COLUMNS),
        {("mdd", "1"): "positive", ("mdd", "0"): "negative", **dict(replies)},
    )
    asked = count(tally, Choices("score", "mdd", **choices), 500).questions
    answers = {each.name: replies.get((each.column, each.value), "") for each in asked}
    return count(tally, Choices("score", "mdd", **choices, answers=answers), 500)


def open_questions(found):
    return [(each.column, each.value, each.people) for each in found.questions if not each.answer]


def span(*figures):
    return Range(*map(Decimal, figures))


person = st.tuples(
    st.sampled_from([*range(6), 2.5, -0.5, 999, ""]),
    st.sampled_from([0, 1, 999, ""]),
    st.sampled_from([17, 18, 40, 60, 999]),
    st.sampled_from(["F", "M", ""]),
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(person, max_size=40), st.booleans(), st.booleans(), st.sampled_from(["", "sex", "age"]))
def test_every_table_equals_a_count_of_one_person_at_a_time(people, low, has_range, subgroup):
    people = [(3, 1, 18, "F"), *people]
    found = counted(
        csv_of(people),
        missing="999",
        low_is_positive=low,
        filters=(Filter("age", "≥", "18"),),
        subgroup=subgroup,
        split_at=Decimal(60) if subgroup == "age" else None,
        cutoffs=span("-1", "6.2", "0.5") if has_range else None,
    )
    kept = [each for each in people if each[2] not in (17, 999) and not {999, ""} & set(each[:2])]
    samples = {"": kept}
    for each in kept:
        label = {"sex": each[3] and f"sex = {each[3]}", "age": f"age {'<' if each[2] < 60 else '≥'} 60"}.get(subgroup)
        if label:
            samples.setdefault(label, []).append(each)
    expected = []
    for label, sample in sorted(samples.items()):
        for cutoff in [at / 2 for at in range(-2, 13)] if has_range else sorted({each[0] for each in kept}):
            results = [(score <= cutoff if low else score >= cutoff, ill) for score, ill, *_ in sample]
            cells = map(results.count, [(1, 1), (1, 0), (0, 1), (0, 0)])
            expected.append((label, f"{'≤' * low}{cutoff:g}", *cells))
    assert found.tables == expected
    flow = found.flow
    assert (flow.read, flow.counted) == (len(people), len(kept))
    assert flow.filtered.total() == sum(each[2] == 17 for each in people)
    assert flow.read == flow.counted + sum(rows for _, rows in flow.left_out)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (range(28), [-9, 99, 999]),
        (range(28), [-1]),
        (range(7), [9]),
        (range(64), [88, 97, 98, 99]),
        ([1, 2], [777]),
        ([7, 8, 9], [999]),
        (range(101), []),
        (range(10), []),
        (range(-10, 11), []),
        ([3, 20, 450, 2100], []),
    ],
)
def test_codes_outside_the_other_values_are_suspected(usual, odd):
    assert suspects([Decimal(each) for each in [*usual, *odd]]) == odd


def test_nothing_is_counted_until_each_doubt_is_settled():
    content = csv_of([(1, 0, 30), (12, 1, 999), (999, 1, 40), ("n/a", 0, 50), (4, 2, 60), (5, 0, 45)])
    adults = (Filter("age", "≥", "18"),)
    found = counted(content, filters=adults)
    doubts = [("mdd", "2"), ("score", "n/a"), ("score", "999"), ("age", "999")]
    assert (open_questions(found), found.flow, found.tables) == ([(*each, 1) for each in doubts], None, [])
    replies = dict.fromkeys(doubts, "missing")
    assert counted(content, replies, filters=adults).flow.missing == {"mdd": 1, "score": 2, "age": 1}
    assert counted(content, replies | {("score", "999"): "real"}, filters=adults).tables[-1].cutoff == "999"


def test_a_declared_code_among_real_scores_is_asked_about():
    found = counted(csv_of([(2, 0), (9, 1), (20, 1), (5, 9)]), missing="9")
    assert open_questions(found) == [("score", "9", 1)]


@pytest.mark.parametrize(("reply", "cutoffs"), [("decimal", ["1.25", "2.5"]), ("thousands", ["2.5", "1250"])])
@pytest.mark.parametrize("mark", ",.")
def test_an_ambiguous_number_is_asked_about(mark, reply, cutoffs):
    content = csv_of([(f"1{mark}250", 1), ("2,5", 0)], ";")
    assert open_questions(counted(content)) == [("score", f"1{mark}234", 1)]
    assert [each.cutoff for each in counted(content, {("score", f"1{mark}234"): reply}).tables] == cutoffs


def test_filters_by_value_ignore_case_and_refuse_a_value_that_nobody_has():
    content = csv_of([(1, 0, 1, "F"), (2, 1, 1, " f"), (3, 1, 1, "M"), (4, 0, 1, "")])
    assert counted(content, filters=(Filter("sex", ONE_OF, "F"),)).flow.counted == 2
    assert counted(content, filters=(Filter("sex", NONE_OF, "F"),)).flow.counted == 1
    assert "No row has “X”" in counted(content, filters=(Filter("sex", ONE_OF, "F, X"),)).problem
    assert "No row is left" in counted(content, filters=(Filter("age", ">", "1"),)).problem


def test_a_continuous_score_needs_a_range():
    content = csv_of([(at / 100, at % 2) for at in range(501)])
    assert "501 tables" in counted(content).problem
    assert "a sheet holds 500" in counted(content, cutoffs=span("0", "1e99", "1e-99")).problem
    assert len(counted(content, cutoffs=span("0", "5", "0.1")).tables) == 51


def test_a_workbook_counts_as_its_csv_does():
    rows, book, file = [(1.0, 0), (12, 1.0), (7.5, 1)], Workbook(), io.BytesIO()
    for row in [["A fictional study"], [], COLUMNS[:2], *rows]:
        book.active.append(row)
    book.save(file)
    assert counted(file.getvalue()).tables == counted(csv_of(rows)).tables != []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Zed,4,1\nYan,5,0\n", "may be a participant"),
        (b"score,mdd\n", "no participants"),
        (b"", "column names|not text"),
        (b"score,mdd,age\n1,0,2\n3,1\n4,1,5\n", "Row 3 cannot be read"),
        (b"score,mdd\n" + b"1,0\n" * 6, "more than 5 participants"),
        (b"score,mdd\n1,0\n2,0\n3,0\n4,0\n", "more than 3 combinations"),
    ],
)
def test_a_file_that_cannot_be_counted_is_refused_with_the_cause(content, cause, monkeypatch):
    monkeypatch.setattr(reading, "MAX_PARTICIPANTS", 5)
    monkeypatch.setattr(reading, "MAX_COMBINATIONS", 3)
    with pytest.raises(Unreadable, match=cause):
        read_tally([content], COLUMNS)
