import json
import os
import random
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.db import connection, connections
from django.utils import timezone

from backups import restoring, room
from backups.archive import DATABASE, FORMAT, Unusable, opened
from backups.making import make_backup
from backups.restoring import restore
from reviews.deleting import GRACE, recoverable_by
from reviews.models import Job, Review, User
from reviews.refusal import Refused
from tests.backups.sample import add_upload, everything, practice_part_way, rewrite, tables
from tests.cast import make_cast, person
from tests.installation import ROOT, Installation

ON_POSTGRESQL = connection.vendor == "postgresql"
DESCRIBE = "import json; from tests.backups.sample import everything; print(json.dumps(everything()))"
AWKWARD = "Tab\t, line\r\n, \\N, \\u0000, ‘ü’, 🙂, 007 "
SOME_FILE = {"size": 1, "sha256": "0" * 64}


@pytest.fixture
def file(cast, tmp_path):
    add_upload(cast)
    make_backup(tmp_path / "b.zip")
    return tmp_path / "b.zip"


def succeeds(installation, *arguments):
    result = installation.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_review_moves_to_a_laptop_and_back_with_identical_tables_history_and_pdfs(alone, tmp_path):
    review = practice_part_way()
    arguments = {"text": AWKWARD, "numbers": [0.1, 2**62, None, True]}
    Job.objects.create(user=User.objects.first(), review=review, title=AWKWARD, arguments=arguments)
    deleted = person("Deleted").pk
    User.objects.filter(pk=deleted).delete()
    before, exported = everything(), tables(tmp_path)
    make_backup(tmp_path / "out.zip")

    laptop = Installation(tmp_path, PYTHONPATH=os.fspath(ROOT))
    succeeds(laptop, "restore", "out.zip")
    assert json.loads(succeeds(laptop, "shell", "--no-imports", "--command", DESCRIBE)) == before
    succeeds(laptop, "export", "practice", "data", "--output", "laptop.csv")
    assert (tmp_path / "laptop.csv").read_bytes() == exported["data"]
    succeeds(laptop, "backup", "back.zip")

    Review.objects.update(title="Changed since")
    review.documents.get().file.delete(save=False)
    restore(tmp_path / "back.zip", replaces=True)
    assert everything() == before
    assert tables(tmp_path) == exported
    assert person("New").pk > deleted


def test_replacing_can_be_undone_from_the_safety_backup(alone, tmp_path, settings):
    cast = make_cast()
    make_backup(tmp_path / "b.zip")
    name = add_upload(cast).file.name
    before = everything()
    safety = restore(tmp_path / "b.zip", replaces=True).safety_backup
    assert not (settings.MEDIA_ROOT / name).exists()
    restore(safety, replaces=True)
    assert everything() == before


def test_a_restored_review_that_was_deleted_long_ago_can_be_recovered(alone, tmp_path):
    cast = make_cast()
    Review.objects.update(deleted_at=timezone.now() - 2 * GRACE)
    make_backup(tmp_path / "b.zip")
    restore(tmp_path / "b.zip", replaces=True)
    assert list(recoverable_by(cast.lead)) == [cast.review]


def test_a_restore_that_fails_at_its_last_step_changes_nothing(alone, tmp_path, settings, monkeypatch):
    cast = make_cast()
    uploads = [add_upload(cast), add_upload(cast)]
    make_backup(tmp_path / "b.zip")
    for each in uploads:
        each.delete()
        each.file.delete(save=False)
    before, save, room_for = everything(), restoring.default_storage.save, [1]

    def save_one(name, content):
        if not room_for:
            raise OSError("No space left on device")
        room_for.pop()
        return save(name, content)

    monkeypatch.setattr(restoring.default_storage, "save", save_one)
    with pytest.raises(Refused, match="No space left"):
        restore(tmp_path / "b.zip", replaces=True)
    assert everything() == before
    assert not list(settings.MEDIA_ROOT.glob("*/*"))


def test_a_database_that_a_server_has_open_is_not_replaced(alone, tmp_path):
    make_cast()
    make_backup(tmp_path / "b.zip")
    with closing(connections.create_connection("default")) as server:
        server.cursor().execute("SELECT * FROM reviews_user").fetchall()
        with pytest.raises(Refused, match="Stop Concord's server"):
            restore(tmp_path / "b.zip", replaces=True)


def test_text_that_postgresql_cannot_hold_is_named_and_never_cut(alone, tmp_path):
    laptop = Installation(tmp_path)
    script = (
        "from django.core.management import call_command as run; run('migrate', verbosity=0)\n"
        "from reviews.models import *\n"
        "user = User.objects.create(email='a@example.org')\n"
        "Job.objects.create(user=user, title='a\\0b', arguments={'text': 'c\\0d'}); run('backup', 'nul.zip')\n"
        "Job.objects.update(title='', arguments={}, state='queued' + ' ' * 20); run('backup', 'long.zip')"
    )
    succeeds(laptop, "shell", "--no-imports", "--command", script)
    if ON_POSTGRESQL:
        with pytest.raises(Refused, match="reviews_job, row 1, “state” has 26 characters"):
            restore(tmp_path / "long.zip")
        with pytest.raises(Refused, match="reviews_job, row 1, “title” holds a NUL"):
            restore(tmp_path / "nul.zip")
    restore(tmp_path / "nul.zip", replaces_nul=True)
    nul = "\ufffd" if ON_POSTGRESQL else "\0"
    assert Job.objects.values_list("title", "arguments").get() == (f"a{nul}b", {"text": f"c{nul}d"})


def test_data_is_not_overwritten_unasked(file):
    with pytest.raises(Refused, match="Add --replace"):
        restore(file)


def test_too_little_disk_is_refused(file, monkeypatch):
    monkeypatch.setattr(room, "free_bytes", lambda _: 10**6)
    with pytest.raises(Refused, match="only 1 MB is free"):
        restore(file, replaces=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": FORMAT + 1, "concord": "9.0", "uploads": "Laid out anew"}, "Concord 9.0, in backup format"),
        ({"migrations": [["reviews", "9999_future"]]}, "lacks: reviews.9999_future"),
        ({"database": None}, "manifest cannot be read"),
        ({"members": {DATABASE: None}}, "database.sqlite3 is missing"),
        ({"uploads": {"document/a": SOME_FILE}}, "cannot be found"),
        ({"uploads": {"document/a": SOME_FILE}, "members": {"uploads/document/a": b"a"}}, "checksum"),
        ({"uploads_are": "beside"}, "needs the folder “uploads”"),
        *[({"uploads": {name: SOME_FILE}}, "unsafe path") for name in ("../a", "/a", "a/../../b", "..\\a", "C:a", "")],
    ],
)
def test_a_backup_that_cannot_be_trusted_is_refused_with_the_cause(file, changes, message):
    rewrite(file, **changes)
    with pytest.raises(Refused, match=message):
        restore(file, replaces=True)


def test_a_truncated_or_foreign_file_is_refused_with_the_cause(file):
    for content, message in [(file.read_bytes()[:-30], "cut short"), (b"", "empty"), (b"a,b", "not a Concord backup")]:
        file.write_bytes(content)
        with pytest.raises(Refused, match=message):
            restore(file)
    ZipFile(file, "w").close()
    with pytest.raises(Refused, match="is a ZIP file, but not"):
        restore(file)


def test_a_flipped_bit_is_refused_or_changes_nothing(file, tmp_path):
    def read():
        with opened(file) as archive:
            archive.extract_database(tmp_path / DATABASE)
            archive.check_uploads()
            return archive.manifest, (tmp_path / DATABASE).read_bytes()

    original, expected, chance = file.read_bytes(), read(), random.Random(1)
    for place in [*range(-300, 100), *chance.sample(range(len(original)), 100)]:
        damaged = bytearray(original)
        damaged[place] ^= 1 << chance.randrange(8)
        file.write_bytes(damaged)
        try:
            assert read() == expected
        except Unusable:
            continue
