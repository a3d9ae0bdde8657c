import gc

import pytest


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.BACKUP_DIR = tmp_path / "backups"
    settings.DAILY_BACKUPS = 2


@pytest.fixture
def alone(transactional_db):
    """Closes the connections that other tests' threads left, since a restore shares the database with nobody."""
    gc.collect()
