import errno
import sqlite3
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.db import connection

from backups import dumping, making, room
from backups.archive import DATABASE, is_backup
from backups.making import make_backup
from reviews.models import Review
from reviews.refusal import Refused
from tests.backups.sample import add_upload
from tests.cast import client_of, make_cast, person
from tests.installation import Installation


def column(backup, query):
    with ZipFile(backup) as zipped, closing(sqlite3.connect(zipped.extract(DATABASE, backup.parent))) as database:
        return [value for (value,) in database.execute(query)]


def test_a_backup_is_private_and_holds_no_session_or_secret_key(cast, tmp_path, settings):
    session = client_of(cast.ann).session.session_key
    make_backup(file := tmp_path / "b.zip")
    assert file.stat().st_mode & 0o777 == 0o600
    with ZipFile(file) as zipped:
        content = b"".join(map(zipped.read, zipped.namelist()))
    assert cast.ann.email.encode() in content
    assert session.encode() not in content
    assert settings.SECRET_KEY.encode() not in content


def test_people_can_save_during_a_backup_which_holds_one_moment(transactional_db, tmp_path, monkeypatch):
    cast, rows = make_cast(), dumping._rows

    def save(table):
        person(table)
        Review.objects.update(title=table)
        connection.close()

    def rows_after_a_save(table, columns):
        saver = threading.Thread(target=save, args=[table])
        saver.start()
        saver.join()
        return rows(table, columns)

    monkeypatch.setattr(dumping, "_rows", rows_after_a_save)
    make_backup(file := tmp_path / "b.zip")
    assert Review.objects.get().title != cast.review.title
    assert column(file, "SELECT title FROM reviews_review") == [cast.review.title]
    assert column(file, "SELECT COUNT(*) FROM reviews_user") == [7]


def test_an_upload_deleted_meanwhile_is_not_named_in_the_backup(cast, tmp_path, monkeypatch):
    stays, goes = add_upload(cast), add_upload(cast, b"%PDF-other")

    def dump_then_delete(path):
        dumped = dumping.dump(path)
        if goes.pk:
            goes.delete()
            goes.file.delete(save=False)
        return dumped

    monkeypatch.setattr(making, "dump", dump_then_delete)
    manifest = make_backup(file := tmp_path / "b.zip")
    assert column(file, "SELECT file FROM references_document") == list(manifest.uploads) == [stays.file.name]
    assert manifest.missing_uploads == []


def test_a_lost_upload_is_reported_and_does_not_prevent_a_backup(cast, tmp_path, settings):
    name = add_upload(cast).file.name
    (settings.MEDIA_ROOT / name).unlink()
    assert make_backup(tmp_path / "b.zip").missing_uploads == [name]


def test_an_empty_installation_does_not_replace_a_backup(cast, tmp_path):
    make_backup(tmp_path / "b.zip")
    before = (tmp_path / "b.zip").read_bytes()
    assert "has no account, so nothing was backed up" in Installation(tmp_path).run("backup", "b.zip").stderr
    assert (tmp_path / "b.zip").read_bytes() == before


def test_only_a_backup_is_overwritten(cast, tmp_path):
    (thesis := tmp_path / "thesis.docx").write_text("A year's work")
    with pytest.raises(Refused, match="is not a Concord backup"):
        make_backup(thesis)
    with pytest.raises(Refused, match="is a folder"):
        make_backup(tmp_path)
    with pytest.raises(Refused, match="No such file or directory"):
        make_backup(tmp_path / "absent" / "b.zip")
    assert thesis.read_text() == "A year's work"
    make_backup(file := tmp_path / "b.zip")
    make_backup(file)
    assert is_backup(file)


def test_a_failed_backup_leaves_the_earlier_one_and_nothing_else(cast, tmp_path, monkeypatch):
    make_backup(file := tmp_path / "b.zip")
    earlier = file.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(making.os, "fsync", full)
    with pytest.raises(Refused, match="No space left"):
        make_backup(file)
    monkeypatch.setattr(room, "free_bytes", lambda _: 10**6)
    with pytest.raises(Refused, match="only 1 MB is free"):
        make_backup(file)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], earlier)
