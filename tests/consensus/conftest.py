from dataclasses import replace

import pytest

from consensus.instrument import INSTRUMENTS
from tests.consensus.toy import INSTRUMENT, READER


@pytest.fixture
def toy(monkeypatch):
    """Offers the small instruments for one test."""
    for instrument in (INSTRUMENT, READER):
        monkeypatch.setitem(INSTRUMENTS, instrument.form.key, replace(instrument, is_usual=True))
