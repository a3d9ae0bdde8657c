"""Estimates and tables, pasted into a sheet as papers print them."""

import lxml.html
import pytest
from django.urls import reverse
from msgspec.structs import replace

from consensus.estimates import fill
from consensus.models import Answer
from consensus.storage import read
from consensus.values import given, rows_of
from extraction.charms import CHARMS
from tests.cast import client_of
from tests.consensus.play import give, make_study, sheet_of


class Tab:
    def __init__(self, cast):
        study, [self.evaluation] = make_study(cast)
        self.sheet, self.client = sheet_of(give(cast, study, "charms"), cast.ann), client_of(cast.ann)
        self.slug = cast.review.slug

    def post(self, name, section, **data):
        url = reverse(f"consensus:{name}", args=[self.slug, self.sheet.pk])
        return self.client.post(url, {"evaluation": self.evaluation.pk, "section": section} | data)

    def rows(self, section):
        part = read(self.sheet.author, self.sheet).get(self.evaluation.pk, {})
        rows = rows_of(part, section).values()
        return [{key: cells[key].text for key in CHARMS.items if key in cells} for cells in rows]

    def paste(self, section, block, *, ticks=(), **settings):
        """Look at the preview, change these of its settings, tick these of its boxes, and store."""
        preview = self.post("paste_table", section, block=block, **settings).content.decode()
        form = lxml.html.fromstring(f"<form>{preview}</form>")
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value)
        data |= {name: form.xpath(f"//input[starts-with(@name, '{name}')]/@value")[0] for name in ticks}
        self.preview = form
        return self.post("paste_table", section, block=block, store="", **data | settings).content.decode()

    def type(self, text, key="measure_value", version=0, **more):
        return self.post("save", "performance", slot="0" * 12, item=key, text=text, version=version, **more)


@pytest.fixture
def tab(cast):
    return Tab(cast)


@pytest.fixture
def auc(tab):
    tab.post("add_row", "performance", slot="0" * 12)
    tab.type("c_statistic", "measure")
    return tab


def figures(tab):
    return [tab.rows("performance")[0].get(f"measure_{part}") for part in ("value", "lower", "upper")]


def test_a_printed_estimate_fills_its_interval_and_a_repeat_adds_no_version(auc):
    replies = [auc.type("89% (85–93%)").json() for _ in range(2)]
    assert figures(auc) == ["0.89", "0.85", "0.93"]
    assert "proportions" in replies[0]["remark"]
    assert [each["version"] for each in replies[1]["beside"].values()] == [1, 1]
    assert Answer.objects.count() == 4


def test_an_interval_alone_leaves_the_value(auc):
    auc.type("0.72")
    auc.type("95% CI: 0.69 to 0.76", version=1)
    assert figures(auc) == ["0.72", "0.69", "0.76"]


def test_nothing_is_saved_over_a_limit_that_this_tab_has_not_seen(auc):
    auc.type("0.60", "measure_upper")
    assert b"another tab" in auc.type("0.72 (0.69–0.76)", seen="measure_upper@0").content
    assert figures(auc) == [None, None, "0.60"]
    assert auc.type("0.72 (0.69–0.76)", seen="measure_upper@1").json()["remark"] == "CI upper was 0.60."


def test_only_readings_that_have_a_place_are_offered(auc):
    assert auc.type("0.72 ± 0.02").json()["readings"] == ["0.72 (SE 0.02)", "0.72"]
    assert figures(auc) == [None] * 3


def test_half_an_interval_is_not_saved_while_it_is_typed(auc):
    assert auc.type("0.72 (0.69–0.7", typing="").status_code == 422


def test_a_form_stored_without_the_declarations_reads_estimates_too():
    sections = [replace(each, items=tuple(replace(item, part=None) for item in each.items)) for each in CHARMS.sections]
    old = replace(CHARMS, sections=tuple(sections))
    texts, _ = fill(old, old.items["effect"], "OR 1.5 (1.2–1.9)", {"predictor_status": given("final")})
    assert texts == {"effect": "1.5", "effect_lower": "1.2", "effect_upper": "1.9", "effect_scale": "odds_ratio"}


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_wide_table_gives_a_row_for_each_cell(tab, gap):
    block = "Model|AUC (95% CI)|Sensitivity (%)|Run time\nModel 1|0.72 (0.69–0.76)|89|3\nModel 2|0·80 (0·7 to 0·9)|–|4"
    tab.paste("performance", block.replace("|", gap), **{"all-measure_stage": "external"})
    assert [tuple(row.values()) for row in tab.rows("performance")] == [
        ("c_statistic", "external", "Model 1", "0.72", "0.69", "0.76"),
        ("sensitivity", "external", "Model 1", "0.89"),
        ("c_statistic", "external", "Model 2", "0.80", "0.7", "0.9"),
    ]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_regression_table_keeps_each_interval_with_its_own_estimate(tab, gap):
    block = "Variable|B|SE|OR|95% CI|P value\nConstant|−2.1|0.3|–|–|–\nHistory\nAge ≥ 65|0.41|0.1|1.5|1.2–1.9|<0.001"
    tab.paste("predictors", block.replace("|", gap))
    [row] = tab.rows("predictors")
    assert tuple(row.values()) == ("Age ≥ 65", "final", "0.41", "coefficient", "0.1", "<0.001")
    assert tab.rows("final_model") == [{"intercept": "-2.1"}]


def test_a_column_can_be_corrected_and_a_table_needs_no_header(tab):
    tab.paste(
        "samples",
        "Development\t120\t1,234\r\nExternal\t40\t300\r\n",
        **{"column-1": "sample_events", "column-2": "sample_participants"},
    )
    assert [tuple(row.values()) for row in tab.rows("samples")] == [
        ("development", "1234", "120"),
        ("external", "300", "40"),
    ]


def test_an_earlier_answer_is_replaced_only_when_that_is_ticked(tab):
    tab.paste("predictors", "Sleep\t0.4")
    tab.paste("predictors", "sleep\t0.5 (0.3–0.7)", replace="on")
    assert "0.4 is kept, not 0.5" in tab.preview.text_content()
    assert [tuple(row.values()) for row in tab.rows("predictors")] == [("Sleep", "final", "0.4")]
    tab.paste("predictors", "sleep\t0.5 (0.3–0.7)", ticks=["replace"])
    assert [tuple(row.values()) for row in tab.rows("predictors")] == [("Sleep", "final", "0.5", "0.3", "0.7")]


def test_an_ambiguous_column_is_asked_about_once_and_nothing_is_stored_until_then(tab):
    block = "Sleep\t0.4 (0.1)\nAge\t-0.25 (0.05)"
    assert "2 rows cannot be stored yet" in tab.paste("predictors", block)
    assert tab.rows("predictors") == []
    [question] = set(tab.preview.xpath("//input[@type='radio']/@name"))
    tab.paste("predictors", block, **{question: "0"})
    assert [row["effect_se"] for row in tab.rows("predictors")] == ["0.1", "0.05"]


def test_measures_down_and_algorithms_across_are_swapped(tab):
    tab.paste("performance", "\tLasso\tForest\nAUC\t0.7\t0.8\nBrier\t0.2\t0.1", swap="on")
    assert [tuple(row.values()) for row in tab.rows("performance")][1:3] == [
        ("brier", "Lasso", "0.2"),
        ("c_statistic", "Forest", "0.8"),
    ]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("a\t1\n" * 600, "600 lines"),
        ("1\t" * 50, "the limit is 40"),
        ("Age\t1\nage\t2", "the same predictor"),
        (" ", "Paste a table"),
    ],
    ids=["long", "wide", "twice", "empty"],
)
def test_a_table_that_cannot_be_stored_says_why(tab, block, message):
    assert message in tab.paste("predictors", block)
    assert tab.rows("predictors") == []
