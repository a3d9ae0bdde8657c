from playwright.sync_api import expect

from references.models import Doubt, Record
from references.writers import to_ris
from tests.references.imports import add_search, fictional


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def test_a_lead_uploads_maps_discards_and_imports(open_as, cast):
    page = open_as(cast.lead)
    page.goto("/r/trial-run/records/searches/")
    files = [
        file("medline.txt", b"".join(to_ris([fictional(1), fictional(1), fictional(2)]))),
        file("odd.csv", b"Wat;Wie\nEen fictieve studie;Voorbeeld A\nNog een;Voorbeeld B\n"),
        file("paper.ris", b"%PDF-1.7\n\x00"),
    ]
    page.get_by_label("Drop exports here").set_input_files(files)
    with page.expect_response("**/details/"):
        page.get_by_label("Source").first.fill("MEDLINE")
    page.get_by_role("link", name="Choose the columns").click()
    page.get_by_label("Wat").select_option("Title")
    page.get_by_role("button", name="Preview the records").click()
    page.get_by_role("button", name="Discard paper.ris").click()
    expect(page.get_by_text("This is a PDF")).to_be_hidden()
    page.get_by_role("button", name="Import 5 records").click()
    expect(page.get_by_text("5 found, less 1 duplicate, leaves 4 records")).to_be_visible()
    expect(page.get_by_role("link", name="MEDLINE", exact=True)).to_be_visible()

    page.get_by_role("link", name="4 records").click()
    page.get_by_label("Find").fill("fictieve")
    expect(page.locator(".record-row")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("button", name="RIS").click()
    assert download.value.path().read_text("utf-8").count("TY  - ") == 1


def test_the_queue_is_worked_by_keys(open_as, cast):
    records = list(add_search(cast, map(fictional, range(4))).records.order_by("pk"))
    for first, second in (records[:2], records[2:]):
        Doubt.objects.create(review=cast.review, first=first, second=second, likeness=1)
    page = open_as(cast.ann)
    page.goto("/r/trial-run/records/duplicates/")
    for key, status in (
        ("1", "1 of 1 to check. Merged"),
        ("u", "1 of 2"),
        ("j", "2 of 2"),
        ("1", "Merged"),
        ("2", "None"),
    ):
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(status)
    assert [each.kept_id for each in Record.objects.duplicates()] == [records[2].pk]
