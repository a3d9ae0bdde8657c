from datetime import timedelta

from django.utils import timezone

from reviewapp.health import note_worker_alive
from reviews.models import Routine


def test_health_needs_no_sign_in_or_known_host_and_leaves_no_file(db, client, settings, tmp_path):
    settings.MEDIA_ROOT, settings.SECURE_SSL_REDIRECT = tmp_path, True
    note_worker_alive()
    response = client.get("/health/", headers={"Host": "container.example.org"})
    assert (response.status_code, set(response.json().values())) == (200, {"ok"})
    assert not any(tmp_path.iterdir())


def test_a_silent_worker_is_degraded_and_not_down(db, client):
    note_worker_alive()
    Routine.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    response = client.get("/health/")
    assert (response.status_code, response.json()["status"], response.json()["worker"]) == (200, "degraded", "down")


def test_storage_that_takes_no_file_is_down_and_its_path_is_not_shown(db, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "a-file"
    settings.MEDIA_ROOT.touch()
    response = client.get("/health/")
    assert (response.status_code, response.json()["storage"]) == (503, "down")
    assert "a-file" not in response.text
