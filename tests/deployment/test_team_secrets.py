import pytest
from django.core.exceptions import ImproperlyConfigured

from reviewapp import environment
from reviewapp.team_secrets import write_secrets


@pytest.fixture(autouse=True)
def _no_secrets_set(monkeypatch):
    for name in ["DATABASE_PASSWORD", "REDIS_PASSWORD", "SECRET_KEY"]:
        monkeypatch.delenv(f"CONCORD_{name}", raising=False)


def written(folder):
    write_secrets(folder, folder / "data")
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_secrets_are_made_once_differ_and_are_closed_to_other_users(tmp_path):
    first = written(tmp_path)
    assert written(tmp_path) == first
    assert len(set(first.values())) == 4
    assert not any(path.stat().st_mode & 0o007 for path in tmp_path.iterdir())


def test_a_password_that_is_set_later_replaces_the_generated_one_and_is_kept(tmp_path, monkeypatch):
    first = written(tmp_path)
    monkeypatch.setenv("CONCORD_DATABASE_PASSWORD", "concord")
    written(tmp_path)
    monkeypatch.delenv("CONCORD_DATABASE_PASSWORD")
    assert written(tmp_path) == first | {"database-password": "concord"}


def test_passwords_are_read_from_files_as_editors_save_them(tmp_path, monkeypatch):
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfp@ss/word\r\n")
    for name, url in {"DATABASE": "postgresql://concord@db/concord", "REDIS": "redis://redis/0"}.items():
        monkeypatch.setenv(f"CONCORD_{name}_URL", url)
        monkeypatch.setenv(f"CONCORD_{name}_PASSWORD_FILE", str(tmp_path / "password"))
    assert environment.postgresql_database()["PASSWORD"] == "p@ss/word"
    assert environment.redis_url() == "redis://:p%40ss%2Fword@redis/0"


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), (b"\n", "empty"), (b"\xff\xfe", "UTF-8")])
def test_an_unusable_secret_file_is_refused_with_the_cause(tmp_path, monkeypatch, content, cause):
    if content:
        (tmp_path / "key").write_bytes(content)
    monkeypatch.setenv("CONCORD_SECRET_KEY_FILE", str(tmp_path / "key"))
    with pytest.raises(ImproperlyConfigured, match=f"CONCORD_SECRET_KEY_FILE.*{cause}"):
        environment.secret("CONCORD_SECRET_KEY")
