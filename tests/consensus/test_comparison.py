from collections import Counter

from hypothesis import given as for_all
from hypothesis import strategies as st

from consensus.comparison import compare, unite
from consensus.equality import essence
from consensus.frame import Frame
from consensus.scope import Scope
from consensus.topics import Gap, Status
from consensus.values import RowId, Source, State, Value, given
from tests.consensus.play import DEVELOPMENT, NOT_REPORTED
from tests.consensus.toy import INSTRUMENT, TOY, TYPED

OUTLINE = {1: DEVELOPMENT}
FRAME = Frame(INSTRUMENT, TOY, OUTLINE, Scope.everything(TOY, OUTLINE), {})


def cells_of(section):
    def values(key):
        texts = st.builds(Value, st.just(State.GIVEN), st.sampled_from(TYPED[key]), st.sampled_from(["", "", "Sic."]))
        return texts | st.just(NOT_REPORTED)

    return st.fixed_dictionaries({}, optional={item.key: values(item.key) for item in TOY.section[section].items})


mains, tables = cells_of("main"), st.lists(cells_of("terms"), max_size=4)


def sheet(side, main, rows=()):
    return {1: {RowId("main"): main} | {RowId("terms", f"{side}{at}"): cells for at, cells in enumerate(rows)}}


def summary(comparison):
    """The topics, with nothing that tells the sheets or the order of their rows apart."""

    def side(cells):
        return frozenset((key, essence(TOY.items[key], value)) for key, value in cells.items())

    topics = comparison.topics.values()
    found = Counter((each.gap, each.status, frozenset([side(each.first), side(each.second)])) for each in topics)
    return found, sorted(problem.message for each in topics for problem in each.problems if not problem.row.slot)


def gaps(first, second):
    topics = compare(FRAME, sheet("a", first), sheet("b", second), {}).topics.values()
    return {topic.items[0].key: topic.gap for topic in topics if topic.gap is not Gap.NONE}


@for_all(mains, tables, mains, tables)
def test_it_does_not_matter_whose_sheet_is_first(main, rows, other_main, other_rows):
    one, other = sheet("a", main, rows), sheet("b", other_main, other_rows)
    assert summary(compare(FRAME, one, other, {})) == summary(compare(FRAME, other, one, {}))


@for_all(tables, tables, st.data())
def test_the_order_of_rows_never_counts(rows, other_rows, data):
    shuffled = [data.draw(st.permutations(each)) for each in (rows, other_rows)]
    before = compare(FRAME, sheet("a", {}, rows), sheet("b", {}, other_rows), {})
    assert summary(before) == summary(compare(FRAME, sheet("a", {}, shuffled[0]), sheet("b", {}, shuffled[1]), {}))


@for_all(mains, tables, st.data())
def test_the_same_answers_in_any_order_leave_nothing_to_settle_and_no_new_problem(main, rows, data):
    one, other = sheet("a", main, rows), sheet("b", main, data.draw(st.permutations(rows)))
    topics = compare(FRAME, one, other, {}).topics.values()
    assert {topic.status for topic in topics} == {Status.SAME}
    assert FRAME.problems(1, one[1]) or not any(topic.problems for topic in topics)
    assert len(FRAME.problems(1, one[1])) == len(FRAME.problems(1, other[1]))


def test_trailing_zeros_case_and_spacing_are_no_difference():
    first = {"slope": given("0.72"), "method": given("Cox  model")}
    assert gaps(first, {"slope": given("0.720"), "method": given("cox model")}) == {}


def test_an_answer_from_the_authors_stays_marked_whatever_the_other_sheet_says():
    item, theirs = next(iter(TOY.items.values())), Value(State.GIVEN, "1", source=Source.AUTHORS)
    for other in (Value(State.GIVEN, "1", source=source) for source in Source):
        assert unite(item, theirs, other).source is unite(item, other, theirs).source is Source.AUTHORS


def test_differences_are_told_apart_by_kind():
    first = {"rating": given("low"), "method": given("Cox"), "size": NOT_REPORTED, "se": given("0.1")}
    second = {"rating": given("lowish"), "method": given("Hazards"), "se": given("0.2")}
    assert gaps(first, second) == {"rating": Gap.MINOR, "method": Gap.WORDING, "size": Gap.ANSWER, "slope": Gap.ANSWER}


def test_a_companion_is_compared_even_where_its_leader_is_not_in_the_round():
    frame = Frame(INSTRUMENT, TOY, OUTLINE, Scope({1: ["shrunk"]}), {})
    comparison = compare(frame, sheet("a", {"shrunk": given("0.9")}), sheet("b", {"shrunk": given("0.8")}), {})
    assert [topic.status for topic in comparison.topics.values()] == [Status.OPEN]


def test_agreed_rows_keep_the_order_of_the_first_sheet():
    rows = [{"name": given("Age"), "unit": given("years")}, {"name": given("Sex")}]
    comparison = compare(FRAME, sheet("a", {}, rows), sheet("b", {}, [rows[1], {"name": given("Age")}]), {})
    assert [row.slot for row in comparison.result[1] if row.slot] == ["a0", "a1"]
