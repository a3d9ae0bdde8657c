import io
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from consensus.values import BLANK
from exports import figures
from exports.colours import TONES
from exports.small_print import lines_of, width_of
from probast.tools import TOOLS, USUAL
from tests.writeup.agreed import VAL, evaluation, extracted, material_of, ratings, review, study
from tests.writeup.rated import c_row, rated_review
from tests.writeup.test_risk_of_bias import grid, one
from writeup import c_statistics, rating_shares, traffic_light
from writeup.chart_parts import MOST_LINES
from writeup.charts import EXPORTS
from writeup.export import PNG, SVG, write
from writeup.rating_shares import of_questions, of_ratings

CHARTS = [
    traffic_light.chart,
    c_statistics.chart,
    lambda data: rating_shares.chart(of_ratings(data)),
    lambda data: rating_shares.chart(of_questions(data)),
]


def words(chart):
    return " ".join(text.words for text in chart.texts)


def with_results(*rows, **forms):
    return review(study("Ames 2020", evaluation(charms=extracted(*rows), **forms)))


@pytest.mark.parametrize("size", [0, 3])
@pytest.mark.parametrize("export", EXPORTS, ids=lambda each: each.name)
def test_every_figure_is_written_in_every_format(export, size):
    material = material_of(rated_review(size, form=TOOLS.get(export.forms[-1], USUAL).form))
    files = {each.extension: write(export, material, each).content for each in export.formats}
    assert b"Left out" not in files["svg"]
    assert (b"Nothing to show yet." in files["svg"]) == (size == 0)
    assert files["pdf"].startswith(b"%PDF")
    assert round(Image.open(io.BytesIO(files["png"])).info["dpi"][0]) == 300


@pytest.mark.parametrize("size", [3, 70, 300])
@pytest.mark.parametrize("chart", CHARTS)
def test_everything_lies_within_a_figure_of_a_usable_shape(chart, size):
    drawn = chart(rated_review(size, model="A model with a name that is much too long " * 3))
    assert all(0 < each.x < drawn.width and 0 < each.y < drawn.height for each in [*drawn.marks, *drawn.texts])
    assert drawn.height < 2.2 * drawn.width


@pytest.mark.parametrize("chart", CHARTS)
def test_a_figure_counts_what_is_not_agreed(chart):
    agreed = evaluation(probast=ratings(), charms=extracted(c_row("0.7")))
    data = review(study("Ames 2020", agreed, evaluation(VAL)), study("Bell 2021", evaluation()), study("Cole 2022"))
    assert "not agreed yet: 2 evaluations, and 1 study with no evaluations listed." in words(chart(data))


def test_a_png_past_the_limit_gets_fewer_dots(monkeypatch):
    monkeypatch.setattr(figures, "MOST_PIXELS", 100_000)
    image = Image.open(io.BytesIO(write(EXPORTS[0], material_of(rated_review(3)), PNG).content))
    assert 90_000 < image.width * image.height <= 100_000


def test_a_label_stays_text_in_an_svg():
    data = review(study("<b>$x$ & Co", evaluation(probast=ratings())))
    assert b"&lt;b&gt;$x$ &amp; Co" in write(EXPORTS[0], material_of(data), SVG).content


def test_the_colours_are_those_of_the_pages():
    css = (Path(__file__).parents[2] / "static/concord/site.css").read_text("utf-8")
    assert dict(re.findall(r"--(low|unclear|high): (#\w+)", css)) == TONES


def test_a_traffic_light_has_a_symbol_for_each_rating_and_none_for_an_unanswered_one():
    chart = traffic_light.chart(one(ratings(d1_rob=BLANK, d2_rob="unclear", d4_rob="high")))
    assert [mark.look.symbol for mark in chart.marks[:9]] == ["", "?", "+", "−", "−", "+", "+", "+", "+"]


def test_a_long_list_loses_no_evaluation_between_panels():
    chart = traffic_light.chart(rated_review(300))
    assert len({(mark.x, mark.y) for mark in chart.marks}) == 300 * 9 + 4  # Four are the key's.
    assert "Development (200), continued" in words(chart)


def test_figures_say_what_is_under_correction():
    data = one(replace(ratings(), reopened={"d1_rob"}))
    assert "Ames 2020 (under correction)" in words(traffic_light.chart(data))
    assert "Under correction, and counted as last agreed: 1 evaluation." in of_ratings(data).notes


def test_the_summary_keeps_types_apart_and_unanswered_apart_from_unclear():
    parts = [ratings(), ratings(d1_rob=BLANK), ratings(d1_rob="unclear")]
    developed = (evaluation(probast=part) for part in parts)
    data = review(study("Ames 2020", *developed, evaluation(VAL, probast=ratings(d1_rob="high"))))
    rows = [
        row[2:] for row in grid(rating_shares.table(of_ratings(data))) if row[:2] == ["Participants", "Risk of bias"]
    ]
    assert rows == [
        ["Development", "3", "1", "1", "0", "1", "33.3", "33.3", "0.0", "33.3"],
        ["External validation", "1", "0", "0", "1", "0", "0.0", "0.0", "100.0", "0.0"],
    ]


def test_a_question_counts_only_the_evaluations_that_it_is_asked_of():
    asked = Counter()
    for row in rating_shares.table(of_questions(rated_review(9))).rows:
        asked[row[0][:3]] += row[3]
    assert asked == {number: 6 if number in ("4.5", "4.8", "4.9") else 9 for number in asked}
    assert len(asked) == 20


def test_a_c_statistic_is_shown_with_or_without_an_interval_in_its_risk_of_bias():
    interval = {"measure_lower": "0.41", "measure_upper": "0.80", "measure_level": "90"}
    data = with_results(c_row("0.60", "internal", **interval), c_row("0.720"), probast=ratings(d4_rob="high"))
    chart = c_statistics.chart(data)
    assert [(mark.shape, mark.look.tone) for mark in chart.marks[:2]] == [("circle", "high"), ("diamond", "high")]
    assert {"0.720", "0.60 (90%: 0.41 to 0.80)", "0.4"} <= {text.words for text in chart.texts}


def test_only_the_models_own_c_statistics_are_listed():
    others = [c_row("0.9", measure_algorithm="Forest"), c_row("1.2", measure="d_statistic"), c_row(BLANK)]
    found = c_statistics.reported(with_results(*others, c_row("0.7", measure="harrell_c")))
    assert [(each.value, each.rating) for each in found] == [(Decimal("0.7"), None)]


def test_an_impossible_c_statistic_is_printed_and_not_plotted():
    chart = c_statistics.chart(with_results(c_row("72")))
    assert "72" in words(chart)
    assert "not plotted" in words(chart)
    assert len(chart.marks) == 3  # The key's.


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("aW. é界\n", max_size=300), st.integers(90, 230))
def test_any_label_fits_its_room(label, width):
    lines = lines_of(label, width, MOST_LINES)
    assert len(lines) <= MOST_LINES
    assert all(width_of(line) <= width + 0.01 for line in lines)
