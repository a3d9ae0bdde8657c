from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from consensus.parsing import Unreadable
from consensus.pasted_columns import Target
from consensus.pasted_rows import Reading, match_rows
from consensus.pasted_table import read_grid
from extraction.charms import CHARMS

NAMES = ["Age", "Prior episodes (yes/no)", "PHQ-9 total", "Age ≥ 65", "Elastic net (alpha = 0.25)", "Type 2 diabetes"]
FIGURES = ["0.72", "−1·5", "89%", "0.72 (0.69–0.76)", "0,5 [0,1; 0,9]", "1.2 ± 0.3", "<0.001", "0.4*", "NR", "–"]
TARGETS = [Target(CHARMS, section) for section in CHARMS.sections if section.repeats]


def grid_of(text):
    return read_grid(text, lambda heading: False)


@given(st.integers(1, 4), st.data())
def test_a_table_from_a_pdf_has_the_cells_that_it_has_from_a_spreadsheet(width, data):
    figures = st.lists(st.sampled_from(FIGURES), min_size=width, max_size=width)
    grid = [[name, *data.draw(figures)] for name in NAMES] + [["Sex", *["0.5"] * width]]
    assert [grid_of("\r\n".join(map(gap.join, grid))) for gap in "\t "] == [grid, grid]


def test_a_cell_with_a_line_break_from_excel_stays_one_cell():
    assert grid_of('Age\t"1.5\n(1.2–1.9)"\r\n\t\r\n') == [["Age", "1.5 (1.2–1.9)"]]


def test_named_figures_in_a_sentence_become_a_header_and_a_line():
    assert grid_of("(AUC = 0.7 (0.6, 0.8); and R² = .38).") == [["AUC", "R²"], ["0.7 (0.6, 0.8)", ".38"]]


@given(
    st.sampled_from(TARGETS),
    st.lists(st.sampled_from([*NAMES, *FIGURES, *'\t\t\n\n "=\r', "AUC", "SE", "OR", "95% CI"])),
)
def test_any_block_is_refused_or_makes_rows_that_hold_only_their_sections_items(target, pieces):
    grid = []
    with suppress(Unreadable):
        grid = read_grid("".join(pieces), lambda heading: bool(target.role_headed(heading)))
    if grid:
        header, body = (grid[0], grid[1:]) if target.has_header(grid) else ([""] * len(grid[0]), grid)
        drafts = Reading(target, header, target.guess(header, body), {}, {}).drafts(body)
        match_rows(target, drafts, {})
        assert all(CHARMS.section_of[key] == target.section for draft in drafts for key in draft.cells)
