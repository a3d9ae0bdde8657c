import io
import zipfile

import pandas as pd
import pytest
from msgspec.structs import replace
from pandas._libs.parsers import STR_NA_VALUES

from consensus.definition import Form, Item, Kind, Section
from consensus.values import RowId, Source, State, Value, given
from tests.writeup.agreed import VAL, evaluation, extracted, material_of, ratings, review, study
from writeup.catalogue import DATA
from writeup.export import CSV, XLSX, ZIP, write


def read(data, format=XLSX):
    content = io.BytesIO(write(DATA, material_of(data), format).content)
    if format is XLSX:
        return pd.read_excel(content, sheet_name=None, engine="openpyxl")
    if format is CSV:
        return pd.read_csv(content)
    archive = zipfile.ZipFile(content)
    return {name.removesuffix(".csv"): pd.read_csv(archive.open(name)) for name in archive.namelist()}


def listed(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.fixture
def data():
    quoted = Value(State.GIVEN, "0.720", note="From the figure", quote="AUC 0.720", source=Source.CALCULATED)
    development = evaluation(
        charms=extracted(
            {"sample_role": "development", "sample_participants": "235", "sample_events": "104"},
            {"measure": "c_statistic", "measure_value": quoted},
            {"predictor": "Âge", "predictor_status": "final", "effect": "-0.50"},
            candidate_parameters="8",
            shrinkage="none",
        ),
        probast=ratings(d4_rob="high"),
    )
    flagged = replace(ratings(), reopened={"d1_rob"}, waiting={"q1_1"})
    validation = evaluation(VAL, charms=extracted(), probast=flagged)
    return review(study("Ames 2020", development, validation, charms=extracted(country="Côte d’Ivoire")), study("Bell"))


@pytest.mark.parametrize("format", [XLSX, ZIP], ids=["xlsx", "zip"])
def test_pandas_reads_and_joins_the_sheets_as_they_are(data, format):
    sheets = read(data, format)
    assert (
        " ".join(sheets)
        == "studies evaluations samples performance predictors ratings notes codebook definitions about"
    )
    assert listed(sheets["studies"].country) == ["Côte d’Ivoire", None]
    joined = sheets["evaluations"].merge(sheets["ratings"], on="evaluation_id", validate="1:1")
    assert listed(joined.epp) == [13, None]
    assert listed(joined.epp_state) == [None, "Not asked"]
    assert listed(joined.overall_rob) == ["High", "Low"]
    assert listed(joined.overall_rob_override) == [None, None]
    assert listed(joined.shrinkage) == ["none", "Not asked"]
    assert listed(joined.q4_5) == [None, "Not asked"]
    assert listed(sheets["predictors"].effect) == [-0.5]
    noted = sheets["notes"].merge(sheets["performance"], on="row_id").iloc[0]
    assert (noted.measure_value, noted.quotation, noted.source) == (0.72, "AUC 0.720", "Calculated")


def test_the_states_of_a_number_are_never_confused():
    states = State.NOT_REPORTED, State.UNCLEAR, State.NOT_APPLICABLE
    parts = [extracted(centres="0"), *(extracted(centres=Value(state)) for state in states), extracted()]
    sheet = read(review(study("Ames 2020", *(evaluation(charms=part) for part in parts))))["evaluations"]
    assert listed(sheet.centres) == [0, None, None, None, None]
    assert listed(sheet.centres_state) == [None, "Not reported", "Unclear", "Not applicable", None]


@pytest.mark.parametrize("format", [XLSX, ZIP], ids=["xlsx", "zip"])
def test_pandas_drops_no_text_as_missing(format):
    evaluations = [evaluation(model=text, charms=extracted(horizon=text)) for text in sorted(STR_NA_VALUES) if text]
    sheet = read(review(study("NA", *evaluations)), format)["evaluations"]
    assert sheet[["study", "model", "horizon"]].notna().all(axis=None)


def test_the_codebook_describes_every_column_once(data):
    sheets = read(data)
    codebook = sheets.pop("codebook")
    del sheets["about"], sheets["definitions"]
    described = list(zip(codebook.sheet, codebook.column, strict=True))
    assert described == [(name, column) for name, sheet in sheets.items() for column in sheet.columns]
    assert codebook.label.notna().all()


def test_flags_and_what_is_left_out_are_stated(data):
    sheets = read(data)
    flagged = sheets["notes"].dropna(subset="flags")
    assert dict(zip(flagged.variable, flagged["flags"], strict=True)) == {
        "q1_1": "Not agreed yet",
        "d1_rob": "Under correction",
    }
    assert "Left out, because PROBAST is not agreed yet: Ames 2020 (some items); Bell." in list(sheets["about"].text)


def test_the_long_table_has_a_row_for_each_answer_and_computed_value(data):
    table = read(data, CSV)
    entered = table[(table.state == "Given") & (table.source != "Computed by Concord")]
    holders = [each.forms for each in (data.studies[0], *data.studies[0].evaluations)]
    assert len(entered) == sum(len(cells) for forms in holders for p in forms.values() for cells in p.values.values())
    computed = table[table.source == "Computed by Concord"]
    assert list(computed.variable) == ["epp", *["overall_rob", "overall_app"] * 2]
    assert table.number.dtype == float
    assert b",0.720," in write(DATA, material_of(data), CSV).content


def test_a_reviews_own_form_gets_sheets_like_any_other(data):
    costs = Section("costs", "Costs", (Item("price", "Price", Kind.NUMBER),), row_key=("price",))
    data.forms["own"] = Form("own", "Own", (Section("use", "Use", (Item("used", "Used", Kind.TEXT),)), costs))
    part = {RowId("use"): {"used": given("Daily")}, RowId("costs", "a"): {"price": given("1.5")}}
    data.studies[0].evaluations[0].forms["own"] = replace(ratings(), values=part)
    sheets = read(data)
    assert (listed(sheets["own"].used), listed(sheets["costs"].price)) == (["Daily"], [1.5])


def test_an_empty_review_exports_its_headers():
    assert list(read(review())["ratings"].columns[:2]) == ["study_id", "study"]
