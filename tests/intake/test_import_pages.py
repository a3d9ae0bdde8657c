import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from consensus.agreed import agreed_data
from consensus.values import plain
from intake.models import Upload
from intake.uploading import mapping_of
from probast.definition import DOMAINS
from tests.cast import client_of
from tests.references.imports import work

HEAD = "Study,Participants,Predictors,Outcome,Analysis,Shelf\n"
CLEAR = HEAD + "Alder 2019,Low,Low,Low,High,top\nBirch 2020,High,Unclear,Low,Low,bottom\n"


def upload(cast, text, by=None, whose="agreed"):
    client, file = client_of(by or cast.lead), SimpleUploadedFile("ratings.csv", text.encode())
    client.post(reverse("intake:uploads", args=[cast.review.slug]), {"file": file, "whose": whose})
    work()
    return client, client.get(Upload.objects.get().get_absolute_url()).text


def post(client, view, **data):
    found = Upload.objects.get()
    client.post(reverse(f"intake:{view}", args=[found.review.slug, found.key]), {"seen": found.job.key} | data)
    work()
    return client.get(found.get_absolute_url()).text


def ratings(cast):
    return plain(agreed_data(cast.review).studies[0].evaluations[0].forms["probast"].values)


def test_a_file_is_previewed_and_then_imported_and_not_kept(cast):
    client, page = upload(cast, CLEAR)
    assert "2 studies: 2 new" in page
    assert "1 column is left out" in page
    assert not cast.review.studies.exists()
    assert "Imported as agreed data" in post(client, "confirm")
    assert ratings(cast)[f"{DOMAINS[3].key}_rob"].text == "high"
    assert not Upload.objects.get().file


def test_unclear_codes_must_be_answered_first(cast):
    client, page = upload(cast, HEAD + "Alder 2019,1,1,1,2,top\n")
    assert "2 questions to answer" in page
    post(client, "confirm")
    assert not cast.review.studies.exists()
    questions = mapping_of(Upload.objects.get()).questions
    post(client, "correct", **{f"question-{at}": {"1": "high", "2": "low"}[q.value] for at, q in enumerate(questions)})
    post(client, "confirm")
    assert ratings(cast)[f"{DOMAINS[3].key}_rob"].text == "low"


def test_a_mistyped_target_does_not_lose_the_other_corrections(cast):
    client, _ = upload(cast, CLEAR)
    typed = {"layout-0": "rows", "headers-0": "1", "target-0-5": "The row: Model or index test", "target-0-1": "Nope"}
    assert "“Nope” is not in the list" in post(client, "correct", **typed)
    post(client, "confirm")
    assert agreed_data(cast.review).studies[0].evaluations[0].model == "top"


def test_a_stale_preview_cannot_be_imported(cast):
    client, _ = upload(cast, CLEAR)
    seen = Upload.objects.get().job.key
    post(client, "correct", whose=cast.ann.pk)
    post(client, "confirm", seen=seen)
    assert not cast.review.studies.exists()


@pytest.mark.parametrize("view", ["upload", "correct", "confirm", "discard"])
def test_not_even_a_lead_can_reach_a_reviewers_upload(cast, view):
    upload(cast, CLEAR, cast.ann, cast.ann.pk)
    url = reverse(f"intake:{view}", args=[cast.review.slug, Upload.objects.get().key])
    assert client_of(cast.lead).post(url).status_code == 404
