from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on. Tests start at noon, so that none crosses midnight or the digest's hour by chance."""
    real = timezone.now
    offset = [real().replace(hour=12, minute=0) - real()]
    monkeypatch.setattr(timezone, "now", lambda: real() + offset[0])
    return lambda **amount: offset.append(offset.pop() + timedelta(**amount))


@pytest.fixture
def mailing(settings, later):
    settings.SENDS_MAIL = True
