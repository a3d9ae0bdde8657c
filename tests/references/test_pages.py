import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from references.differences import compare_texts
from references.models import Doubt, Record
from tests.cast import client_of
from tests.references.imports import add_search, fictional, work

URL = "/r/trial-run/records/"


@pytest.fixture
def found(cast):
    first = [fictional(1, authors="Müller, Ö.", year=2010), fictional(2, abstract="Risk of relapse at 100%")]
    return add_search(cast, first), add_search(cast, [first[0], fictional(3, doi="10.1000/abc")], source="Embase")


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, [1, 2, 3]),
        ({"q": "MÜLLER"}, [1]),
        ({"q": "relapse risk"}, [2]),
        ({"q": '"relapse risk"'}, []),
        ({"q": "%"}, [2]),
        ({"q": "10.1000/ABC"}, [3]),
        ({"q": "https://doi.org/10.1000/abc"}, [3]),
        ({"q": "fictional relaps* OR müller"}, [1, 2]),
        ({"until": "2015"}, [1]),
        ({"lacking": "abstract"}, [1, 3]),
        ({"view": "removed"}, [1]),
        ({"view": "merged"}, [1]),
    ],
)
def test_the_list_and_its_download_are_filtered_alike(cast, found, query, numbers):
    client, titles = client_of(cast.viewer), [fictional(number).title for number in numbers]
    assert [record.title for record, _ in client.get(URL, query).context["rows"]] == titles
    file = client.get(f"{URL}download/", query | {"format": "csv"}).getvalue().decode("utf-8-sig")
    assert [row["title"] for row in csv.DictReader(io.StringIO(file))] == titles


def test_a_search_lists_the_kept_records_that_stand_for_its_duplicates(cast, found):
    rows = client_of(cast.viewer).get(URL, {"search": found[1].pk}).context["rows"]
    assert [(record.search, twins) for record, twins in rows] == [(found[0], 1), (found[1], None)]


def test_ticked_records_are_downloaded_alone(cast, found):
    record = Record.objects.last()
    file = client_of(cast.viewer).get(f"{URL}download/", {"format": "ris", "record": record.pk}).getvalue().decode()
    assert (file.count("TY  - "), record.title in file) == (1, True)


def test_a_typed_record_is_matched_like_any_other(cast, found):
    known = fictional(3)
    typed = {"title": known.title, "authors": known.authors, "year": 2020, "doi": "https://doi.org/10.1000/abc"}
    client_of(cast.ann).post(f"{URL}type/", typed | {"source": "A colleague", "arm": "other"})
    work()
    record = Record.objects.of(cast.review).last()
    assert (record.search.source, record.duplicate_of.title) == ("A colleague", known.title)


def test_an_upload_past_the_limit_or_from_a_visitor_is_refused_unread(cast, client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.UPLOAD_MAX_SIZE = 1000, 5000
    for sender, size, status in (
        (client, 2000, 413),
        (client_of(cast.lead), 6000, 413),
        (client_of(cast.lead), 2000, 302),
    ):
        reply = sender.post(f"{URL}searches/upload/", {"files": SimpleUploadedFile("a.ris", b"x" * size)})
        assert reply.status_code == status
    assert cast.review.searches.count() == 1


def test_a_searchs_date_can_be_changed_twice(cast, found):
    client, url = client_of(cast.lead), f"{URL}searches/{found[0].pk}/"
    for day in ("2024-01-30", "2024-01-31"):
        seen = client.get(url).context["form"]["seen"].value()
        client.post(url, {"source": "MEDLINE", "arm": "database", "searched_on": day, "seen": seen})
    assert str(cast.review.searches.first().searched_on) == "2024-01-31"


def test_only_differing_words_are_marked():
    line = compare_texts("Title", "Relapse, part I: a score.", "RELAPSE part II - a score")
    assert [[text for text, marked in side if marked] for side in line.sides] == [["I"], ["II"]]
    assert not compare_texts("DOI", "10.1000/a", "").differs


def test_a_stale_merge_does_not_override_a_colleagues_decision(cast, found):
    first, second, _ = Record.objects.kept()
    url = f"{URL}duplicates/{Doubt.objects.create(review=cast.review, first=first, second=second, likeness=1).pk}/"
    client_of(cast.ann).post(url, {"action": "apart"})
    assert "their decision stands" in client_of(cast.bob).post(url, {"action": "merge"}).text
    assert Record.objects.kept().count() == 3
