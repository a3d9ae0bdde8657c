import io
import json
import re
import shutil
import subprocess
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from synthesis.accuracy.spec import accuracy_spec
from tests.cast import client_of
from tests.synthesis.accuracy.made import COUNTS, add_study, saved_analysis, table
from writeup.catalogue import exports_of
from writeup.export import write
from writeup.material import Material
from writeup.snapshots import take_snapshot

SETTINGS = {"title": "Mood-9", "version": 1, "least_to_pool": 3, "least_in_group": 3}


@pytest.fixture
def analysis(cast):
    return saved_analysis(cast.review, cast.lead)


def post(cast, analysis, name, **data):
    url = reverse(f"synthesis:accuracy_{name}", args=[cast.review.slug, analysis.pk])
    response = client_of(cast.lead).post(url, data)
    analysis.refresh_from_db()
    return response


def page(cast, analysis, query=""):
    return client_of(cast.viewer).get(analysis.get_absolute_url() + query)


def file(material, name, extension):
    export = exports_of(material)[name]
    return write(export, material, export.format(extension)).content


def test_the_list_offers_each_test_and_a_second_click_makes_no_twin(cast, analysis):
    client, test = client_of(cast.lead), accuracy_spec(analysis.spec).test
    assert f'name="test" value="{test}"' in client.get(reverse("synthesis:analyses", args=[cast.review.slug])).text
    start = reverse("synthesis:accuracy_start", args=[cast.review.slug])
    assert client.post(start, {"test": test}).url == analysis.get_absolute_url()
    assert client.post(start, {"test": "x"}).status_code == 409


def test_the_page_follows_the_data_with_no_more_queries_and_a_snapshot_does_not(cast, analysis):
    snapshot, counts = take_snapshot(cast.review, "Submitted", by=cast.lead), []
    for number in (6, 7):
        with CaptureQueriesContext(connection) as queries:
            assert f"from {number} studies" in page(cast, analysis).text
        counts.append(len(queries))
        add_study(cast.review, cast.lead, f"Later 201{number}", table("≥10", COUNTS[0]))
    assert counts[1] <= counts[0]
    assert "from 6 studies" in file(Material(cast.review, snapshot), "results-text", "txt").decode()
    assert "bivariate random-effects" in file(Material(cast.review), "methods-text", "txt").decode()


def test_another_cutoff_can_be_looked_at_without_offering_the_saved_ones_files(cast, analysis):
    text = page(cast, analysis, "?cutoff=12").text
    assert "Studies at cut-off 12" in text
    assert "files show cut-off 10" in text
    assert "-forest.svg" not in text


def test_prevalences_are_read_as_typed_or_refused_with_the_cause(cast, analysis):
    for typed, cause in [
        ("2,5", "decimal point"),
        ("2,5; 10", "decimal point"),
        ("100", "below 100"),
        ("0", "above 0"),
    ]:
        assert cause in post(cast, analysis, "settings", **SETTINGS, prevalences=typed).text
    for typed in ["20%, 2.5 %; 10", "2.5,10,20", "2.5%,10%,20%"]:
        assert post(cast, analysis, "settings", **SETTINGS, prevalences=typed).status_code == 302
        assert accuracy_spec(analysis.spec).prevalences == (Decimal("2.5"), 10, 20)


def test_a_stale_tab_saves_nothing_and_keeps_what_was_typed(cast, analysis):
    post(cast, analysis, "settings", **SETTINGS, cutoff="12")
    response = post(cast, analysis, "settings", **SETTINGS, prevalences="33")
    assert "Someone changed this analysis" in response.text
    assert 'value="33"' in response.text
    assert accuracy_spec(analysis.spec).cutoff == "12"


def test_leaving_out_needs_a_reason_and_can_be_undone(cast, analysis):
    row = page(cast, analysis).context["result"].chosen.entries[0].key
    assert "Say why" in post(cast, analysis, "leave_out", version=1, row=row, reason=" ").text
    post(cast, analysis, "leave_out", version=1, row=row, reason="<i>Inpatients</i>")
    text = page(cast, analysis).text
    assert ["from 5 studies" in text, "By hand: &lt;i&gt;Inpatients" in text] == [True, True]
    post(cast, analysis, "put_back", version=2, row=row)
    assert "from 6 studies" in page(cast, analysis).text


def test_every_file_that_the_page_links_to_downloads(cast, analysis):
    post(cast, analysis, "settings", **SETTINGS, prevalences="5", moderators=["item:accuracy:reference_type"])
    text = page(cast, analysis).text
    assert "Wald test of a difference between 2 subgroups" in text
    links = re.findall(r'href="([^"]+/tables/analysis-[^"]+\.(?:svg|csv|r))"', text)
    assert [client_of(cast.viewer).get(each).status_code for each in links] == [200] * 12


@pytest.fixture
def folder(cast, analysis, tmp_path):
    for part, extension in (("input", "csv"), ("subgroup-input", "csv"), ("script", "r")):
        name = f"analysis-{analysis.pk}-{part}"
        (tmp_path / f"review-{name}.{extension}").write_bytes(file(Material(cast.review), name, extension))
    return tmp_path


def test_the_command_pool_agrees_with_the_page(cast, analysis, folder):
    path, out = folder / f"review-analysis-{analysis.pk}-input.csv", io.StringIO()
    call_command("pool", path, "--measure", "accuracy", "--json", stdout=out)
    found = [(each["sensitivity"], each["specificity"]) for each in json.loads(out.getvalue())]
    assert found == [pytest.approx(each.point) for each in page(cast, analysis).context["result"].cutoffs]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_comes_close_to_the_page(cast, analysis, folder):
    script = next(folder.glob("*.r"))
    printed = subprocess.run(["Rscript", script], cwd=folder, capture_output=True, text=True, check=True).stdout
    found = [float(each) for each in re.findall(r"^(?:sens|spec) +(\S+)", printed, re.MULTILINE)]
    expected = [value for each in page(cast, analysis).context["result"].cutoffs for value in each.point]
    assert found[:4] == pytest.approx(expected, abs=0.005)
    assert "Subgroups within studies: Women" in printed
