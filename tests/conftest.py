import os
import uuid
from pathlib import Path

import hypothesis
import pytest

from tests.cast import make_cast

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

NO_SHARED_DATA = "../shared, which holds the published data, is absent"


@pytest.fixture
def cast(db):
    return make_cast()


@pytest.fixture(scope="session")
def shared():
    """Outside data, which lies beside the checkout and is no part of the project."""
    path = Path(__file__).parents[2] / "shared"
    if not path.is_dir():
        pytest.skip(NO_SHARED_DATA)
    return path


@pytest.fixture(autouse=True)
def _own_cache(settings):
    """Keeps each test's rate limits apart. Clearing the cache would empty a Redis that parallel tests share."""
    settings.CACHES = {"default": {**settings.CACHES["default"], "KEY_PREFIX": uuid.uuid4().hex}}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


def _fail_a_skip_in_ci(report):
    if os.environ.get("CI") == "true" and report.skipped and NO_SHARED_DATA not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report
