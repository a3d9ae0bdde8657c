import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from consensus.importing import import_agreed
from studies.models import Evaluation
from tests.cast import client_of
from tests.writeup.agreed import DEV, VAL
from tests.writeup.usual import EXPORTS

TABLES = "/r/trial-run/tables/"
PAGES = [
    "",
    *(f"{name}/" for name, export in EXPORTS.items() if (export.forms or export.shows_any_form) and not export.prose),
]
FILES = [f"{export.name}.{format.extension}" for export in EXPORTS.values() for format in export.formats]


@pytest.mark.parametrize("page", PAGES)
def test_an_empty_review_says_what_fills_it(cast, page):
    assert "Nothing is agreed yet" in client_of(cast.viewer).get(TABLES + page).text


@pytest.mark.parametrize("page", ["", "risk-of-bias/", "data/"])
def test_a_page_names_what_is_left_out(cast, appraised, page):
    text = client_of(cast.viewer).get(TABLES + page).text
    assert "Left out, because PROBAST is not agreed yet: Pending 2021" in text
    assert ("Left out, because CHARMS" in text) != page.startswith("risk-of-bias")


def test_a_viewer_downloads_every_file_and_an_outsider_none(cast, appraised):
    viewer, outsider = client_of(cast.viewer), client_of(cast.outsider)
    for name in FILES:
        assert viewer.get(TABLES + name)["Content-Disposition"] == f'attachment; filename="trial-run-{name}"'
        assert outsider.get(TABLES + name).status_code == 404


@pytest.mark.parametrize("name", ["nothing/", "nothing.csv", "data.html", "risk-of-bias.zip"])
def test_an_unknown_table_or_format_is_not_found(cast, name):
    assert client_of(cast.lead).get(TABLES + name).status_code == 404


def test_own_answers_can_be_downloaded_only_once_revealed(cast, submit_as):
    viewer, address = client_of(cast.viewer), f"{TABLES}reviewers/{cast.ann.pk}.csv"
    submit_as(cast.ann)
    assert viewer.get(address).status_code == 404
    assert address not in viewer.get(TABLES).text
    submit_as(cast.bob)
    assert address in viewer.get(TABLES).text
    text = viewer.get(address).text
    assert "Written by ann@" in text
    assert "Written by bob@" not in text
    assert "Written by" not in viewer.get(TABLES + "data.csv").text


def test_a_larger_review_takes_no_more_queries(cast, appraised, add_study):
    client = client_of(cast.lead)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for name in [*PAGES, "data.xlsx"]:
                client.get(TABLES + name)
        return len(captured)

    before = queries()
    for number in range(5):
        add_study(f"Fictional {number}", DEV, VAL)
    assert queries() == before


@pytest.mark.parametrize("name", [name for name, export in EXPORTS.items() if export.figure])
def test_a_figure_is_previewed_on_its_page(cast, appraised, name):
    import_agreed(cast.review.studies.first(), "charms", {Evaluation.objects.first().pk: {}}, by=cast.lead)
    assert f'<img src="{TABLES}{name}.svg"' in client_of(cast.viewer).get(f"{TABLES}{name}/").text
