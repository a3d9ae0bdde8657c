from pathlib import Path

import pytest
from hypothesis import settings

from tests.cast import make_cast

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cast(db):
    return make_cast()


@pytest.fixture(scope="session")
def shared():
    """Outside data, which lies beside the checkout and is no part of the project."""
    path = Path(__file__).parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("../shared, which holds the published data, is absent")
    return path
