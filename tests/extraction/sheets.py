"""CHARMS answers, written briefly or drawn at random."""

from hypothesis import strategies as st

from consensus.definition import Kind
from consensus.values import RowId, State, Value, given
from extraction.charms import CHARMS


def part_of(*rows, **answers):
    """Each positional argument is one row of a repeating section."""
    part = {}
    for slot, cells in [("", answers), *((f"r{position}", row) for position, row in enumerate(rows))]:
        for key, value in cells.items():
            answer = Value(value) if isinstance(value, State) else given(str(value))
            part.setdefault(RowId(CHARMS.section_of[key].key, slot), {})[key] = answer
    return part


def sample(participants, events, role="development", subgroup=""):
    row = {"sample_role": role, "sample_participants": participants, "sample_events": events}
    return row | ({"sample_subgroup": subgroup} if subgroup else {})


def printed(least, most):
    return st.integers(0, 4).flatmap(lambda places: st.decimals(least, most, places=places))


def _values(item):
    codes = [option.code for option in item.options]
    if item.kind is Kind.COUNT:
        texts = st.integers(0, 10**12).map(str)
    elif item.kind is Kind.NUMBER:
        texts = (printed(-2, 2) | printed(-(10**12), 10**12)).map(str)
    elif codes:
        most = 1 if item.kind is Kind.CHOICE else None
        texts = st.lists(st.sampled_from(codes), min_size=1, max_size=most, unique=True).map(" ".join)
    else:
        texts = st.just("Some words")
    return texts.map(given) | st.sampled_from([Value(state) for state in State if state is not State.GIVEN])


def _rows(section):
    cells = st.fixed_dictionaries({}, optional={item.key: _values(item) for item in section.items})
    return {RowId(section.key, slot): cells for slot in (("a", "b") if section.repeats else ("",))}


any_part = st.fixed_dictionaries(
    {}, optional={row: cells for section in CHARMS.sections for row, cells in _rows(section).items()}
)
