import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from exports.drawing import Disc
from exports.svg_writer import to_svg
from synthesis import plots, plots_scatter
from synthesis.axes import axis_over
from synthesis.forest import INK
from synthesis.statistics.measures import Measure
from tests.synthesis.made_up import analysed, plain, result, sample, studies, validation
from tests.synthesis.varied import MODERATORS, varied
from writeup import analyses_performance_text


def words(plot):
    return " ".join(text.words for text in plot.texts)


def diamonds(plot):
    return [each for each in plot.shapes if each.fill == INK and each.stroke]


def every_plot(found):
    by = [plots.by_moderator(found, each) for each in found.explained]
    return [plots.forest(found), plots.funnel(found), plots.leave_one_out(found), *by]


@seed(1)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=4), st.booleans())
def test_an_axis_holds_its_values_between_a_few_distinct_ticks(values, is_log):
    values = [abs(each) + 1e-8 for each in values] if is_log else values
    axis = axis_over(values, 0, 100, is_log=is_log)
    room = (axis.ticks[-1] - axis.ticks[0]) * 1e-6
    assert axis.ticks[0] - room <= min(values)
    assert max(values) <= axis.ticks[-1] + room
    assert 2 <= len(axis.ticks) <= 8
    assert [x for x, _ in axis.labelled] == sorted({x for x, _ in axis.labelled})


@pytest.mark.parametrize("measure", Measure)
@pytest.mark.parametrize("count", [0, 1, 2, 3, 100])
def test_every_plot_stays_on_its_page_and_shows_only_numbers(measure, count):
    found = analysed(varied(count, measure), measure=measure, moderators=MODERATORS, least_in_group=1)
    for plot in every_plot(found):
        svg = to_svg(plot)
        assert ElementTree.fromstring(svg).get("aria-label") == plot.title
        assert not re.search(r"(?i)\b(nan|inf)\b", svg)
        points = [point for each in plot.shapes for point in ([each[:2]] if isinstance(each, Disc) else each.points)]
        points += [(each.x, each.y) for each in (*plot.texts, *plot.marks)]
        assert all(0 <= x <= plot.width and 0 <= y <= plot.height for x, y in points)


def test_a_forest_plot_gives_each_row_its_weight_and_risk_and_the_summary():
    found = analysed(varied(5))
    plot = plots.forest(found)
    squares = [each.points for each in plot.shapes if each.fill and not each.stroke and len(each.points) == 4]
    areas = [(points[1][0] - points[0][0]) ** 2 for points in squares]
    assert [100 * each / sum(areas) for each in areas] == pytest.approx(found.pooled.weights)
    assert [mark.look.symbol for mark in plot.marks[:3]] == ["+", "−", "?"]
    assert len(diamonds(plot)) == 1
    for expected in (f"{found.pooled.estimate:.3f}", f"{found.pooled.prediction.upper:.3f}", "τ² =", "I² ="):
        assert expected in words(plot)


def test_with_too_little_to_pool_the_estimates_are_plotted_alone():
    plot = plots.forest(analysed(studies(plain("0.7"), validation(result("0.81")))))
    assert not diamonds(plot)
    assert sum(isinstance(each, Disc) for each in plot.shapes) == 1
    assert "too little to pool" in words(plot)
    assert "Weight" not in words(plot)


def test_a_very_wide_interval_ends_in_an_arrow_on_a_log_axis():
    none_seen = validation(sample(40, 0), result("1.5", "expected_events"))
    text = words(plots.forest(analysed(varied(3, Measure.OE_RATIO, none_seen), measure=Measure.OE_RATIO)))
    assert "An arrow marks" in text
    assert "O:E ratio (log scale)" in text


def test_each_pooled_subgroup_has_a_diamond_and_a_small_one_keeps_its_rows():
    found = analysed(varied(10), moderators=("risk",), least_in_group=3)
    plot = plots.by_moderator(found, found.explained[0])
    assert len(diamonds(plot)) == 2 + 1
    assert "Too few to pool." in words(plot)
    assert all(row.label in words(plot) for row in found.used)


def test_a_flag_is_marked_and_explained():
    stand_in = validation(sample(), result("0.7", "accuracy"))
    text = words(plots.forest(analysed(studies(plain("0.8"), stand_in), accuracy_stands_in=True)))
    assert "(accuracy) *" in text
    assert "* Accuracy stands in for C." in text


@pytest.mark.parametrize(("cohort", "is_shared"), [("Elm", True), ("Oak", False)])
def test_rows_that_share_a_cohort_have_a_note_and_no_total(cohort, is_shared):
    found = analysed(studies(plain("0.7", cohort="Elm"), plain("0.8", cohort=cohort)))
    text = words(plots.forest(found))
    assert ("share the cohort" in text) is is_shared
    assert ("1,000" in text) is not is_shared
    assert ("1,000 participants" in analyses_performance_text.results(found)[0]) is not is_shared


def test_a_funnels_axis_names_what_its_ticks_are():
    found = analysed(varied(3, Measure.OE_RATIO), measure=Measure.OE_RATIO)
    assert "Natural logarithm of the O:E ratio" in words(plots.funnel(found))


def test_a_count_has_whole_ticks():
    points = [plots_scatter.Study(1, 0.1, x) for x in (3.0, 4.0)]
    plot = plots_scatter.bubbles("", Measure.SLOPE, "Predictors", points, line=(1, 0), tau2=0, notes=[])
    assert words(plot).startswith("3 4 Predictors")
