import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from reviewapp import environment


def test_processes_starting_together_agree_on_one_private_secret_key(tmp_path, monkeypatch):
    monkeypatch.delenv("CONCORD_SECRET_KEY", raising=False)
    path = tmp_path / "secret-key"
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(environment.secret_key, [path] * 8))
    assert len(key) >= 50
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600


def test_secret_key_in_the_environment_is_used_and_not_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("CONCORD_SECRET_KEY", "chosen")
    assert environment.secret_key(tmp_path / "secret-key") == "chosen"
    assert not any(tmp_path.iterdir())


def test_links_use_the_base_url_or_else_the_address_last_served(tmp_path, monkeypatch):
    last_served = tmp_path / "addresses"
    assert environment.site_addresses(last_served) == ["http://127.0.0.1:8000"]
    last_served.write_text("http://127.0.0.1:9000")
    assert environment.site_addresses(last_served) == ["http://127.0.0.1:9000"]
    monkeypatch.setenv("CONCORD_BASE_URL", " HTTPS://Concord.Example.org/ ")
    assert environment.site_addresses(last_served) == ["https://concord.example.org"]


@pytest.mark.parametrize(
    "address",
    ["example.org", "ftp://example.org", "https://example.org/concord", "http://", "http://[::1", "http://a:port"],
)
def test_unusable_base_url_is_refused(tmp_path, monkeypatch, address):
    monkeypatch.setenv("CONCORD_BASE_URL", address)
    with pytest.raises(ImproperlyConfigured, match="CONCORD_BASE_URL"):
        environment.site_addresses(tmp_path / "addresses")


@pytest.mark.parametrize("url", ["mysql://concord:hunter2@db/concord", "postgresql://concord:hunter2#@db:x/concord"])
def test_unusable_database_url_is_refused_without_showing_its_password(monkeypatch, url):
    monkeypatch.setenv("CONCORD_DATABASE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="CONCORD_DATABASE_URL") as refusal:
        environment.postgresql_database()
    assert "hunter2" not in str(refusal.value)
