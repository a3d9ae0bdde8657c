from contextlib import suppress
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from references.uploading import discard
from reviewapp.examples.catalogue import examples_missing
from reviewapp.examples.practice import add_practice_review
from reviews import bulk, erasing
from reviews.deleting import GRACE, delete_review, recover_review
from reviews.erasing import erase_expired_reviews
from reviews.invitations import invite
from reviews.jobs import run_job
from reviews.models import Job, Review, Role
from reviews.refusal import Refused
from reviews.setup import create_review
from tests.acceptance.scene import Scene
from tests.cast import client_of
from tests.references.imports import preview_file, work
from tests.screening.play import add_cases

MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


def everything(uploads, but=()):
    models = [each for each in apps.get_models(include_auto_created=True) if each.__name__ not in but]
    rows = {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in models}
    return rows | {"files": sorted(path for path in uploads.rglob("*") if path.is_file())}


def differing(one, other):
    return [label for label in one if one[label] != other[label]]


def deleted_ago(review, lead, age):
    delete_review(review, by=lead)
    Review.objects.filter(pk=review.pk).update(deleted_at=timezone.now() - age)


def test_a_deleted_review_is_closed_to_everyone_at_once(cast, tmp_path):
    invitation, lead = invite(cast.review, role=Role.REVIEWER, by=cast.lead), client_of(cast.lead)
    job_page = lead.post("/r/trial-run/tables/deposit/").url
    assert lead.post("/r/trial-run/delete/").url == "/"

    for client in (lead, client_of(cast.ann)):
        assert {client.get(f"/r/trial-run/{page}").status_code for page in ("", "protocol/", "delete/")} == {404}
    assert cast.review.title not in client_of(cast.ann).get("/").text
    assert lead.get(job_page).status_code == 404
    client_of(cast.outsider).post(invitation.get_absolute_url())
    assert not cast.outsider.memberships.exists()
    with pytest.raises(CommandError, match="is deleted"):
        call_command("export", "trial-run", "picots", output=tmp_path / "picots.csv")


def test_a_deleted_reviews_job_waits_for_its_recovery(cast):
    client_of(cast.lead).post("/r/trial-run/tables/deposit/")
    delete_review(cast.review, by=cast.lead)
    run_job(Job.objects.get().pk)
    assert Job.objects.get().state == Job.State.QUEUED
    recover_review(cast.review, by=cast.lead)
    work()
    assert Job.objects.get().state == Job.State.DONE


def test_another_lead_recovers_it_whole_and_the_history_has_both(cast, uploads):
    add_cases(cast, 2)
    cast.review.members.filter(user=cast.ann).update(role=Role.LEAD)
    ann, before = client_of(cast.ann), everything(uploads, but=["Event", "Session"])
    deleted_ago(cast.review, cast.lead, GRACE - MINUTE)
    erase_expired_reviews()
    assert "/r/trial-run/recover/" in ann.get("/").text
    assert [ann.post("/r/trial-run/recover/").url for _ in range(2)] == ["/r/trial-run/"] * 2
    assert everything(uploads, but=["Event", "Session"]) == before
    assert [str(each) for each in cast.review.events.order_by("pk")][-2:] == [
        "Lead (fictional) deleted the review",
        "Ann (fictional) recovered the review",
    ]


def test_only_a_present_lead_deletes_or_recovers_and_only_in_time(cast):
    with pytest.raises(Refused, match="Only a lead"):
        delete_review(cast.review, by=cast.ann)
    cast.review.members.filter(user=cast.bob).update(role=Role.LEAD, retired_at=timezone.now())
    delete_review(cast.review, by=cast.lead)
    for user in (cast.ann, cast.bob, cast.viewer, cast.outsider):
        assert client_of(user).post("/r/trial-run/recover/").status_code == 404
    with pytest.raises(Refused, match="deleted already"):
        delete_review(cast.review, by=cast.lead)
    Review.objects.update(deleted_at=timezone.now() - GRACE)
    with pytest.raises(Refused, match="30 days"):
        recover_review(cast.review, by=cast.lead)


def test_erasing_removes_every_row_and_file_of_the_review_and_nothing_else(cast, uploads, monkeypatch):
    add_practice_review(cast.lead)
    kept = everything(uploads, but=["User", "Session", "EmailAddress"])
    for label, rows in kept.items():
        if label != "files":
            kept[label] = [row for row in rows if row.get("review_id") != cast.review.pk]
    kept["reviews.Review"] = kept["reviews.Review"][1:]
    scene = Scene(cast).answer_blind()
    client_of(cast.lead).post("/r/trial-run/tables/snapshots/", {"name": "Before"})
    cast.review.archives.create(
        user=cast.lead, snapshot=cast.review.snapshots.get(), file=ContentFile(b"A stand-in", name="archive")
    )
    deleted_ago(cast.review, cast.lead, GRACE)
    deleted_ago(scene.elsewhere, cast.outsider, GRACE)

    delete = erasing._delete

    def checked(model, pks):
        delete(model, pks)
        if model.__name__ == "Record":
            connection.check_constraints()  # As a commit would. Records alone point to each other.

    monkeypatch.setattr(bulk, "BATCH", 3)
    monkeypatch.setattr(erasing, "_delete", checked)
    erase_expired_reviews()
    connection.check_constraints()
    assert differing(everything(uploads, but=["User", "Session", "EmailAddress"]), kept) == []


def test_an_interrupted_erasure_cannot_be_recovered_and_is_finished_next_time(cast, uploads, monkeypatch):
    before, delete = everything(uploads), erasing._delete
    review = add_practice_review(cast.lead)
    deleted_ago(review, cast.lead, GRACE)
    assert "practice" in [each.key for each in examples_missing(cast.lead)]

    def interrupted(model, pks):
        if model.__name__ == "Study":
            raise KeyboardInterrupt
        delete(model, pks)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(erasing, "_delete", interrupted)
        erase_expired_reviews()
    Review.objects.filter(pk=review.pk).update(deleted_at=timezone.now())
    with pytest.raises(Refused):
        recover_review(review, by=cast.lead)

    Review.objects.filter(pk=review.pk).update(deleted_at=timezone.now() - GRACE)
    erase_expired_reviews()
    assert differing(everything(uploads), before) == []


def test_a_deleted_review_keeps_its_short_name(cast):
    delete_review(cast.review, by=cast.lead)
    assert create_review(lead=cast.lead, title="Trial run").slug == "trial-run-2"


def test_discarding_removes_that_file_and_no_other(cast, uploads, django_capture_on_commit_callbacks):
    waiting, discarded = (preview_file(cast, f"title\n{title}".encode()) for title in ("One", "Two"))
    stay = [waiting.file.name, default_storage.save("search/of-another-database", ContentFile(b"A stand-in"))]
    with django_capture_on_commit_callbacks(execute=True):
        discard(discarded, by=cast.lead)
    erase_expired_reviews()
    assert everything(uploads)["files"] == sorted(uploads / name for name in stay)
