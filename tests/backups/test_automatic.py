import json
from datetime import timedelta

import pytest
from django.utils import timezone

from backups import room
from backups.archive import opened
from backups.automatic import back_up_before_migrating, back_up_daily
from reviewapp import schedule
from tests.backups.sample import add_upload
from tests.installation import Installation

AT_FIRST_RELEASE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

released = ["reviews", "references", "studies", "consensus", "screening", "writeup"]
state = MigrationExecutor(connection).migrate([(app, "0001_initial") for app in released])
state.apps.get_model("reviews", "User").objects.create(email="early@example.org")
"""


@pytest.fixture
def wait(monkeypatch):
    def move_on(**time):
        later = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_on


def test_one_backup_a_day_is_made_and_the_newest_are_kept_with_one_copy_of_each_upload(cast, settings, wait):
    add_upload(cast)
    removed = add_upload(cast, b"%PDF-removed")
    counts = []
    for _ in range(5):
        back_up_daily()
        counts.append([len(list(settings.BACKUP_DIR.glob(pattern))) for pattern in ("*.zip", "uploads/*")])
        cast.review.documents.filter(pk=removed.pk).delete()
        wait(hours=13)
    assert counts == [[1, 2], [1, 2], [2, 2], [2, 2], [2, 1]]
    for path in settings.BACKUP_DIR.glob("*.zip"):
        with opened(path) as archive:
            archive.check_uploads()


def test_none_is_made_when_they_are_turned_off(cast, settings):
    settings.DAILY_BACKUPS = 0
    back_up_daily()
    back_up_before_migrating()
    assert not settings.BACKUP_DIR.exists()


def test_a_failed_daily_backup_is_logged_and_leaves_no_file(cast, settings, monkeypatch, caplog):
    monkeypatch.setattr(room, "free_bytes", lambda _: 0)
    monkeypatch.setattr(schedule, "ROUTINES", {back_up_daily: schedule.ROUTINES[back_up_daily]})
    schedule.run_due_routines()
    assert "only 0 MB is free" in caplog.text
    assert {path.name for path in settings.BACKUP_DIR.iterdir()} <= {".lock"}


def test_a_migration_that_keeps_failing_does_not_push_out_older_backups(cast, settings):
    back_up_before_migrating()
    add_upload(cast)
    for _ in range(3):
        back_up_before_migrating()
    assert len(list(settings.BACKUP_DIR.glob("*.zip"))) == 2


def test_the_first_release_is_upgraded_only_after_a_backup_which_restores(tmp_path):
    laptop = Installation(tmp_path)
    assert laptop.run("shell", "--no-imports", "--command", AT_FIRST_RELEASE).stderr == ""
    (laptop.data / "backups").write_text("In the way")
    assert "was not upgraded, because it could not be backed up" in laptop.run("invite", "early@example.org").stderr

    (laptop.data / "backups").unlink()
    assert laptop.run("invite", "early@example.org").returncode == 0
    (backup,) = laptop.data.glob("backups/before-migration-*.zip")
    with opened(backup) as archive:
        assert [name for app, name in archive.manifest.migrations if app == "reviews"] == ["0001_initial"]

    (tmp_path / "other").mkdir()
    other = Installation(tmp_path / "other")
    assert other.run("restore", backup).stderr == ""
    [user] = json.loads(other.run("dumpdata", "reviews.User").stdout)
    assert (user["fields"]["email"], user["fields"]["email_is_unproven"]) == ("early@example.org", True)
