from hypothesis import given
from hypothesis import strategies as st

from exports.paging import page_breaks, parts
from exports.table import Cell, Table


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.data())
def test_each_column_is_on_one_page_under_its_own_header(spans, data):
    top = [Cell("Study"), *(Cell(number, span=span) for number, span in enumerate(spans))]
    owners = [number for number, span in enumerate(spans) for _ in range(span)]
    widths = data.draw(st.lists(st.integers(1, 120), min_size=len(owners) + 1, max_size=len(owners) + 1))
    table = Table("t", "T", [top], [["Name", *range(1, len(widths))]])
    found = []
    for part in parts(table, page_breaks(top, widths, 100)):
        name, *columns = (getattr(cell, "value", cell) for cell in part.rows[0])
        headers = [cell.value for cell in part.head[0] for _ in range(cell.span)]
        assert (name, headers) == ("Name", ["Study", *(owners[column - 1] for column in columns)])
        assert len(columns) == 1 or sum(widths[column] for column in [0, *columns]) <= 100
        found += columns
    assert found == list(range(1, len(widths)))
